package importer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(gotmpl.Task, helm.Task)
	m.Run()
}

func registrationsOf(roster []byte) (text []byte) {
	for _, m := range generate(roster).Manifests {
		if m.Cluster != nil {
			text = object.AppendYAML(append(text, "---\n"...), m.Object())
		}
	}
	return text
}

func TestImportOfGeneratedOutputGivesTheSameObjects(t *testing.T) {
	workers := testutil.Workers(t)
	seeded.Check(t, func(t *rapid.T) {
		want := registrationsOf([]byte(seeded.Roster(seeded.Clusters().Draw(t, "clusters"))))
		purpose := rapid.SampledFrom([]string{"", "purpose"}).Draw(t, "purpose")
		result, err := Import(t.Context(), Options{Workers: workers, Paths: []string{"-"}, Stdin: bytes.NewReader(want), PurposeFrom: purpose, KeepPluginValues: true})
		if err != nil || len(result.Deposits) > 0 {
			t.Fatalf("%v %v", err, result)
		}
		if got := registrationsOf(result.Roster); !bytes.Equal(got, want) {
			t.Fatalf("%v\n%s\ngot\n%s\nwant\n%s", result.Findings, result.Roster, got, want)
		}
	})
}

func FuzzImport(f *testing.F) {
	for _, script := range []string{"import", "import-credentials"} {
		text, _ := os.ReadFile("../cli/testdata/commands/" + script + ".txtar")
		for _, file := range txtar.Parse(text).Files {
			f.Add(string(file.Data), uint16(0), uint8(0))
		}
	}
	workers := testutil.Workers(f)
	f.Fuzz(func(t *testing.T, input string, place uint16, odd uint8) {
		input = seeded.Spoil(input, place, odd)
		if strings.Contains(input, "certificate") && strings.Contains(input, "contexts") {
			return // a kubeconfig can name a file to read, which must not be left to chance
		}
		result, err := Import(t.Context(), Options{Workers: workers, Paths: []string{"-"}, Stdin: strings.NewReader(input)})
		if errors.Is(err, ErrNothing) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if diag.HasErrors(result.Findings) != (result.Roster == nil) || result.Roster != nil && len(registrationsOf(result.Roster)) == 0 {
			t.Fatalf("%v beside\n%s", result.Findings, result.Roster)
		}
	})
}

func BenchmarkImport(b *testing.B) {
	const registration = `---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: cluster-c%[1]d}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  data:
    - {secretKey: token, remoteRef: {key: k8s/c%[1]d, property: token}}
    - {secretKey: ca, remoteRef: {key: k8s/c%[1]d, property: ca}}
  target:
    template:
      metadata:
        labels: {argocd.argoproj.io/secret-type: cluster, region: r%[2]d}
      data:
        name: c%[1]d
        server: https://c%[1]d.example.test
        config: '{"bearerToken":"{{ .token }}","tlsClientConfig":{"caData":"{{ .ca | b64enc }}"}}'
`
	var input []byte
	for i := range 10_000 {
		input = fmt.Appendf(input, registration, i, i%7)
	}
	workers := testutil.Workers(b)
	for b.Loop() {
		result, err := Import(b.Context(), Options{Workers: workers, Paths: []string{"-"}, Stdin: bytes.NewReader(input)})
		if err != nil || result.Managed != 10_000 {
			b.Fatal(err, result.Findings)
		}
	}
}
