package download

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/progress"
)

// publish makes a chart repository in a folder, whose index has these versions of the chart "web".
func (s *server) publish(t *testing.T, folder, urlPrefix string, versions ...string) {
	index := "apiVersion: v1\nentries:\n  web:\n"
	for _, version := range versions {
		packed, name := chartArchive(t, version), "web-"+version+".tgz"
		s.put(folder+"/"+name, packed)
		digest := strings.TrimPrefix(digestOf(packed), "sha256:")
		index += fmt.Sprintf("  - {version: %q, digest: %q, urls: [%q]}\n", version, digest, urlPrefix+name)
	}
	s.put(folder+"/index.yaml", []byte(index))
}

func addHelmRepository(t *testing.T, home, url, more string) {
	writeFile(t, filepath.Join(home, "helm", "repositories.yaml"),
		fmt.Sprintf("repositories:\n- {name: test, url: %q, username: %s, password: %s, %s}\n", url, user, password, more))
}

func wantChart(t *testing.T, client *Client, url, wanted, version string) {
	t.Helper()
	chart, err := client.Chart(t.Context(), url, "web", wanted)
	must(t, err)
	equal(t, "version for "+wanted, chart.Version, version)
	equal(t, "digest", chart.Digest, digestOf(chartArchive(t, version)))
	equal(t, "digest of the archive", digestOf(chart.Archive), chart.Digest)
}

func chartError(t *testing.T, client *Client, url, version string) error {
	_, err := client.Chart(t.Context(), url, "web", version)
	return err
}

func TestChartVersionsResolveAsInHelm(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "/stable", "", "1.2.0", "1.10.0", "1.2.3", "2.0.0-rc.1", "v0.9.0", "1.2.1+build")
	client := fetching(t).Trusted()
	for wanted, version := range map[string]string{
		"": "1.10.0", "*": "1.10.0", "1.2": "1.2.3", "~1.2.0": "1.2.3", "1.2.0": "1.2.0", "0.9.0": "v0.9.0",
		">=1.0.0-0": "2.0.0-rc.1", "1.2.1+build": "1.2.1+build",
	} {
		wantChart(t, client, s.URL+"/stable/", wanted, version)
	}
	wantUnavailable(t, chartError(t, client, s.URL+"/stable", "3.x"), repo.VersionMissing, "no version of the chart matches (newest: 1.10.0)")
	_, err := client.Chart(t.Context(), s.URL+"/stable", "other", "1.2.0")
	wantUnavailable(t, err, repo.VersionMissing, "no chart of that name")
	s.wantRequests(t, 2+6) // the index, a fresh copy of it, and each version
}

func TestARangeIsResolvedOncePerRun(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	first := fetching(t)
	wantUnavailable(t, chartError(t, nextRun(t, first, false), s.URL, "1.x"), repo.NotDownloaded, s.URL+" web 1.x")
	s.wantRequests(t, 0)
	wantChart(t, first.Trusted(), s.URL, "1.x", "1.0.0")
	s.wantRequests(t, 2)

	s.publish(t, "", "", "1.0.0", "1.1.0")
	wantChart(t, first.Restricted(base(s.URL)), s.URL, "1.x", "1.0.0")
	wantChart(t, nextRun(t, first, false), s.URL, "1.x", "1.0.0")
	wantChart(t, nextRun(t, first, true), s.URL, "1.0.0", "1.0.0")
	s.wantRequests(t, 0)

	second := nextRun(t, first, true).cache
	wantChart(t, second.Trusted(), s.URL, "1.x", "1.1.0")
	wantChart(t, nextRun(t, first, false), s.URL, "1.x", "1.1.0")

	// With --fetch, a failure is never hidden by an old resolution.
	s.handle(http.NotFound)
	wantUnavailable(t, chartError(t, nextRun(t, first, true), s.URL, "1.x"), repo.DownloadFailed, "404")
}

func TestBadChartsAreRefused(t *testing.T) {
	isolate(t)
	const index = "apiVersion: v1\nentries: {web: [{version: 1.0.0, urls: [%s]}]}"
	bomb := string(archive(t, map[string]string{"web/zeros": strings.Repeat("0", 1<<20)}))
	for message, files := range map[string]map[string]string{
		"is not the index":                 {"/index.yaml": "<html>Sign in</html>"},
		"index.yaml is larger than":        {"/index.yaml": strings.Repeat("#", 9<<10)},
		"web-1.0.0.tgz is larger than":     {"/web-1.0.0.tgz": strings.Repeat("#", 9<<10)},
		"unpacked chart is larger than":    {"/index.yaml": fmt.Sprintf(index, "x"), "/x": bomb},
		"other than a chart archive":       {"/index.yaml": fmt.Sprintf(index, "x"), "/x": ""},
		"that is not https, http or oci":   {"/index.yaml": fmt.Sprintf(index, `"file:///web.tgz"`)},
		"the index has no URL for the cha": {"/index.yaml": fmt.Sprintf(index, "")},
	} {
		s := newServer(t)
		s.publish(t, "", "", "1.0.0")
		for name, content := range files {
			s.put(name, []byte(content))
		}
		cache := fetching(t)
		cache.bounds.index, cache.bounds.chart = 8<<10, 8<<10
		wantUnavailable(t, chartError(t, cache.Trusted(), s.URL, "1.0.0"), repo.DownloadFailed, message)
		wantUnavailable(t, chartError(t, nextRun(t, cache, false), s.URL, "1.0.0"), repo.NotDownloaded, s.URL)
	}
}

