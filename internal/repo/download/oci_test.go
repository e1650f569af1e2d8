package download

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/argocd-roster/roster/internal/repo"
)

// registry has one repository, charts/web.
type registry struct {
	*server
	tags []string
}

const registryPath = "/v2/charts/web"

func newRegistry(t *testing.T) *registry {
	r := &registry{server: newServer(t)}
	r.handle(r.serve)
	return r
}

func (r *registry) serve(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", ocispec.MediaTypeImageManifest)
	r.serveFile(w, request)
}

func (r *registry) charts() string { return r.host() + "/charts" }

func (r *registry) artifact() string { return "oci://" + r.charts() + "/web" }

func (r *registry) push(t *testing.T, tag, mediaType string, layer []byte) (digest string) {
	manifest := fmt.Appendf(nil, `{"schemaVersion": 2, "layers": [{"mediaType": %q, "digest": %q, "size": %d}]}`,
		mediaType, digestOf(layer), len(layer))
	r.tags = append(r.tags, tag)
	tags, err := json.Marshal(map[string][]string{"tags": r.tags})
	must(t, err)
	r.put(registryPath+"/tags/list", tags)
	r.put(registryPath+"/blobs/"+digestOf(layer), layer)
	r.put(registryPath+"/manifests/"+tag, manifest)
	r.put(registryPath+"/manifests/"+digestOf(manifest), manifest)
	return digestOf(manifest)
}

func (r *registry) pushChart(t *testing.T, version string) (digest string) {
	return r.push(t, strings.ReplaceAll(version, "+", "_"), chartLayer, chartArchive(t, version))
}

func (r *registry) pushFiles(t *testing.T, tag string, files map[string]string) (digest string) {
	return r.push(t, tag, ocispec.MediaTypeImageLayerGzip, archive(t, files))
}

