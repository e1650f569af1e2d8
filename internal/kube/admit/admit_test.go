package admit

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(Task)
	m.Run()
}

// mutation is a line of the record. test/e2e writes it, and describes the fields.
type mutation struct {
	Object                      int
	Update, ServerSide, Refused bool
	Edit                        json.RawMessage
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func validObjects(t *testing.T) (objects []*kube.Resource) {
	t.Helper()
	for document := range strings.SplitSeq(readFile(t, "testdata/objects.yaml"), "---\n") {
		data, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, kube.NewResource(data, diag.Position{}))
	}
	return objects
}

func (m mutation) request(t *testing.T, objects []*kube.Resource) Request {
	t.Helper()
	patch, _ := jsonpatch.DecodePatch([]byte("[" + string(m.Edit) + "]"))
	edited, err := patch.Apply(objects[m.Object].JSON)
	if err != nil {
		t.Fatal(err)
	}
	var old *kube.Resource
	if m.Update {
		old = objects[m.Object]
	}
	request := NewRequest(old, kube.NewResource(edited, diag.Position{}), []string{fmt.Sprint("ServerSideApply=", m.ServerSide)})
	request.Release, request.CRD = 34, kube.NewDefinitions(objects[:1]).Of(request.New.GroupKind)
	return request
}

// TestRecordedAnswers holds the checks to what a real API server said about edits of valid manifests.
func TestRecordedAnswers(t *testing.T) {
	header, body, _ := strings.Cut(readFile(t, "testdata/answers.jsonl"), "\n")
	if !strings.HasSuffix(header, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body)))) {
		t.Fatal("the record was edited; restore it, or record it again with `make e2e`")
	}
	objects, server := validObjects(t), &Server{Workers: testutil.Workers(t)}
	var accepted, refused, caught int
	for line := range strings.Lines(body) {
		var m mutation
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatal(err)
		}
		problems, err := server.Check(t.Context(), m.request(t, objects))
		if err != nil {
			t.Fatal(err)
		}
		isBroken := len(problems) > 1 || len(problems) == 1 && !problems[0].IsUncertain
		switch {
		case !m.Refused && isBroken:
			t.Errorf("a false alarm for %s %s%+v", objects[m.Object].Kind, line, problems[0].Detail)
		case !m.Refused:
			accepted++
		case isBroken:
			refused, caught = refused+1, caught+1
		default:
			refused++
			t.Logf("missed %s %s", objects[m.Object].Kind, line)
		}
	}
	t.Logf("passed %d that the server accepts, and caught %d of %d that it refuses", accepted, caught, refused)
	if accepted+refused < 500 || caught*100 < refused*85 {
		t.Errorf("caught %d of %d, in %d edits; want 85%% in 500 or more", caught, refused, accepted+refused)
	}
}

func TestNoProblemQuotesASecret(t *testing.T) {
	const secret = "hunter-2-%%%"
	objects, server := validObjects(t), &Server{Workers: testutil.Workers(t)}
	quoting := kube.NewResource(bytes.Replace(objects[0].JSON, []byte(`"message":"too many readers"`), []byte(`"messageExpression":"self.zone"`), 1), diag.Position{})
	for _, manifest := range []string{
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"a": "` + secret + `"}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": ["` + secret + `"]}}`,
		strings.Replace(string(objects[1].JSON), "2026-01-01T00:00:00Z", secret, 1),
		strings.Replace(string(objects[1].JSON), "postgres", secret, 1),
		strings.Replace(string(objects[1].JSON), "10Gi", secret, 1),
		strings.NewReplacer("east", secret, `"readers":2`, `"readers":9`).Replace(string(objects[1].JSON)),
	} {
		request := NewRequest(nil, kube.NewResource([]byte(manifest), diag.Position{}), nil)
		request.CRD = kube.NewDefinitions([]*kube.Resource{quoting}).Of(request.New.GroupKind)
		problems, err := server.Check(t.Context(), request)
		if err != nil || len(problems) != 1 || strings.Contains(problems[0].Detail, "hunter") {
			t.Errorf("%s: %+v, %v", manifest, problems, err)
		}
	}
}

func TestNewestKnownIsTheLibrarysRelease(t *testing.T) {
	if !strings.Contains(readFile(t, "../../../go.mod"), fmt.Sprintf("\tk8s.io/api v0.%d.", newestKnown)) {
		t.Errorf("k8s.io/api is not at 0.%d; also add the APIs that it has dropped to removedFromLibrary", newestKnown)
	}
}
