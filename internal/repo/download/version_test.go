package download

import (
	"fmt"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

func TestTheVersionThatHelmPicksFromAnIndex(t *testing.T) {
	versions := []string{"latest", "1.0.0", "1.1", "1.1.5", "v1.2.0", "2.0.0-rc.1", "0.3.0+b", "0.3.0+a"}
	for wanted, want := range map[string]string{
		"": "v1.2.0", "1": "v1.2.0", "1.1": "1.1", "1.1.x": "1.1.5", "1.2.0": "v1.2.0", "v1.0.0": "1.0.0", "^2": "",
		"^2.0.0-0": "2.0.0-rc.1", "<1": "0.3.0+b", "0.3.0+a": "0.3.0+a", "<1 || 1.0.x": "1.0.0", "latest": "",
	} {
		equal(t, wanted, helmMatch(versions, wanted), want)
	}
}

func TestTheTagThatHelmPicksFromARegistry(t *testing.T) {
	isolate(t)
	r := newRegistry(t)
	for _, tag := range []string{"1.2.0", "1.2.5", "1.3", "v1.4.0", "20240101", "v2.0.0"} {
		r.pushChart(t, tag)
	}
	client := fetching(t).Trusted()
	for wanted, version := range map[string]string{
		"": "1.2.5", "1.x": "1.2.5", ">=1.0.0": "1.2.5", "1.3": "1.3", "v1.4.0": "v1.4.0",
		"2.x": "v2.0.0", // as in Argo CD; Helm finds none
	} {
		wantChart(t, client, r.charts(), wanted, version)
	}
	wantUnavailable(t, chartError(t, client, r.charts(), "1.2"), repo.DownloadFailed, "does not have it")
}

func TestChartsByDigest(t *testing.T) {
	isolate(t)
	r, s := newRegistry(t), newServer(t)
	digest := r.pushChart(t, "1.0.0")
	r.pushChart(t, "2.0.0")
	cache := fetching(t)
	for _, version := range []string{"", "1.0.0", "3.0.0"} {
		chart, err := cache.Trusted().Chart(t.Context(), "oci://"+r.charts(), "web@"+digest, version)
		must(t, err)
		equal(t, "the chart with the version "+version, chart.Digest, digestOf(chartArchive(t, "1.0.0")))
	}
	_, err := cache.Trusted().Chart(t.Context(), r.charts(), "web@"+digest, "2.0.0")
	wantUnavailable(t, err, repo.DownloadFailed, "the tag 2.0.0 has another digest")
	_, err = cache.Trusted().Chart(t.Context(), r.charts(), "web:1.0.0@"+digest, "")
	must(t, err)
	_, err = cache.Trusted().Chart(t.Context(), r.charts(), "web:1.0.0@"+digest, "3.0.0")
	wantUnavailable(t, err, repo.DownloadFailed, "is not its version")
	_, err = cache.Trusted().Chart(t.Context(), r.charts(), "web@2.0.0", "")
	wantUnavailable(t, err, repo.DownloadFailed, "not a sha256 digest")
	r.counts()
	_, err = nextRun(t, cache, true).Chart(t.Context(), r.charts(), "web@"+digest, "")
	must(t, err)
	r.wantRequests(t, 0)

	for _, suffix := range []string{"@" + digest, ":1.0.0@" + digest} {
		s.put("/index.yaml", fmt.Appendf(nil, `{apiVersion: v1, entries: {web: [{version: 1.0.0, urls: [%q]}]}}`, r.artifact()+suffix))
		wantChart(t, fetching(t).Trusted(), s.URL, "1.0.0", "1.0.0")
	}
}
