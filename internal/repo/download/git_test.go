package download

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

// origin is the repository app.git behind `git http-backend`.
type origin struct {
	*server
	dir     string
	backend http.HandlerFunc
}

func newOrigin(t *testing.T) *origin {
	root := t.TempDir()
	program, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}
	o := &origin{server: newServer(t), dir: filepath.Join(root, "app.git"), backend: backend.ServeHTTP}
	must(t, os.Mkdir(o.dir, 0o700))
	o.git(t, "init", "--initial-branch=main")
	o.handle(o.backend)
	return o
}

func (o *origin) url() string { return o.URL + "/app.git" }

func (o *origin) git(t *testing.T, args ...string) string {
	t.Helper()
	identity := []string{"-C", o.dir, "-c", "user.name=Test", "-c", "user.email=test@example.test"}
	output, err := exec.Command("git", append(identity, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (o *origin) commit(t *testing.T, version string) (id string) {
	t.Helper()
	writeFile(t, filepath.Join(o.dir, "app", "version"), version)
	o.git(t, "add", "app")
	o.git(t, "commit", "--message=Change the version")
	return o.git(t, "rev-parse", "HEAD")
}

func wantVersion(t *testing.T, client *Client, url, revision, version string) repo.Repository {
	t.Helper()
	opened, err := client.Git(t.Context(), url, revision)
	must(t, err)
	equal(t, "the version at "+revision, readFile(t, opened, "app/version"), version)
	return opened
}

func gitError(t *testing.T, client *Client, url, revision string) error {
	_, err := client.Git(t.Context(), url, revision)
	return err
}

func TestGitRevisions(t *testing.T) {
	isolate(t)
	o := newOrigin(t)
	commits := map[string]string{"one": o.commit(t, "one"), "two": o.commit(t, "two")}
	o.git(t, "tag", "v1.0")
	commits["three"] = o.commit(t, "three")
	o.git(t, "tag", "--message=Release", "v1.0.5")
	o.git(t, "branch", "release/1")
	commits["four"] = o.commit(t, "four")
	revisions := map[string]string{
		"": "four", "HEAD": "four", "main": "four", "refs/heads/main": "four", "release/1": "three", "v1.0": "two",
		"v1.0.5": "three", "1.x": "three", commits["one"]: "one", commits["two"][:8]: "two",
	}
	check := func(client *Client) {
		for revision, version := range revisions {
			equal(t, "the commit of "+revision, wantVersion(t, client, o.url(), revision, version).Commit, commits[version])
		}
	}
	cache := fetching(t)
	check(cache.Trusted())
	for revision, message := range map[string]string{
		"gone": "no branch or tag", "2.x": "no branch or tag", "main~1": "no branch or tag", "--all": "dash",
		strings.Repeat("a", 40): "no such commit", "abcdef12": "no such commit",
	} {
		wantUnavailable(t, gitError(t, cache.Trusted(), o.url(), revision), repo.DownloadFailed, message)
	}

	o.commit(t, "five")
	o.counts()
	check(cache.Restricted(base(o.url())))
	check(nextRun(t, cache, false))
	wantVersion(t, nextRun(t, cache, true), o.url(), commits["four"], "four")
	wantUnavailable(t, gitError(t, nextRun(t, cache, false), o.url(), "other"), repo.NotDownloaded, o.url())
	o.wantRequests(t, 0)
	wantVersion(t, nextRun(t, cache, true), o.url(), "main", "five")

	damageBlobs(t, cache)
	wantUnavailable(t, gitError(t, nextRun(t, cache, false), o.url(), "main"), repo.DownloadFailed, "damaged")
	wantVersion(t, nextRun(t, cache, true), o.url(), commits["one"], "one")
}

func TestAnOldGitServerGivesAnEarlierCommit(t *testing.T) {
	isolate(t)
	o := newOrigin(t)
	first := o.commit(t, "one")
	o.commit(t, "two")
	o.handle(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Git-Protocol")
		o.backend(w, r)
	})
	wantVersion(t, fetching(t).Trusted(), o.url(), first, "one")
}

func TestGitLimits(t *testing.T) {
	isolate(t)
	o := newOrigin(t)
	compressible := o.commit(t, strings.Repeat("0", 1<<20))
	var noise strings.Builder
	for range 10_000 {
		noise.WriteString(rand.Text())
	}
	o.commit(t, noise.String())
	cache := fetching(t)
	cache.bounds.repository = 64 << 10
	wantUnavailable(t, gitError(t, cache.Trusted(), o.url(), "main"), repo.DownloadFailed, "the fetch is larger")
	wantUnavailable(t, gitError(t, cache.Trusted(), o.url(), compressible), repo.DownloadFailed, "unpacked content")
	cache = fetching(t)
	cache.bounds.refs = 10
	wantUnavailable(t, gitError(t, cache.Trusted(), o.url(), "main"), repo.DownloadFailed, "list of refs is larger")

	o.counts()
	o.handle(status(http.StatusServiceUnavailable))
	wantUnavailable(t, gitError(t, fetching(t).Trusted(), o.url(), "main"), repo.DownloadFailed, "503 (tried 3 times)")
	o.wantRequests(t, 3)
}

func TestGitCredentials(t *testing.T) {
	o := newOrigin(t)
	o.commit(t, "one")
	o.requireCredentials()
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	inURL := fmt.Sprintf("http://%s:%s@%s/", user, password, o.host())
	for name, configure := range map[string]func(t *testing.T, home string){
		"helper": func(t *testing.T, home string) {
			writeFile(t, home+"/.gitconfig", "[credential]\nhelper = store\n")
			writeFile(t, home+"/.git-credentials", inURL+"\n")
		},
		"header": func(t *testing.T, _ string) {
			t.Setenv("GIT_CONFIG_COUNT", "1")
			t.Setenv("GIT_CONFIG_KEY_0", "http."+o.URL+".extraHeader")
			t.Setenv("GIT_CONFIG_VALUE_0", header)
		},
		"insteadOf": func(t *testing.T, home string) {
			writeFile(t, home+"/.config/git/config", fmt.Sprintf("[url %q]\ninsteadOf = %s/\n", inURL, o.URL))
		},
		"netrc": func(t *testing.T, home string) {
			writeFile(t, home+"/.netrc", fmt.Sprintf("machine 127.0.0.1 login %s password %s\n", user, password))
		},
		"askpass": func(t *testing.T, home string) {
			writeFile(t, home+"/ask", fmt.Sprintf("#!/bin/sh\ncase $1 in User*) echo %s;; *) echo %s;; esac\n", user, password))
			t.Setenv("GIT_ASKPASS", home+"/ask")
		},
	} {
		t.Run(name, func(t *testing.T) {
			configure(t, isolate(t))
			o.counts()
			cache := fetching(t)
			err := gitError(t, cache.Restricted(base(o.URL+"/other.git")), o.url(), "main")
			wantUnavailable(t, err, repo.DownloadFailed, "requires credentials")
			o.wantOnlyAnonymousRequests(t)
			wantVersion(t, cache.Restricted(base(o.URL+"/app")), o.url(), "main", "one")
			wantUnavailable(t, gitError(t, cache.Trusted(), o.URL+"/gone.git", "main"), repo.DownloadFailed, "not found")
		})
	}
}

func TestGitRedirects(t *testing.T) {
	home := isolate(t)
	o, moved := newOrigin(t), newServer(t)
	o.commit(t, "one")
	moved.handle(redirectTo(o.URL))
	writeFile(t, home+"/.gitconfig", fmt.Sprintf("[http]\nextraHeader = X-Token: %s\n[http %q]\nfollowRedirects = true\n",
		password, moved.URL))
	head := fetching(t).Restricted(base(moved.URL + "/other.git"))
	wantUnavailable(t, gitError(t, head, moved.URL+"/app.git", "main"), repo.HostNotAllowed, o.url())
	o.wantRequests(t, 0)
	wantVersion(t, fetching(t).Trusted(), moved.URL+"/app.git", "main", "one")
	o.wantOnlyAnonymousRequests(t)

	o.handle(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Token") != password:
			w.WriteHeader(http.StatusForbidden)
		case strings.HasPrefix(r.URL.Path, "/renamed/"):
			http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), "renamed", "app.git", 1), http.StatusMovedPermanently)
		default:
			o.backend(w, r)
		}
	})
	wantVersion(t, fetching(t).Trusted(), o.URL+"/renamed", "main", "one")
}

