package download

import (
	"net/http"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

const oldRelease, newRelease = "/team/web/releases/download/v1.0.0", "/team/web/releases/download/v1.1.0"

func TestANewVersionOfAFileFollowsTheBasesRedirect(t *testing.T) {
	isolate(t)
	releases, assets, other := newServer(t), newServer(t), newServer(t)
	const elsewhere, stranger = "/team/web/releases/download/v6.6.6", "/stranger/web/releases/download/v1.0.0"
	for _, release := range []string{oldRelease, newRelease, stranger} {
		assets.put(release+"/web.yaml", []byte(release))
	}
	releases.handle(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == elsewhere+"/web.yaml" {
			redirectTo(other.URL)(w, r)
			return
		}
		redirectTo(assets.URL)(w, r)
	})
	cache := fetching(t)
	head := cache.Restricted(func() []string {
		wantFile(t, cache.Trusted(), releases.URL+oldRelease+"/web.yaml", oldRelease)
		return []string{releases.URL + oldRelease + "/web.yaml"}
	})
	wantFile(t, head, releases.URL+newRelease+"/web.yaml", newRelease)

	assets.counts()
	for url, refused := range map[string]*server{
		releases.URL + elsewhere + "/web.yaml": other,
		releases.URL + stranger + "/web.yaml":  assets,
		assets.URL + newRelease + "/web.yaml":  assets,
	} {
		_, err := head.File(t.Context(), url)
		wantUnavailable(t, err, repo.HostNotAllowed, refused.URL)
		if refused == assets {
			assets.wantRequests(t, 0)
		}
		assets.counts()
	}
	other.wantRequests(t, 0)
}

func TestANewVersionOfAChartFollowsTheRedirectsOfACachedOne(t *testing.T) {
	home := isolate(t)
	releases, indexes, archives := newServer(t), newServer(t), newServer(t)
	releases.handle(redirectTo(indexes.URL))
	for release, version := range map[string]string{oldRelease: "1.0.0", newRelease: "1.1.0"} {
		indexes.publish(t, release, archives.URL+"/", version)
		archives.publish(t, "", "", version)
	}
	addHelmRepository(t, home, releases.URL+newRelease, "")
	earlier := fetching(t)
	wantChart(t, earlier.Trusted(), releases.URL+oldRelease, "1.0.0", "1.0.0")

	cache := nextRun(t, earlier, true).cache
	head := cache.Restricted(func() []string {
		releases.counts()
		wantChart(t, cache.Trusted(), releases.URL+oldRelease, "1.0.0", "1.0.0")
		releases.wantRequests(t, 0)
		return []string{releases.URL + oldRelease}
	})
	wantChart(t, head, releases.URL+newRelease, "1.1.0", "1.1.0")
	releases.wantOnlyAnonymousRequests(t)
}

// The index of a repository that the base uses may lead anywhere, but it is the pull request that picks a version in it.
func TestOnlyTheBasesOwnDownloadsPassOnTheirHosts(t *testing.T) {
	isolate(t)
	releases, storage := newServer(t), newServer(t)
	storage.publish(t, "", "", "1.0.0", "1.1.0")
	releases.publish(t, oldRelease, storage.URL+"/", "1.0.0")
	releases.publish(t, newRelease, storage.URL+"/", "1.1.0")

	head := fetching(t).Restricted(base(releases.URL + oldRelease))
	wantChart(t, head, releases.URL+oldRelease, "1.0.0", "1.0.0")
	wantUnavailable(t, chartError(t, head, releases.URL+newRelease, "1.1.0"), repo.HostNotAllowed, storage.URL)

	cache := fetching(t)
	wantChart(t, cache.Trusted(), releases.URL+oldRelease, "1.0.0", "1.0.0")
	head = cache.Restricted(base(releases.URL + "/other"))
	wantUnavailable(t, chartError(t, head, releases.URL+newRelease, "1.1.0"), repo.HostNotAllowed, storage.URL)
}

// These only compare URLs. Nothing is downloaded.
func TestWhichURLsDifferOnlyInTheirVersion(t *testing.T) {
	for _, test := range []struct {
		base, head string
		want       bool
	}{
		{"/v1.2.3/web.yaml", "/v1.10.0-rc.1/web.yaml", true},
		{"/1.2/web-1.2.yaml", "/v2/web-v2.0.0+build.yaml", true},
		{"/k8s-v1.2.3/web_1.2.3.tgz", "/k8s-v1.3.0/web_1.3.0.tgz", true},
		{"/controller%2Fv1.0.0/web.yaml", "/controller%2Fv1.1.0/web.yaml", true},
		{"/abc1234/web.yaml", "/fedcba9/web.yaml", true},
		{"/v1/", "/v2", true},
		{"/v1/web.yaml", "/v2/db.yaml", false},
		{"/team1/v1/web.yaml", "/team2/v1/web.yaml", false},
		{"/k8s-a/v1/web.yaml", "/k8s-b/v1/web.yaml", false},
		{"/web-1/web.yaml", "/web-/web.yaml", false},
		{"/v1/web.yaml", "/v2%2F..%2F..%2Fother/web.yaml", false},
		{"/v1/web.yaml", ":8443/v2/web.yaml", false},
	} {
		urls := parseAddresses([]string{"https://git.test" + test.base, "https://git.test" + test.head})
		equal(t, test.base+" and "+test.head, differsOnlyInVersion(urls[0], urls[1]), test.want)
	}
}

// A query can tell a server where to redirect, so only the base's own is trusted.
func TestAnotherQueryLeadsOnlyWhereTheBasesDoes(t *testing.T) {
	isolate(t)
	files, storage, other := newServer(t), newServer(t), newServer(t)
	storage.put("/web.yaml", []byte("web"))
	other.put("/web.yaml", []byte("other"))
	files.handle(func(w http.ResponseWriter, r *http.Request) {
		target := storage.URL
		if r.URL.Query().Has("mirror") {
			target = other.URL
		}
		redirectTo(target)(w, r)
	})
	cache := fetching(t)
	head := cache.Restricted(func() []string {
		wantFile(t, cache.Trusted(), files.URL+"/web.yaml?ref=v1&token=a", "web")
		return []string{files.URL + "/web.yaml?ref=v1"} // as Roster lists it, without the token
	})
	wantFile(t, head, files.URL+"/web.yaml?ref=v1&token=a", "web")
	wantFile(t, head, files.URL+"/web.yaml?ref=v2&token=a", "web")

	_, err := head.File(t.Context(), files.URL+"/web.yaml?mirror=other")
	wantUnavailable(t, err, repo.HostNotAllowed, other.URL)
	other.wantRequests(t, 0)
}
