package download

import (
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

func TestTheHeadContactsOnlyAllowedHosts(t *testing.T) {
	isolate(t)
	used, other := newServer(t), newServer(t)
	other.publish(t, "", "", "1.0.0")
	cache := fetching(t)
	calls := 0
	head := cache.Restricted(func() []string {
		calls++
		return []string{used.URL}
	})
	_, fileErr := head.File(t.Context(), other.URL+"/index.yaml")
	_, gitErr := head.Git(t.Context(), other.URL+"/app.git", "main")
	_, artifactErr := head.Artifact(t.Context(), "oci://"+other.host()+"/app", "v1")
	chartErr, ociErr := chartError(t, head, other.URL, "1.0.0"), chartError(t, head, other.host()+"/charts", "1.0.0")
	for _, err := range []error{fileErr, gitErr, artifactErr, chartErr, ociErr} {
		wantUnavailable(t, err, repo.HostNotAllowed, other.host())
	}
	other.wantRequests(t, 0)
	equal(t, "calls for the base's URLs", calls, 1)

	wantChart(t, cache.Trusted(), other.URL, "1.0.0", "1.0.0")
	wantChart(t, fetching(t, other.host()).Restricted(base()), other.URL, "1.0.0", "1.0.0")
	withoutPort := fetching(t, "127.0.0.1").Restricted(base())
	wantUnavailable(t, chartError(t, withoutPort, other.URL, "1.0.0"), repo.HostNotAllowed, other.host())

	cached := nextRun(t, cache, true).cache.Restricted(func() []string {
		t.Error("the base's URLs are not needed for a cached chart")
		return nil
	})
	wantChart(t, cached, other.URL, "1.0.0", "1.0.0")
}

func TestFindingTheBasesURLsMayDownloadTheSameChart(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	cache := fetching(t)
	head := cache.Restricted(func() []string {
		wantChart(t, cache.Trusted(), s.URL, "1.x", "1.0.0")
		return []string{s.URL}
	})
	wantChart(t, head, s.URL, "1.x", "1.0.0")
	s.wantRequests(t, 2)
}

func TestTheHeadSendsCredentialsOnlyForTheBasesRepositories(t *testing.T) {
	home := isolate(t)
	s := newServer(t)
	s.requireCredentials()
	s.publish(t, "/used", "", "1.0.0")
	s.publish(t, "/new", "", "2.0.0")
	addHelmRepository(t, home, s.URL, "")
	cache := fetching(t)
	head := cache.Restricted(base(s.URL + "/used/"))

	for _, path := range []string{"/new", "/used/../new", "/used/%2e%2e/new"} {
		wantUnavailable(t, chartError(t, head, s.URL+path, "2.0.0"), repo.DownloadFailed, "no credentials were sent")
	}
	s.wantOnlyAnonymousRequests(t)
	wantChart(t, head, s.URL+"/used", "1.0.0", "1.0.0")
	wantChart(t, cache.Trusted(), s.URL+"/new", "2.0.0", "2.0.0")
	wantChart(t, fetching(t, s.host()).Restricted(base()), s.URL+"/new", "2.0.0", "2.0.0")
}

func TestOnlyTheBasesRepositoriesLeadToOtherHosts(t *testing.T) {
	isolate(t)
	pointing, redirecting, storage := newServer(t), newServer(t), newServer(t)
	storage.publish(t, "", "", "1.0.0")
	pointing.publish(t, "", storage.URL+"/", "1.0.0")
	redirecting.handle(redirectTo(storage.URL))
	for _, url := range []string{pointing.URL, redirecting.URL} {
		head := fetching(t).Restricted(base(url + "/used"))
		wantUnavailable(t, chartError(t, head, url, "1.0.0"), repo.HostNotAllowed, storage.URL)
		storage.wantRequests(t, 0)
		wantChart(t, fetching(t, storage.host()).Restricted(base(url+"/used")), url, "1.0.0", "1.0.0")
		wantChart(t, fetching(t).Restricted(base(url)), url, "1.0.0", "1.0.0")
		storage.wantOnlyAnonymousRequests(t)
	}
}

// These only compare URLs. Nothing is downloaded.
func TestWhichURLsAreTheSameRepositoryOrHost(t *testing.T) {
	const trusted, anonymous, refused = "trusted", "anonymous", "refused"
	head := New(Options{AllowHosts: []string{"Allowed.test", "ports.test:8443"}}).Restricted(base(
		"https://git.test/team/app.git", "git@ssh.test:team/app", "registry.test/charts", "not a URL"))
	for url, want := range map[string]string{
		"https://GIT.test:443/team/app/":    trusted,
		"https://git.test/team/app-private": anonymous,
		"http://git.test:443/team/app":      anonymous,
		"http://git.test/team/app":          refused,
		"https://git.test@other.test/":      refused,
		"https://sub.git.test/team/app":     refused,
		"git@git.test:team/app":             refused,
		"ssh://git@ssh.test/team/app.git":   trusted,
		"root@ssh.test:team/app":            anonymous,
		"oci://registry.test/charts":        trusted,
		"registry.test:5000/charts":         refused,
		"https://allowed.test/any":          trusted,
		"git@allowed.test:any":              trusted,
		"https://allowed.test:8443/any":     refused,
		"https://ports.test:8443/any":       trusted,
		"https://ports.test/any":            refused,
	} {
		parsed, err := parseAddress(url)
		must(t, err)
		got := anonymous
		if granted, err := head.access(t.Context(), parsed); err != nil {
			got = refused
		} else if granted.trusted {
			got = trusted
		}
		equal(t, url, got, want)
	}
	for _, url := range []string{
		"", "ext::sh -c id", "fd::3", "--upload-pack=id", "-oProxyCommand=id:x", "ssh://-oProxyCommand=id/x", "../app",
		"-u@a.test:x", "git@a.test:-x", `https://a.test\@b.test/`, "ssh://b.test%2f@a.test/x", "git@a.test:x@[b.test]:y",
		"git://a.test/x", "https://a.test/\nx", "file://a.test/x", "https:///x",
	} {
		_, err := parseAddress(url)
		equal(t, url, err, errInvalidURL)
	}
	for host, want := range map[string]bool{"localhost": true, "::1": true, "localhost.test": false, "192.0.2.1": false} {
		equal(t, "plain HTTP for "+host, isLoopback(host), want)
	}
}