func TestGitOverSSH(t *testing.T) {
	home := isolate(t)
	o := newOrigin(t)
	o.commit(t, "one")
	// In place of ssh, this runs the remote command here. It fails if it could prompt.
	writeFile(t, home+"/ssh", `#!/bin/sh
touch "$HOME/connected"
if (: </dev/tty) 2>/dev/null || [ -n "$SSH_ASKPASS" ]; then exit 1; fi
for last; do :; done
exec sh -c "$last"
`)
	t.Setenv("GIT_SSH_COMMAND", home+"/ssh")
	t.Setenv("SSH_ASKPASS", "false")
	scp, url := "git@127.0.0.1:"+o.dir, "ssh://git@"+o.host()+o.dir

	head := fetching(t).Restricted(base("git@127.0.0.1:other", url))
	wantUnavailable(t, gitError(t, head, scp, "main"), repo.DownloadFailed, "no credentials were sent")
	_, err := os.Stat(home + "/connected")
	equal(t, "ssh did not run", os.IsNotExist(err), true)
	wantVersion(t, head, url, "main", "one")
	wantVersion(t, fetching(t).Trusted(), scp, "main", "one")
}

func TestLocalRepositoriesNeedTheBase(t *testing.T) {
	home := isolate(t)
	o := newOrigin(t)
	o.commit(t, "one")
	writeFile(t, home+"/hooks/reference-transaction", "#!/bin/sh\nexit 1\n")
	writeFile(t, home+"/.gitconfig", "[core]\nhooksPath = "+home+"/hooks\n")
	cache := fetching(t, "localhost", "", ":")
	short := o.git(t, "rev-parse", "--short=8", "HEAD") // fetching it updates refs, which would run the hook
	for _, url := range []string{o.dir, "file://" + o.dir} {
		wantVersion(t, cache.Restricted(base(url)), url, short, "one")
		head := cache.Restricted(base("file://" + filepath.Dir(o.dir)))
		wantUnavailable(t, gitError(t, head, url, short), repo.DownloadFailed, "the base does not use")
	}
}

