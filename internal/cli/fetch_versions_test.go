package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

// releaseServers returns the URL of a server that redirects to another. That one has the releases 1.0.0 and 1.1.0, each
// in its own folder, with a manifest, a chart and an index whose digest is stale.
func releaseServers(t *testing.T) string {
	assets := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		version := path.Base(path.Dir(r.URL.Path))
		manifest := "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {version: " + version + "}}"
		switch path.Base(r.URL.Path) {
		case "web.yaml":
			fmt.Fprint(w, manifest)
		case "index.yaml":
			fmt.Fprintf(w, "{apiVersion: v1, entries: {web: [{name: web, version: %s, digest: abc, urls: [web.tgz]}]}}", version)
		case "web.tgz":
			_, _ = w.Write(packedChart(t, "web", version, manifest)) // a request for the redirects alone does not read it
		}
	}))
	t.Cleanup(assets.Close)
	releases := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, assets.URL+r.URL.Path, http.StatusFound)
	}))
	t.Cleanup(releases.Close)
	return releases.URL + "/team/web/releases/download"
}

func packedChart(t *testing.T, name, version, manifest string) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	packed := tar.NewWriter(compressed)
	err := packed.AddFS(fstest.MapFS{
		name + "/Chart.yaml":       {Data: []byte("{apiVersion: v2, name: " + name + ", version: " + version + "}")},
		name + "/values.yaml":      {Data: []byte("{}")},
		name + "/templates/a.yaml": {Data: []byte(manifest)},
	})
	if err := errors.Join(err, packed.Close(), compressed.Close()); err != nil {
		t.Error(err)
	}
	return archive.Bytes()
}

func TestBumpingARemoteVersion(t *testing.T) {
	releases := releaseServers(t)
	const local = "{repoURL: 'https://127.0.0.1:1/fleet', path: web}"
	for name, test := range map[string]struct {
		source, file, content string
		blamed                string // for a version that the index lacks, or "" if there is no index
	}{
		"a remote file": {local, "web/kustomization.yaml", "resources: ['URL/web.yaml']", ""},
		"a chart":       {"{repoURL: 'URL', chart: web, targetRevision: VERSION}", "README.md", "The chart is remote.", "argocd/web.yaml"},
		"a dependency": {
			local, "web/Chart.yaml",
			"{apiVersion: v2, name: all, version: 0.1.0, dependencies: [{name: web, repository: 'URL', version: VERSION}]}", "web/Chart.yaml",
		},
		"a chart in a kustomization": {
			local, "web/kustomization.yaml", "helmCharts: [{name: web, repo: 'URL', version: VERSION}]", "web/kustomization.yaml",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, cache := t.TempDir(), t.TempDir()
			use := func(release, version string) {
				filled := strings.NewReplacer("'URL", "'"+releases+"/"+release, "VERSION", version)
				writeOrRemove(t, dir, map[string]string{
					"roster.yaml":          "repository: {url: https://127.0.0.1:1/fleet}\npurposes: []\nroots: [argocd/*.yaml]\n",
					"argocd/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {kustomize.buildOptions: --enable-helm}}",
					"argocd/web.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {project: default, " +
						"source: " + filled.Replace(test.source) + ", destination: {name: in-cluster, namespace: web}}}",
					test.file: filled.Replace(test.content),
				})
			}
			wantVerdict := func(want string, says []string, flags ...string) (stderr string) {
				t.Helper()
				report, stderr, _ := run(append([]string{"diff", dir, "--base=main", "--format=json", "--cache-dir", cache}, flags...)...)
				var plan struct{ Verdict string }
				if err := json.Unmarshal([]byte(report), &plan); err != nil || plan.Verdict != want {
					t.Fatalf("the verdict is %q, want %s:\n%s%s", plan.Verdict, want, report, stderr)
				}
				for _, text := range says {
					if !strings.Contains(report, text) {
						t.Errorf("the report lacks %q:\n%s", text, report)
					}
				}
				return stderr
			}
			use("1.0.0", "1.0.0")
			gitIn(t, dir, "init", "--initial-branch=main")
			gitIn(t, dir, "add", "--all")
			gitIn(t, dir, "commit", "--message=Base")
			run("validate", dir, "--fetch", "--cache-dir", cache) // the base's download is now in the cache

			use("1.1.0", "1.1.0")
			stderr := wantVerdict("safe", []string{"ConfigMap", "1.1.0"}, "--fetch")
			if test.blamed == "" {
				return
			}
			if strings.Count(stderr, "roster: warning: the archive of") != 2 {
				t.Errorf("want one warning for each stale digest:\n%s", stderr)
			}
			use("1.0.0", "1.0.1")
			wantVerdict("broken", []string{"web 1.0.1: no version of the chart matches (newest: 1.0.0)", test.blamed}, "--fetch")
			wantVerdict("incomplete", []string{"has not been downloaded"})
		})
	}
}
