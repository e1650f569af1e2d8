package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

// record is the history of a repository, and what a real hub did with each commit. test/e2e writes it, and
// describes the fields.
type record struct {
	Roster string
	Steps  []recordedStep
}

type recordedStep struct {
	Files             map[string]string
	Verdict           string
	Kept, Lost        []string
	MayBeUnfinished   bool
	Accepted, Refused []string
	Live              map[string]json.RawMessage
}

func (s recordedStep) wasObserved() bool {
	return s.Verdict != "" || len(s.Kept)+len(s.Lost)+len(s.Refused) > 0
}

// TestRecords asks diff about each commit that a real hub has merged, and compares the answer with what the hub did.
func TestRecords(t *testing.T) {
	const folder = "testdata/records"
	workers, count := testutil.Workers(t), 0
	err := filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
			t.Run(strings.TrimPrefix(file, folder+"/"), func(t *testing.T) {
				t.Parallel()
				replay(t, readRecord(t, file), workers)
			})
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("%s has no records: %v", folder, err)
	}
}

func readRecord(t *testing.T, file string) (r record) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	header, body, _ := bytes.Cut(text, []byte("\n"))
	if !bytes.HasSuffix(header, fmt.Appendf(nil, "sha256:%x", sha256.Sum256(body))) {
		t.Fatal("the record was edited; restore it, or run its suite with `make e2e` to record it again")
	}
	if err := yaml.UnmarshalStrict(body, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func replay(t *testing.T, r record, workers *worker.Pool) {
	dir := t.TempDir()
	gitIn(t, dir, "init", "--initial-branch=main")
	for number, step := range r.Steps {
		writeOrRemove(t, dir, step.Files)
		if step.wasObserved() {
			for _, mismatch := range askAbout(t, filepath.Join(dir, r.Roster), step, workers).contradictions(step) {
				t.Errorf("step %d: %s", number, mismatch)
			}
		}
		if number < len(r.Steps)-1 {
			gitIn(t, dir, "add", "--all")
			gitIn(t, dir, "commit", "--allow-empty", "--message=Step")
		}
	}
}

func gitIn(t *testing.T, dir string, args ...string) {
	t.Helper()
	git := exec.Command("git", slices.Concat([]string{"-c", "user.name=Test", "-c", "user.email=test@example.test"}, args)...)
	git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args[0], err, output)
	}
}

func writeOrRemove(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		file := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(file), 0o700)
		if content == "" {
			err = os.Remove(file)
		} else if err == nil {
			err = os.WriteFile(file, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// answer is the part of diff's JSON that a record can confirm or contradict.
type answer struct {
	Verdict      string
	Applications []struct{ Name, Workloads string }
	Resources    []struct{ Cluster, Group, Kind, Namespace, Name, Fate string }
	Broken       []struct{ Message string }
	Remedies     []struct{ Flags []string }

	exitCode int
}

func askAbout(t *testing.T, roster string, step recordedStep, workers *worker.Pool) (a answer) {
	t.Helper()
	args := []string{"diff", roster, "--base=HEAD", "--format=json", "--cache-dir", t.TempDir()}
	if step.Live != nil {
		args = append(args, "--live", "--kubeconfig", serveLists(t, step.Live))
	}
	var out, errs bytes.Buffer
	noVariables := func(string) (string, bool) { return "", false }
	a.exitCode = Run(t.Context(), args, System{Out: &out, Err: &errs, Env: noVariables, Workers: workers})
	if err := json.Unmarshal(out.Bytes(), &a); err != nil {
		t.Fatalf("%v\n%s", err, &errs)
	}
	var problems finding.List
	schema.Plan.Check(object.Decode(out.Bytes()), &source.Node{}, &problems)
	if len(problems) > 0 {
		t.Errorf("the report does not follow its schema: %v", problems)
	}
	if a.exitCode != 0 {
		for _, remedy := range a.Remedies {
			args = append(args, strings.Fields(strings.ReplaceAll(strings.Join(remedy.Flags, " "), "'", ""))...)
		}
		if Run(t.Context(), args, System{Out: io.Discard, Err: &errs, Env: noVariables, Workers: workers}) != 0 {
			t.Errorf("the flags that diff suggests do not pass the change:\n%s", &errs)
		}
	}
	return a
}

// serveLists answers list calls as the hub did, and returns a kubeconfig for that.
func serveLists(t *testing.T, lists map[string]json.RawMessage) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(struct {
			Kind  string          `json:"kind"`
			Items json.RawMessage `json:"items"`
		}{"List", lists[path.Base(r.URL.Path)]})
	}))
	t.Cleanup(server.Close)
	dir := t.TempDir()
	writeOrRemove(t, dir, map[string]string{"kubeconfig": fmt.Sprintf(
		"{clusters: [{name: hub, cluster: {server: %q}}], contexts: [{name: hub, context: {cluster: hub}}], current-context: hub}", server.URL)})
	return filepath.Join(dir, "kubeconfig")
}

// fates returns what diff says of each object, under the name that it has in a record.
func (a answer) fates() map[string][]string {
	fates := map[string][]string{}
	for _, application := range a.Applications {
		fates["workloads of "+application.Name] = []string{application.Workloads}
	}
	for _, r := range a.Resources {
		cluster := "remote"
		if r.Cluster == "in-cluster" {
			cluster = "hub"
		}
		name := fmt.Sprintf("%s %s %s", cluster, path.Join(r.Group, r.Kind), path.Join(r.Namespace, r.Name))
		fates[name] = append(fates[name], r.Fate)
	}
	return fates
}

func (a answer) contradictions(step recordedStep) (all []string) {
	note := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	if step.Verdict != "" && a.Verdict != step.Verdict {
		note("the verdict is %s, want %s", a.Verdict, step.Verdict)
	}
	fates := a.fates()
	for _, name := range step.Lost {
		if !slices.Contains(fates[name], "destroyed") && !slices.Contains(fates[name], "at-risk") {
			note("the hub deleted %q, and diff says %q", name, fates[name])
		}
		isUnprotected := strings.Contains(name, " ConfigMap ") || strings.Contains(name, " batch/Job ")
		if a.exitCode == 0 && !isUnprotected {
			note("the hub deleted %q, and diff passes", name)
		}
	}
	for _, name := range step.Kept {
		if slices.Contains(fates[name], "destroyed") && !step.MayBeUnfinished {
			note("the hub kept %q, and diff says that it is destroyed", name)
		}
	}
	for _, name := range slices.Concat(step.Accepted, step.Refused) {
		isBroken := slices.ContainsFunc(a.Broken, func(b struct{ Message string }) bool { return strings.Contains(b.Message, name) })
		if isRefused := slices.Contains(step.Refused, name); isBroken != isRefused {
			note("the API server refused the edit to %s: %t; diff calls it broken: %t", name, isRefused, isBroken)
		}
	}
	return all
}
