package e2e

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// sourceGroup is the comment of one archive in testdata/sources. The archive's files become a git repository.
//
// In both, <REPO> is that repository's URL, and <CHARTS> that of a Helm repository. A file that holds
// "-> target" is a symlink, and one that holds "base64 data" is decoded.
type sourceGroup struct {
	Settings map[string]string `json:"settings"` // keys of argocd-cm
	Package  []struct {
		Chart string `json:"chart"`
		Into  string `json:"into"` // a folder of the repository; by default, the Helm repository
	} `json:"package"`
	Helm4 bool         `json:"helm4"` // run it with Helm 4 as well
	Cases []sourceCase `json:"cases"`
}

// sourceCase is one Application. A source's repoURL defaults to <REPO>, and its targetRevision to main.
// The tag v1 is the same commit, and v0 an earlier one with the same files.
type sourceCase struct {
	Name    string   `json:"name"`
	Source  object   `json:"source"`
	Sources []object `json:"sources"`
	Only    string   `json:"only"` // "helm 3" or "helm 4"
	// Normalized marks a source with an empty block, which the controller drops only after its first render.
	Normalized bool `json:"normalized"`

	// A case states its outcome on Argo CD, so that a mistyped one cannot pass as equally empty or broken.
	Shows []string `json:"shows"` // parts of the objects' JSON
	Lacks []string `json:"lacks"`
	Empty bool     `json:"empty"`
	Fails string   `json:"fails"` // a part of the error

	Differs bool `json:"differs"` // a difference that docs/limits.md lists
}

const sourceNamespace = "retail"

// TestSources gives the same Applications to Argo CD and to `roster render`. Nothing is synced.
// Argo CD 3.5 is stood in for by the repo server of 3.4 with Helm 4 on its PATH.
func TestSources(t *testing.T) {
	archives, err := filepath.Glob("testdata/sources/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("found no archives: %v", err)
	}
	for _, suite := range []sourceSuite{
		{name: "helm 3", environment: "helm-3", argoCDVersion: testbed.ArgoCD3},
		{name: "helm 4", environment: "helm-4", argoCDVersion: "3.5"},
	} {
		t.Run(suite.name, func(t *testing.T) {
			suite.helm = testbed.Tool(t, suite.environment, "helm")
			path := []string{filepath.Dir(suite.helm), filepath.Dir(testbed.Tool(t, "helm-4", "kustomize")), os.Getenv("PATH")}
			t.Setenv("PATH", strings.Join(path, string(os.PathListSeparator)))
			suite.cluster = testbed.StartCluster(t, "hub")
			suite.argoCD = testbed.StartArgoCD(t, suite.cluster, testbed.ArgoCDOptions{
				Components: []testbed.Component{testbed.RepoServer, testbed.ApplicationController},
				Helm:       suite.helm,
			})
			for _, archive := range archives {
				name := strings.TrimSuffix(filepath.Base(archive), ".txtar")
				if group, _ := readSourceGroup(t, readFile(t, archive)); group.Helm4 || suite.name == "helm 3" {
					t.Run(name, func(t *testing.T) { suite.testGroup(t, name, readFile(t, archive)) })
				}
			}
		})
	}
}

type sourceSuite struct {
	name, environment, argoCDVersion string

	helm    string
	cluster *testbed.Cluster
	argoCD  *testbed.ArgoCD
}

func readSourceGroup(t *testing.T, text string) (group sourceGroup, files []txtar.File) {
	t.Helper()
	archive := txtar.Parse([]byte(text))
	if err := yaml.UnmarshalStrict(archive.Comment, &group); err != nil {
		t.Fatal(err)
	}
	return group, archive.Files
}

func (s sourceSuite) testGroup(t *testing.T, name, text string) {
	repo, charts := testbed.NewRepository(t), t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(charts)))
	defer server.Close()
	group, files := readSourceGroup(t, strings.NewReplacer("<REPO>", repo.URL, "<CHARTS>", server.URL).Replace(text))
	group.Cases = slices.DeleteFunc(group.Cases, func(c sourceCase) bool { return c.Only != "" && c.Only != s.name })

	writeSourceFiles(t, repo, files)
	for _, packed := range group.Package {
		s.runHelm(t, repo, "package", packed.Chart, "--destination", cmp.Or(packed.Into, charts))
	}
	s.runHelm(t, repo, "repo", "index", charts, "--url", server.URL)
	repo.Commit(t, nil)
	repo.Git(t, "tag", "v0")

	var applications []string
	for _, c := range group.Cases {
		applications = append(applications, toYAML(t, c.application(name, repo)))
	}
	roster := object{
		"repository":    object{"url": repo.URL, "revision": "main"},
		"argocdVersion": s.argoCDVersion,
		"roots":         []string{"apps/*.yaml"},
		"clusters":      []object{{"name": "hub", "purpose": "platform", "inCluster": true, "kubeVersion": s.kubeVersion(t)}},
	}
	stated := map[string]string{} // stated even if empty, since the hub then has Argo CD's defaults
	maps.Copy(stated, group.Settings)
	roster["argocdSettings"] = stated
	repo.Commit(t, testbed.Files{"hub/roster.yaml": toYAML(t, roster), "hub/apps/all.yaml": strings.Join(applications, "---\n")})
	repo.Git(t, "tag", "v1")

	settings := toJSON(t, []object{{"op": "add", "path": "/data", "value": group.Settings}})
	s.cluster.Kubectl(t, "patch", "configmap", "argocd-cm", "--namespace", testbed.Namespace, "--type=json", "--patch", settings)
	s.cluster.Apply(t, strings.Join(applications, "---\n"))
	defer s.cluster.Kubectl(t, "delete", "applications", "--all", "--namespace", testbed.Namespace, "--wait=false")

	cache := t.TempDir()
	for _, c := range group.Cases {
		t.Run(c.Name, func(t *testing.T) {
			application := name + "-" + c.Name
			result := repo.Roster(t, "render", "hub", "--app", application, "--output=json", "--fetch", "--cache-dir", cache)
			s.compare(t, c, application, result)
		})
	}
}