func dockerConfig(host string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

func TestChartsInARegistry(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	digest := r.pushChart(t, "1.0.0")
	r.pushChart(t, "1.1.0+build")
	r.pushChart(t, "2.0.0")
	cache := fetching(t)
	wantChart(t, cache.Trusted(), r.charts(), "1.0.0", "1.0.0")
	wantChart(t, cache.Trusted(), "oci://"+r.charts(), "1.x", "1.1.0+build")
	wantChart(t, cache.Trusted(), r.charts(), "", "2.0.0")
	pinned, err := cache.Trusted().Chart(t.Context(), r.charts(), "web", digest)
	must(t, err)
	equal(t, "the chart by digest", pinned.Digest, digestOf(chartArchive(t, "1.0.0")))
	wantUnavailable(t, chartError(t, cache.Trusted(), r.charts(), "3.0.0"), repo.DownloadFailed, "does not have it")
	wantUnavailable(t, chartError(t, cache.Trusted(), r.charts(), "3.x"), repo.DownloadFailed, "no tag")
	_, err = cache.Trusted().Chart(t.Context(), r.charts(), "../charts/web", "1.0.0")
	wantUnavailable(t, err, repo.DownloadFailed, "not a valid name")

	index := newServer(t)
	index.put("/index.yaml", fmt.Appendf(nil, `{apiVersion: v1, entries: {web: [{version: 2.0.0, urls: ["%s:2.0.0"]}]}}`,
		r.artifact()))
	wantChart(t, fetching(t).Trusted(), index.URL, "2.x", "2.0.0")
}

func TestRegistryDigestsAreVerified(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	digest := r.pushChart(t, "1.0.0")
	r.pushChart(t, "2.0.0")
	layer := chartArchive(t, "1.0.0")
	r.put(registryPath+"/blobs/"+digestOf(layer), make([]byte, len(layer)))
	r.put(registryPath+"/manifests/"+digest, r.files[registryPath+"/manifests/2.0.0"])
	for _, version := range []string{"1.0.0", digest} {
		cache := fetching(t)
		wantUnavailable(t, chartError(t, cache.Trusted(), r.charts(), version), repo.DownloadFailed, "mismatch")
		equal(t, "stored files", len(cacheFiles(t, cache, "*")), 0)
	}
}

func TestArtifacts(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	first := r.pushFiles(t, "1.0", map[string]string{"./app/version": "one"})
	second := r.pushFiles(t, "1.0.5", map[string]string{"app/version": "two", "link": "-> app/version"})
	cache := fetching(t)
	for _, client := range []*Client{cache.Trusted(), nextRun(t, cache, false)} {
		for revision, want := range map[string]string{"1.0": first + "one", "1.x": second + "two", first: first + "one"} {
			artifact, err := client.Artifact(t.Context(), r.artifact(), revision)
			must(t, err)
			equal(t, revision, artifact.Commit+readFile(t, artifact, "app/version"), want)
		}
	}
	artifact, err := cache.Trusted().Artifact(t.Context(), r.artifact(), "1.x")
	must(t, err)
	target, err := fs.ReadLink(artifact.FS, "link")
	must(t, err)
	equal(t, "the symlink", target, "app/version")

	r.pushChart(t, "3.0.0")
	chart, err := cache.Trusted().Artifact(t.Context(), r.artifact(), "3.0.0")
	must(t, err)
	equal(t, "a chart as an artifact", readFile(t, chart, "Chart.yaml"), "name: web\nversion: 3.0.0\n")
}

func TestBadArtifactsAreRefused(t *testing.T) {
	outside := isolate(t)
	r := newRegistry(t)
	r.pushFiles(t, "parent", map[string]string{"../escaped": "x"})
	r.pushFiles(t, "symlink", map[string]string{"a": "-> " + outside, "a/escaped": "x"})
	r.pushFiles(t, "bomb", map[string]string{"zeros": strings.Repeat("0", 1<<20)})
	r.pushFiles(t, "many", map[string]string{"a": "", "b": "", "c": "", "d": ""})
	r.push(t, "large", ocispec.MediaTypeImageLayer, make([]byte, 9<<10))
	r.push(t, "other", "text/plain", []byte("x"))
	cache := fetching(t)
	cache.bounds.repository, cache.bounds.entries = 8<<10, 3
	for tag, message := range map[string]string{
		"parent": "cannot unpack", "symlink": "cannot unpack", "bomb": "unpacked content is larger",
		"many": "more than 3 files", "large": "layer is larger", "other": "0 layers",
	} {
		_, err := cache.Trusted().Artifact(t.Context(), r.artifact(), tag)
		wantUnavailable(t, err, repo.DownloadFailed, message)
	}
	_, err := os.Stat(filepath.Join(outside, "escaped"))
	equal(t, "nothing is written outside", os.IsNotExist(err), true)
}

func TestRegistryCredentials(t *testing.T) {
	r := newRegistry(t)
	r.requireCredentials()
	r.pushChart(t, "1.0.0")
	helper := fmt.Sprintf("#!/bin/sh\necho '{\"Username\": %q, \"Secret\": %q}'\n", user, password)
	for name, config := range map[string]string{
		"helm/registry/config.json": dockerConfig(r.host()),
		".docker/config.json":       dockerConfig(r.host()),
		"helper/config.json":        fmt.Sprintf(`{"credHelpers": {%q: "test"}}`, r.host()),
	} {
		home := isolate(t)
		err := chartError(t, fetching(t).Trusted(), r.charts(), "1.0.0")
		wantUnavailable(t, err, repo.DownloadFailed, "requires credentials")

		writeFile(t, filepath.Join(home, name), config)
		if strings.HasPrefix(name, "helper") {
			writeFile(t, filepath.Join(home, "docker-credential-test"), helper)
			t.Setenv("DOCKER_CONFIG", filepath.Join(home, "helper"))
			t.Setenv("PATH", home+":"+os.Getenv("PATH"))
		}
		err = chartError(t, fetching(t).Restricted(base(r.host()+"/other")), r.charts(), "1.0.0")
		wantUnavailable(t, err, repo.DownloadFailed, "no credentials were sent")
		r.wantOnlyAnonymousRequests(t)
		wantChart(t, fetching(t).Restricted(base(r.charts())), r.charts(), "1.0.0", "1.0.0")
		wantChart(t, fetching(t).Restricted(base(r.artifact())), r.charts(), "1.0.0", "1.0.0")
		r.counts()
	}
}

func TestARegistryWithATokenServiceAndSeparateStorage(t *testing.T) {
	home := isolate(t)
	r, tokens, storage := newRegistry(t), newServer(t), newRegistry(t)
	r.pushChart(t, "1.0.0")
	storage.pushChart(t, "1.0.0")
	tokens.put("/token", []byte(`{"token": "granted"}`))
	r.handle(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+tokens.URL+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(request.URL.Path, "/blobs/"):
			redirectTo(storage.URL)(w, request)
		default:
			r.serve(w, request)
		}
	})
	writeFile(t, filepath.Join(home, ".docker", "config.json"), dockerConfig(r.host()))
	wantChart(t, fetching(t).Restricted(base(r.host()+"/other")), r.charts(), "1.0.0", "1.0.0")
	tokens.wantOnlyAnonymousRequests(t)

	tokens.requireCredentials()
	wantChart(t, fetching(t).Trusted(), r.charts(), "1.0.0", "1.0.0")
	storage.wantOnlyAnonymousRequests(t)

	r.counts()
	r.handle(status(http.StatusServiceUnavailable))
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), r.charts(), "1.0.0"), repo.DownloadFailed, "503")
	r.wantRequests(t, 3)
}
