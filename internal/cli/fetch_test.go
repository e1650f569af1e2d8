package cli

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// Whatever a pull request adds, --fetch contacts only what the base's own roster leads to.
func TestAPullRequestCannotWidenTheDownloads(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer server.Close()

	const header = "repository: {url: https://127.0.0.1:1/fleet}\npurposes: []\n"
	spec := func(url string) string {
		return `{project: default, source: {repoURL: "` + url + `", chart: web, targetRevision: 1.0.0}, ` +
			`destination: {server: https://kubernetes.default.svc, namespace: argocd}}`
	}
	application := func(url string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: " + spec(url) + "}"
	}
	// The base has these files, and its roster reaches none of them.
	unreached := map[string]string{
		"argocd/settings.yaml":    "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
		"examples/web.yaml":       application(server.URL),
		"boot/Chart.yaml":         "{apiVersion: v2, name: boot, version: 1.0.0}",
		"boot/templates/web.yaml": application("{{ .Values.url }}"),
		"sets/web.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: web}, spec: " +
			"{generators: [{list: {elements: [{a: b}]}}], template: {metadata: {name: web}, spec: " + spec(server.URL) + "}}}",
	}
	const roster = header + "roots: [argocd/*.yaml]\n"
	withExamples := header + "roots: [argocd/*.yaml, examples/*.yaml]\n"
	withParameter := header + "roots: [argocd/*.yaml, {path: boot, helm: {parameters: [{name: url, value: '" + server.URL + "'}]}}]\n"
	for name, test := range map[string]struct {
		base, head string
		contacts   bool
	}{
		"a root of files":                   {roster, withExamples, false},
		"a root with a parameter":           {roster, withParameter, false},
		"a listed ApplicationSet":           {roster, roster + "existingApplicationSets: [sets/*.yaml]\n", false},
		"a first roster":                    {"", withExamples, false},
		"a host that the base uses":         {withExamples, withExamples + "protect: [Job]\n", true},
		"that host, and a new root besides": {withExamples, strings.Replace(withExamples, "roots: [", "roots: [sets/*.yaml, ", 1), true},
	} {
		dir, files := t.TempDir(), maps.Clone(unreached)
		if test.base != "" {
			files["roster.yaml"] = test.base
		}
		writeOrRemove(t, dir, files)
		gitIn(t, dir, "init", "--initial-branch=main")
		gitIn(t, dir, "add", "--all")
		gitIn(t, dir, "commit", "--message=Base")
		writeOrRemove(t, dir, map[string]string{"roster.yaml": test.head})

		requests.Store(0)
		report, errs, _ := run("diff", dir, "--base=main", "--fetch", "--cache-dir", t.TempDir())
		if contacted := requests.Load() > 0; contacted != test.contacts || report == "" {
			t.Errorf("%s: the server was contacted: %t\n%s%s", name, contacted, report, errs)
		}
	}
}

// A source of the base may track the pull request's own branch, as in a promotion from dev to main.
func TestATrackedBranchCannotWidenTheDownloads(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()

	dir := t.TempDir()
	writeOrRemove(t, dir, map[string]string{
		"roster.yaml": "repository: {url: https://127.0.0.1:1/fleet}\npurposes: []\nroots: [argocd/*.yaml]\n",
		"argocd/web.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {project: default, " +
			"source: {repoURL: 'https://127.0.0.1:1/fleet', targetRevision: dev, path: web}, destination: {name: in-cluster}}}",
	})
	gitIn(t, dir, "init", "--initial-branch=main")
	gitIn(t, dir, "add", "--all")
	gitIn(t, dir, "commit", "--message=Base")
	gitIn(t, dir, "checkout", "-b", "dev")
	writeOrRemove(t, dir, map[string]string{"web/kustomization.yaml": "resources: [" + server.URL + "/web.yaml]"})
	gitIn(t, dir, "add", "--all")
	gitIn(t, dir, "commit", "--message=Change")
	if report, errs, _ := run("diff", dir, "--base=main", "--fetch", "--cache-dir", t.TempDir()); requests.Load() > 0 || report == "" {
		t.Errorf("the server had %d requests:\n%s%s", requests.Load(), report, errs)
	}

	// For a pull request from another branch, dev is part of what the base deploys.
	gitIn(t, dir, "checkout", "-b", "other", "main")
	gitIn(t, dir, "commit", "--allow-empty", "--message=Another change")
	if run("diff", dir, "--base=main", "--fetch", "--cache-dir", t.TempDir()); requests.Load() == 0 {
		t.Error("the base's own source was not downloaded")
	}
}

func TestDownloadsWithoutARoster(t *testing.T) {
	application := func(name, folder string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: " + name + "}, spec: {project: default, " +
			"source: {repoURL: 'https://127.0.0.1:1/fleet', path: " + folder + "}, destination: {name: in-cluster, namespace: argocd}}}"
	}
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte(application("child", "web"))) // a failure shows in the report
	}))
	defer server.Close()

	dir := t.TempDir()
	writeOrRemove(t, dir, map[string]string{"web.yaml": application("web", "web"), "web/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"})
	gitIn(t, dir, "init", "--initial-branch=main")
	gitIn(t, dir, "remote", "add", "origin", "https://127.0.0.1:1/fleet")
	gitIn(t, dir, "add", "--all")
	gitIn(t, dir, "commit", "--message=Base")
	writeOrRemove(t, dir, map[string]string{
		"more.yaml": application("more", "more"), "more/kustomization.yaml": "resources: [" + server.URL + "/child.yaml]",
	})
	gitIn(t, dir, "add", "--all")
	if report, errs, _ := run("diff", dir, "--base=main", "--fetch", "--cache-dir", t.TempDir()); requests.Load() > 0 || report == "" {
		t.Errorf("a root that the change adds led to %d requests:\n%s%s", requests.Load(), report, errs)
	}

	t.Chdir(dir)
	if _, summary, _ := run("import", ".", "--preview-only", "--fetch", "--cache-dir", t.TempDir()); !strings.Contains(summary, "with 3 Applications") {
		t.Errorf("import did not follow the download:\n%s", summary)
	}
}
