package kustomize

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/testutil"
)

// fakeRemote has repositories by "URL REVISION", files by URL, and charts by "URL NAME VERSION".
type fakeRemote struct {
	repositories map[string]files
	downloads    map[string]string
	asked        []string
}

func (r *fakeRemote) Open(_ context.Context, url, revision string) (repo.Repository, error) {
	r.asked = append(r.asked, url+" "+revision)
	if found := r.repositories[url+" "+revision]; found != nil {
		return repo.FromFS(found.fs()), nil
	}
	return repo.Repository{}, &repo.Unavailable{What: url}
}

func (r *fakeRemote) File(_ context.Context, url string) ([]byte, error) {
	r.asked = append(r.asked, url)
	if data, found := r.downloads[url]; found {
		return []byte(data), nil
	}
	return nil, &repo.Unavailable{What: url}
}

func (r *fakeRemote) Chart(ctx context.Context, url, name, version string) (*download.Chart, error) {
	archive, err := r.File(ctx, url+" "+name+" "+version)
	return &download.Chart{Archive: archive}, err
}

func TestTheFormsOfARemoteBase(t *testing.T) {
	for reference, want := range map[string]string{
		"https://git.example.test/org/repo//a/b?ref=v1&timeout=90": "https://git.example.test/org/repo v1 a/b",
		"https://git.example.test/org/repo/a/b?version=v1":         "https://git.example.test/org/repo v1 a/b",
		"https://git.example.test:8443/a/b/c.git/d?ref=x/y":        "https://git.example.test:8443/a/b/c.git x/y d",
		"https://git.example.test/org/project/_git/repo/a":         "https://git.example.test/org/project/_git/repo  a",
		"git::https://git.example.test/org/repo":                   "https://git.example.test/org/repo  .",
		"ssh://git@git.example.test:2222/org/repo.git//a":          "ssh://git@git.example.test:2222/org/repo.git  a",
		"git@git.example.test:org/repo/a?ref=main":                 "git@git.example.test:org/repo main a",
		"github.com/org/repo/a?ref=v1":                             "https://github.com/org/repo v1 a",
		"GitHub.com:org/repo":                                      "https://github.com/org/repo  .",
		"ssh://git@github.com/org/repo/a":                          "git@github.com:org/repo  a",
		"file:///srv/git/repo//a":                                  "file:///srv/git/repo  a",

		"../base": "", "example.test/org/repo": "", "https://example.test/one": "", "ftp://example.test/org/repo": "",
	} {
		got := ""
		if base, isRemote := parseRemoteBase(reference); isRemote {
			got = base.url + " " + base.revision + " " + base.dir
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", reference, got, want)
		}
	}
}

const withRemotes = `
resources:
- https://git.example.test/org/one//app?ref=v1
- https://files.example.test/org/repo/file.yaml
- https://files.example.test/install/latest
- local.yaml
patches: [{path: "https://files.example.test/patch"}]`

func TestRemoteBasesAndFilesComeFromRemote(t *testing.T) {
	remote := &fakeRemote{
		repositories: map[string]files{
			"https://git.example.test/org/one v1": {
				"app/kustomization.yaml":  "{resources: [../base], components: ['git@git.example.test:org/two']}",
				"base/kustomization.yaml": "resources: [a.yaml]",
				"base/a.yaml":             configMap("a"),
			},
			"git@git.example.test:org/two ": {"kustomization.yaml": "{kind: Component, namePrefix: two-}"},
		},
		downloads: map[string]string{
			"https://files.example.test/org/repo/file.yaml": configMap("file"),
			"https://files.example.test/install/latest":     configMap("latest"),
			"https://files.example.test/patch":              configMap("local") + "data: {patched: ok}",
		},
	}
	repository := files{"app/kustomization.yaml": withRemotes, "app/local.yaml": configMap("local")}
	mustRun(t, testutil.Workers(t), Input{FS: repository.fs(), Remote: remote}, `"two-a"`, `"file"`, `"latest"`, `"patched"`)
}

func TestEverythingIsAskedForAfterSomethingIsUnavailable(t *testing.T) {
	remote := &fakeRemote{}
	fsys := record(files{"app/kustomization.yaml": withRemotes, "app/local.yaml": ""})
	_, _, err := Prepare(t.Context(), Input{FS: fsys, Path: "app", Remote: remote})
	if _, isUnavailable := errors.AsType[*repo.Unavailable](err); !isUnavailable || !fsys.opened["app/local.yaml"] {
		t.Errorf("got %v after reading %v", err, fsys.opened)
	}
	want := []string{
		"https://git.example.test/org/one v1",
		"https://files.example.test/org/repo/file.yaml",
		"https://files.example.test/install/latest ", // it could be a repository or a file
		"https://files.example.test/install/latest",
		"https://files.example.test/patch",
	}
	if !slices.Equal(remote.asked, want) {
		t.Errorf("asked for %q", remote.asked)
	}
}

func TestARemoteBaseStaysInItsFolderAndRepository(t *testing.T) {
	const url = "https://git.example.test/org/one"
	for entry, want := range map[string]string{
		"../a.yaml":         "is not in or below app",
		"../../../repo/app": "leads outside the repository",
		url + "//app":       "includes itself",
	} {
		remote := &fakeRemote{repositories: map[string]files{
			url + " ": {"app/kustomization.yaml": "resources: ['" + entry + "']", "a.yaml": configMap("a")},
		}}
		repository := files{"app/kustomization.yaml": "resources:\n- " + url + "//app"}
		_, _, err := Prepare(t.Context(), Input{FS: repository.fs(), Path: "app", BuildOptions: unrestricted, Remote: remote})
		failure, isFailure := errors.AsType[*engine.Failure](err)
		if !isFailure || !strings.Contains(failure.Message, want) || failure.File != "app/kustomization.yaml" || failure.Line != 2 {
			t.Errorf("%s: got %#v", entry, err)
		}
	}
}

func TestAWorkerOpensNoConnectionForAReferenceThatWasMissed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("the worker asked for %s", request.URL)
	}))
	defer server.Close()
	pool := testutil.Workers(t)
	for _, field := range []string{"resources", "components"} {
		text := field + ": ['" + server.URL + "/org/repo.git']"
		request := Request{Path: "/repo", Files: map[string][]byte{"/repo/kustomization.yaml": []byte(text)}}
		output, err := Task.Run(t.Context(), pool, request)
		if err != nil || output.Failure == nil || !strings.Contains(output.Failure.Message, "no 'git' program") {
			t.Errorf("%s: got %+v, %v", field, output.Failure, err)
		}
	}
}