func TestAnArchiveLabelledAsGzipEncodedStaysPacked(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	s.handle(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		s.serveFile(w, r)
	})
	wantChart(t, fetching(t).Trusted(), s.URL, "1.0.0", "1.0.0")
}

func TestADamagedCacheIsNoticedAndRepaired(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	cache := fetching(t)
	wantChart(t, cache.Trusted(), s.URL, "1.0.0", "1.0.0")
	for _, folder := range []string{"blobs", "records"} {
		writeFile(t, cacheFiles(t, cache, folder)[0], "damaged")
		wantUnavailable(t, chartError(t, nextRun(t, cache, false), s.URL, "1.0.0"), repo.DownloadFailed, "damaged")
		wantChart(t, nextRun(t, cache, true), s.URL, "1.0.0", "1.0.0")
		wantChart(t, nextRun(t, cache, false), s.URL, "1.0.0", "1.0.0")
	}
}

func TestHelmCredentialsStayOnTheirHost(t *testing.T) {
	home := isolate(t)
	private, storage := newServer(t), newServer(t)
	private.requireCredentials()
	private.publish(t, "/own", "", "1.0.0")
	private.publish(t, "/elsewhere", storage.URL+"/", "1.0.0")
	storage.publish(t, "", "", "1.0.0")
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), private.URL+"/own", "1.0.0"), repo.DownloadFailed, "401")

	addHelmRepository(t, home, private.URL+"/own", "")
	wantChart(t, fetching(t).Trusted(), private.URL+"/own", "1.0.0", "1.0.0")
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), private.URL+"/owner", "1.0.0"), repo.DownloadFailed, "401")

	addHelmRepository(t, home, private.URL, "pass_credentials_all: true")
	wantChart(t, fetching(t).Trusted(), private.URL+"/elsewhere", "1.0.0", "1.0.0")
	storage.wantOnlyAnonymousRequests(t)

	private.handle(redirectTo(storage.URL))
	wantChart(t, fetching(t).Trusted(), private.URL, "1.0.0", "1.0.0")
	storage.wantOnlyAnonymousRequests(t)
}

func TestCredentialsInAURLAreNeverRepeated(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.requireCredentials()
	s.publish(t, "", "", "1.0.0")
	url := fmt.Sprintf("http://%s:%s@%s?token=%[2]s", user, password, s.host())
	var terminal bytes.Buffer
	cache := newCache(t, Options{Dir: t.TempDir(), Fetch: true, Progress: progress.New(&terminal)})
	wantChart(t, cache.Trusted(), url, "1.0.0", "1.0.0")
	s.handle(http.NotFound)
	wantUnavailable(t, chartError(t, nextRun(t, cache, true), url, "2.0.0"), repo.DownloadFailed, "404")
	wantUnavailable(t, chartError(t, cache.Trusted(), "http://a:"+password+"/x@"+s.host(), "1"), repo.DownloadFailed, "valid")

	shown := terminal.String()
	if !strings.Contains(shown, `Downloading "`+s.URL) || !strings.HasSuffix(shown, progress.EraseLine) {
		t.Errorf("the terminal shows %q", shown)
	}
	for _, name := range cacheFiles(t, cache, "*") {
		data, err := os.ReadFile(name)
		must(t, err)
		shown += name + string(data)
	}
	equal(t, "the password is shown or stored", strings.Contains(shown, password), false)
}

func TestHelmCertificateSettings(t *testing.T) {
	home := isolate(t)
	s := unstartedServer(t)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	s.StartTLS()
	s.publish(t, "", "", "1.0.0")
	s.handle(func(w http.ResponseWriter, r *http.Request) {
		if len(r.TLS.PeerCertificates) == 0 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		s.serveFile(w, r)
	})
	key, err := x509.MarshalPKCS8PrivateKey(s.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile, keyFile := filepath.Join(home, "cert.pem"), filepath.Join(home, "key.pem")
	writeFile(t, certFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	writeFile(t, keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	wantUnavailable(t, chartError(t, fetching(t).Trusted(), s.URL, "1.0.0"), repo.DownloadFailed, "certificate")
	addHelmRepository(t, home, s.URL, "insecure_skip_tls_verify: true")
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), s.URL, "1.0.0"), repo.DownloadFailed, "403")
	addHelmRepository(t, home, s.URL, fmt.Sprintf("caFile: %q, certFile: %[1]q, keyFile: %q", certFile, keyFile))
	wantChart(t, fetching(t).Trusted(), s.URL, "1.0.0", "1.0.0")
	head := fetching(t).Restricted(base(s.URL + "/other"))
	wantUnavailable(t, chartError(t, head, s.URL, "1.0.0"), repo.DownloadFailed, "403")

	plain := newServer(t)
	s.handle(redirectTo(plain.URL))
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), s.URL, "1.0.0"), repo.DownloadFailed, "from HTTPS")
	plain.wantRequests(t, 0)
}

func TestARepeatedDigestDoesNotGiveAnotherVersion(t *testing.T) {
	isolate(t)
	s, cache := newServer(t), fetching(t)
	s.publish(t, "", "", "1.0.0", "2.0.0")
	s.put("/index.yaml", fmt.Appendf(nil, `apiVersion: v1
entries:
  web:
  - {version: 1.0.0, digest: %[1]q, urls: [web-1.0.0.tgz]}
  - {version: 2.0.0, digest: %[1]q, urls: [web-2.0.0.tgz]}
`, digestOf(chartArchive(t, "1.0.0"))))
	wantChart(t, cache.Trusted(), s.URL, "1.0.0", "1.0.0")
	wantChart(t, cache.Trusted(), s.URL, "2.0.0", "2.0.0")
}
