// Package conformance checks what the roster binary emits with the code that
// will read it: the API types of Argo CD and of the External Secrets Operator
// (ESO), and ESO's template engine.
package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	argocd "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	esv1beta1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

const repositoryRoot = "../.."

// binary is the path of the roster that TestMain built.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "roster-conformance")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	binary = build(repositoryRoot, "./cmd/roster", filepath.Join(dir, "roster"))
	startESO2(dir)
	m.Run()
}

// build compiles a program, and returns its path.
func build(module, pkg, path string) string {
	if out, err := exec.Command("go", "-C", module, "build", "-o", path, pkg).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building %s: %v\n%s", path, err, out))
	}
	return path
}

// strictDecoder refuses unknown kinds, and fields that are unknown, repeated or in the wrong case.
func strictDecoder(t *testing.T) runtime.Decoder {
	t.Helper()
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, argocd.AddToScheme, esv1.AddToScheme, esv1beta1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	return serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
}

// generate runs `roster generate` on path, and decodes every object strictly into its upstream type.
func generate(t *testing.T, path string) []runtime.Object {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(binary, "generate", path, "-o", "json")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("roster generate: %v\n%s", err, &stderr)
	}
	var list struct {
		Items []json.RawMessage `json:"items"`
	}
	if err := json.Unmarshal(out, &list); err != nil || len(list.Items) == 0 {
		t.Fatalf("want a List with items (%v), got:\n%s", err, out)
	}

	decoder := strictDecoder(t)
	objects := make([]runtime.Object, len(list.Items))
	for i, item := range list.Items {
		if objects[i], _, err = decoder.Decode(item, nil, nil); err != nil {
			t.Fatalf("%v\n%s", err, item)
		}
		if _, isV1 := objects[i].(*esv1.ExternalSecret); !isV1 {
			continue
		}
		if invalid := askESO2(item, nil).Invalid; invalid != "" {
			t.Fatalf("ESO 2.9: %s\n%s", invalid, item)
		}
	}
	return objects
}

// generateText is generate for a roster given as text.
func generateText(t *testing.T, roster string) []runtime.Object {
	t.Helper()
	path := filepath.Join(t.TempDir(), "roster.yaml")
	if err := os.WriteFile(path, []byte(roster), 0o600); err != nil {
		t.Fatal(err)
	}
	return generate(t, path)
}