func TestSubmodules(t *testing.T) {
	isolate(t)
	parent, library := newOrigin(t), newOrigin(t)
	earlier := parent.commit(t, "earlier")
	pinned := library.commit(t, "pinned")
	library.commit(t, "later")
	addSubmodule := func(folder, url, id string) {
		parent.git(t, "config", "--file=.gitmodules", "submodule."+folder+".path", folder)
		parent.git(t, "config", "--file=.gitmodules", "submodule."+folder+".url", url)
		parent.git(t, "update-index", "--add", "--cacheinfo", "160000,"+id+","+folder)
		parent.git(t, "add", ".gitmodules")
	}
	addSubmodule("vendor/library", library.url(), pinned)
	addSubmodule("relative", "../app.git", earlier)
	parent.commit(t, "one")

	cache := fetching(t)
	refused := wantVersion(t, cache.Restricted(base(parent.url())), parent.url(), "main", "one")
	_, dirErr := fs.ReadDir(refused.FS, "vendor/library")
	_, statErr := fs.Stat(refused.FS, "vendor/library/app/version")
	_, listErr := refused.Files()
	for _, err := range []error{dirErr, statErr, listErr} {
		wantUnavailable(t, err, repo.HostNotAllowed, library.url())
	}
	library.wantRequests(t, 0)

	opened := wantVersion(t, cache.Trusted(), parent.url(), "main", "one")
	equal(t, "the submodule", readFile(t, opened, "vendor/library/app/version"), "pinned")
	equal(t, "the relative submodule", readFile(t, opened, "relative/app/version"), "earlier")
	files, err := opened.Files()
	must(t, err)
	equal(t, "files", strings.Join(files, " "), ".gitmodules app/version relative/app/version vendor/library/app/version")

	addSubmodule("local", library.dir, pinned)
	parent.commit(t, "two")
	_, err = fs.ReadDir(wantVersion(t, fetching(t).Trusted(), parent.url(), "main", "two").FS, "local")
	wantUnavailable(t, err, repo.DownloadFailed, "on this machine")
}
