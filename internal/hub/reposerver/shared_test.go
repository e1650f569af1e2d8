package reposerver

import (
	"fmt"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// commitEach returns a repository with one branch for each revision, named by its index.
func commitEach(t *testing.T, revisions []files) gitfs.Checkout {
	t.Helper()
	var stream strings.Builder
	for i, revision := range revisions {
		fmt.Fprintf(&stream, "commit refs/heads/%d\ncommitter Test <test@example.test> 0 +0000\ndata 0\n", i)
		for name, content := range revision {
			mode := "100644"
			if target, isSymlink := strings.CutPrefix(content, "-> "); isSymlink {
				mode, content = "120000", target
			}
			fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode, name, len(content), content)
		}
	}
	git := exec.Command("sh", "-c", "git init -q && git fast-import --quiet")
	git.Dir, git.Env, git.Stdin = t.TempDir(), gitfs.Environment(), strings.NewReader(stream.String())
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return gitfs.Checkout(git.Dir)
}

func serverAt(t *testing.T, checkout gitfs.Checkout, revision int, shared *Shared) *Server {
	t.Helper()
	tree, err := checkout.Open(t.Context(), fmt.Sprint("refs/heads/", revision))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tree.Close() })
	return newServer(t, nil, withVersion(4), func(c *Config) { c.Repositories, c.Shared = clone{tree, "0123456789abcdef"}, shared })
}

// A result that is taken from another revision by mistake would hide a change.
func TestSharingNeverChangesAJob(t *testing.T) {
	base := example()
	base["parts/kustomization.yaml"] = "resources: [../overlay]\n"
	base["optional/kustomization.yaml"] = "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component}\n"
	sources := []string{
		`{path: plain}`, `{path: plain, directory: {recurse: true}}`, `{path: umbrella}`, `{path: plain, plugin: {name: other}}`,
		`{path: chart, helm: {valueFiles: [../env/1.yaml, ../env/new.yaml], ignoreMissingValueFiles: true}}`,
		`{path: chart, helm: {valueFiles: ['../env/*.yaml']}}`, `{path: program, directory: {jsonnet: {libs: [vendor]}}}`,
		`{path: parts, kustomize: {components: [../optional, ../new], ignoreMissingComponents: true}}`,
	}
	revisions, titles := []files{base}, []string{"no change"}
	change := func(title, removed string, added files) {
		head := maps.Clone(base)
		delete(head, removed)
		maps.Copy(head, added)
		revisions, titles = append(revisions, head), append(titles, title)
	}
	for _, name := range slices.Sorted(maps.Keys(base)) {
		change("edit "+name, "", files{name: base[name] + "\n"})
		change("delete "+name, name, nil)
		change("link "+name, "", files{name: "-> " + path.Base(name) + ".real", name + ".real": configMap("linked")})
		change("a folder for "+name, name, files{name + "/inner.yaml": configMap("inner")})
	}
	for _, name := range []string{"env/new.yaml", "new/kustomization.yaml", "overlay/Kustomization", "plain/nested/e.yaml", "chart/crds/a.yaml", "lib/second.libsonnet"} {
		change("add "+name, "", files{name: "{}\n"})
	}

	checkout, shared := commitEach(t, revisions), &Shared{}
	summary := func(server *Server, source string) string {
		job := prepare(t, server, application(t, source))
		return fmt.Sprintf("%x %v %v", job.Key, job.Files, job.Folders)
	}
	for i, title := range titles {
		t.Run(title, func(t *testing.T) {
			sharing, alone := serverAt(t, checkout, i, shared), serverAt(t, checkout, i, nil)
			for _, source := range sources {
				if got, want := summary(sharing, source), summary(alone, source); got != want {
					t.Errorf("%s is %s, want %s", source, got, want)
				}
			}
		})
	}
}

func TestAnUntouchedChartIsLoadedOnce(t *testing.T) {
	head, shared := example(), &Shared{}
	head["README.md"] = "Edited.\n"
	checkout, request := commitEach(t, []files{example(), head}), application(t, `{path: chart}`)
	before, after := prepare(t, serverAt(t, checkout, 0, shared), request), prepare(t, serverAt(t, checkout, 1, shared), request)
	if before.Releases[0].Chart != after.Releases[0].Chart {
		t.Error("each revision loaded the chart")
	}
}

func TestEqualObjectsHaveOneContentID(t *testing.T) {
	server := newServer(t, files{"a/one.yaml": configMap("x"), "b/two.yaml": configMap("x") + "---\n" + configMap("y")})
	a, b := render(t, server, application(t, `{path: a}`)).Resources, render(t, server, application(t, `{path: b}`)).Resources
	if a[0].ContentID() != b[0].ContentID() || b[0].ContentID() == b[1].ContentID() {
		t.Error("the identity does not follow the content")
	}
	if a[0].From.File != "a/one.yaml" || b[0].From.File != "b/two.yaml" {
		t.Errorf("they come from %s and %s", a[0].From, b[0].From)
	}
}
