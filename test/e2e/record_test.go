package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// recordsFolder is where `make test` finds the records, to replay them against `roster diff` without a hub.
const recordsFolder = "internal/cli/testdata/records"

// record is the history of a repository, and what a real hub did with each commit.
type record struct {
	Roster string         `json:"roster"` // its folder
	Steps  []recordedStep `json:"steps"`

	repo     *testbed.Repository
	files    testbed.Files // as of the last step
	replacer *strings.Replacer
	servers  []string // on loopback, in the order in which they first appear
}

type recordedStep struct {
	Files testbed.Files `json:"files"` // a file without content is removed
	observation
}

// observation is what the hub did with one commit. It is empty for a commit that only sets the scene.
type observation struct {
	// Verdict is the one that a written scenario expects, and that this run confirmed.
	Verdict string `json:"verdict,omitempty"`

	Kept []string `json:"kept,omitempty"` // the objects that still have their UIDs
	Lost []string `json:"lost,omitempty"`
	// MayBeUnfinished is set where a sync can fail or wait before it gets to a deletion.
	MayBeUnfinished bool `json:"mayBeUnfinished,omitempty"`

	Accepted []string `json:"accepted,omitempty"` // the objects whose edits the API server took
	Refused  []string `json:"refused,omitempty"`

	// Live is what the hub held before the commit, by resource, for `diff --live`.
	Live map[string][]liveObject `json:"live,omitempty"`
}

func (o *observation) note(name string, isKept bool) {
	if isKept {
		o.Kept = append(o.Kept, name)
	} else {
		o.Lost = append(o.Lost, name)
	}
}

// newRecord starts from the work tree as it is now. Each pair of strings is a text that differs from run to run,
// and what the record has in its place.
func newRecord(t *testing.T, repo *testbed.Repository, roster string, replacements ...string) *record {
	t.Helper()
	replacements = append(replacements, repo.URL, "https://git.example.test/fleet")
	r := &record{Roster: roster, repo: repo, replacer: strings.NewReplacer(replacements...)}
	r.add(t, observation{})
	return r
}

// add takes the work tree as the next commit.
func (r *record) add(t *testing.T, seen observation) {
	t.Helper()
	files := testbed.Files{}
	for name := range strings.SplitSeq(r.repo.Git(t, "ls-files", "--cached", "--others"), "\n") {
		if content, err := os.ReadFile(filepath.Join(r.repo.Dir, name)); err == nil {
			files[name] = string(content)
		}
	}
	step := recordedStep{Files: testbed.Files{}, observation: seen}
	changed := changedFiles(r.files, files)
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		step.Files[r.stable(name)] = r.stable(changed[name])
	}
	for _, names := range [][]string{seen.Kept, seen.Lost} {
		for i, name := range names {
			names[i] = r.stable(name)
		}
		slices.Sort(names)
	}
	for _, objects := range seen.Live {
		for i := range objects {
			r.stabilize(t, &objects[i])
		}
	}
	r.Steps, r.files = append(r.Steps, step), files
}

var (
	loopbackServer = regexp.MustCompile(`127\.0\.0\.1:\d+`)
	ownerUID       = regexp.MustCompile(`uid: [0-9a-f-]{36}`)
)

// stable replaces what differs from run to run, so that a record changes only when the hub does something else.
func (r *record) stable(text string) string {
	text = ownerUID.ReplaceAllString(text, "uid: owner")
	return loopbackServer.ReplaceAllStringFunc(r.replacer.Replace(text), func(server string) string {
		if !slices.Contains(r.servers, server) {
			r.servers = append(r.servers, server)
		}
		return fmt.Sprintf("server-%d.example.test", 1+slices.Index(r.servers, server))
	})
}

func (r *record) stabilize(t *testing.T, o *liveObject) {
	t.Helper()
	fromJSON(t, r.stable(toJSON(t, o)), o)
	if o.Data != nil {
		server, err := base64.StdEncoding.DecodeString(o.Data.Server)
		if err != nil {
			t.Fatal(err)
		}
		o.Data.Server = encode([]byte(r.stable(string(server))))
	}
}

var notInFileName = regexp.MustCompile(`[^a-z0-9/]+`)

// save writes the record, unless the test has failed. The checksum lets the replay refuse a record that was edited.
func (r *record) save(t *testing.T, test string) {
	t.Helper()
	if t.Failed() {
		return
	}
	body := toYAML(t, r)
	header := fmt.Sprintf("# Recorded from Argo CD %s by `make e2e`. Do not edit. sha256:%x\n", testbed.ArgoCD3, sha256.Sum256([]byte(body)))
	name := notInFileName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(test, "Test")), "-")
	file := filepath.Join(testbed.Root(t), recordsFolder, name+".yaml")
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(header+body), 0o600); err != nil {
		t.Fatal(err)
	}
}

// liveObject is a Secret, an Application or an ApplicationSet, without credentials, UIDs and times.
type liveObject struct {
	Metadata struct {
		Name              string            `json:"name"`
		Namespace         string            `json:"namespace"`
		Labels            map[string]string `json:"labels,omitempty"`
		Annotations       map[string]string `json:"annotations,omitempty"`
		Finalizers        []string          `json:"finalizers,omitempty"`
		DeletionTimestamp *metav1.Time      `json:"deletionTimestamp,omitempty"`
		OwnerReferences   []struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"ownerReferences,omitempty"`
	} `json:"metadata"`
	Data *struct {
		Name   string `json:"name"`
		Server string `json:"server"`
	} `json:"data,omitempty"`
	Spec   object `json:"spec,omitempty"`
	Status struct {
		Resources []struct {
			Group           string `json:"group,omitempty"`
			Kind            string `json:"kind"`
			Namespace       string `json:"namespace,omitempty"`
			Name            string `json:"name"`
			RequiresPruning bool   `json:"requiresPruning,omitempty"`
		} `json:"resources,omitempty"`
	} `json:"status,omitzero"`
}

// listHub returns the objects that `diff --live` reads, of those whose names contain the text.
func listHub(t *testing.T, hub *testbed.Cluster, text string) map[string][]liveObject {
	t.Helper()
	lists := map[string][]liveObject{}
	for _, resource := range []testbed.Resource{testbed.Secrets, testbed.Applications, testbed.ApplicationSets} {
		objects, err := testbed.List[liveObject](hub, resource, testbed.Namespace)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range objects {
			if o.Metadata.DeletionTimestamp != nil {
				*o.Metadata.DeletionTimestamp = metav1.Unix(1, 0)
			}
			maps.DeleteFunc(o.Metadata.Annotations, func(key, _ string) bool { return !strings.HasPrefix(key, "argocd.argoproj.io/") })
			if strings.Contains(o.Metadata.Name, text) {
				lists[resource.Resource] = append(lists[resource.Resource], o)
			}
		}
	}
	return lists
}