func writeSourceFiles(t *testing.T, repo *testbed.Repository, files []txtar.File) {
	t.Helper()
	for _, file := range files {
		content := string(file.Data)
		var err error
		if encoded, isBinary := strings.CutPrefix(content, "base64 "); isBinary {
			var decoded []byte
			decoded, err = base64.StdEncoding.DecodeString(encoded)
			content = string(decoded)
		}
		repo.Write(t, testbed.Files{file.Name: content})
		if target, isSymlink := strings.CutPrefix(content, "-> "); isSymlink {
			path := filepath.Join(repo.Dir, file.Name)
			err = errors.Join(os.Remove(path), os.Symlink(strings.TrimSpace(target), path))
		}
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
	}
}

func (s sourceSuite) runHelm(t *testing.T, repo *testbed.Repository, args ...string) {
	t.Helper()
	requireStatus(t, shop{Repository: repo, program: s.helm, home: t.TempDir()}.helm(t, args...), 0)
}

func (s sourceSuite) kubeVersion(t *testing.T) string {
	t.Helper()
	var version struct{ GitVersion string }
	fromJSON(t, s.cluster.Kubectl(t, "get", "--raw", "/version"), &version)
	number, _, _ := strings.Cut(strings.TrimPrefix(version.GitVersion, "v"), "-")
	number, _, _ = strings.Cut(number, "+")
	return number
}

func (c sourceCase) application(group string, repo *testbed.Repository) object {
	complete := func(written object) object {
		source := object{"repoURL": repo.URL, "targetRevision": "main"}
		maps.Copy(source, written)
		return source
	}
	spec := object{
		"project":     "default",
		"destination": object{"server": "https://kubernetes.default.svc", "namespace": sourceNamespace},
	}
	if c.Source != nil {
		spec["source"] = complete(c.Source)
	}
	var sources []object
	for _, source := range c.Sources {
		sources = append(sources, complete(source))
		spec["sources"] = sources
	}
	return object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
		"metadata": object{"name": group + "-" + c.Name, "namespace": testbed.Namespace}, "spec": spec,
	}
}

// renderError waits until Argo CD has compared an Application, and returns why it could not, or "".
func (s sourceSuite) renderError(t *testing.T, application string) string {
	t.Helper()
	app := testbed.Await(t, s.argoCD.Application(application), func(app testbed.Application) error {
		if app.Status.Sync.Status == "" {
			return errors.New("not compared yet")
		}
		return nil
	})
	var messages []string
	for _, condition := range app.Status.Conditions {
		if strings.HasSuffix(condition.Type, "Error") {
			messages = append(messages, condition.Message)
		}
	}
	return strings.Join(messages, "\n")
}

func (s sourceSuite) compare(t *testing.T, c sourceCase, application string, result testbed.Result) {
	failure := s.renderError(t, application)
	if c.Normalized {
		s.argoCD.ForgetManifests(t, application)
		testbed.Refresh(t, s.argoCD.Application(application))
		failure = s.renderError(t, application)
	}
	if c.Fails != "" {
		requireText(t, failure, c.Fails)
		requireStatus(t, result, 1)
		requireText(t, result.Stderr, "ComparisonError") // and so not merely unknown
		return
	}
	if failure != "" {
		t.Fatalf("Argo CD fails: %s\nRoster says: %s", failure, result.Stderr)
	}
	want := comparableObjects(t, s.argoCD.Manifests(t, application))
	all := strings.Join(want, "\n")
	if c.Empty != (len(want) == 0) || slices.ContainsFunc(c.Lacks, func(part string) bool { return strings.Contains(all, part) }) {
		t.Fatalf("Argo CD rendered something else than the case says:\n%s", all)
	}
	requireText(t, all, c.Shows...)

	requireStatus(t, result, 0)
	var list struct{ Items []json.RawMessage }
	fromJSON(t, result.Stdout, &list)
	var items []string
	for _, item := range list.Items {
		items = append(items, string(item))
	}
	got := comparableObjects(t, items)
	switch equal := slices.Equal(got, want); {
	case equal && c.Differs:
		t.Error("the difference is gone: remove it from the case and from docs/limits.md")
	case !equal && !c.Differs:
		t.Errorf("only Roster:  %s\nonly Argo CD: %s", without(got, want), without(want, got))
	}
}

// comparableObjects drops the tracking annotation and the default namespace, and keeps the last of a repeated object.
func comparableObjects(t *testing.T, manifests []string) []string {
	t.Helper()
	byIdentity := map[string]string{}
	for _, manifest := range manifests {
		var item unstructured.Unstructured
		if err := item.UnmarshalJSON([]byte(manifest)); err != nil {
			t.Fatalf("%v in %s", err, manifest)
		}
		annotations := item.GetAnnotations()
		delete(annotations, "argocd.argoproj.io/tracking-id")
		if len(annotations) == 0 {
			annotations = nil
		}
		item.SetAnnotations(annotations)
		if item.GetNamespace() == sourceNamespace {
			item.SetNamespace("")
		}
		identity := fmt.Sprintln(item.GroupVersionKind().GroupKind(), item.GetNamespace(), item.GetName(), item.GetGenerateName())
		byIdentity[identity] = toJSON(t, item.Object)
	}
	return slices.Sorted(maps.Values(byIdentity))
}
