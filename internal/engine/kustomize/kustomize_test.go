package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(Task)
	os.Exit(m.Run())
}

const unrestricted = "--load-restrictor LoadRestrictionsNone"

// files are a repository. A content that starts with "-> " is the target of a symlink.
type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		file := &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			file = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
		fsys[name] = file
	}
	return fsys
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: web, image: "web:1"}, {name: proxy, image: "proxy:1"}]
`

// run builds the folder "app", and returns the objects as lines of JSON.
func run(t testing.TB, pool *worker.Pool, in Input) (string, error) {
	t.Helper()
	in.Path = "app"
	request, _, err := Prepare(t.Context(), in)
	if err != nil {
		return "", err
	}
	output, err := Task.Run(t.Context(), pool, request)
	if err != nil {
		t.Fatal(err)
	}
	if output.Failure != nil {
		return "", output.Failure
	}
	var lines []string
	for _, document := range output.Documents {
		lines = append(lines, string(document.JSON))
	}
	return strings.Join(lines, "\n"), nil
}

func mustRun(t testing.TB, pool *worker.Pool, in Input, wanted ...string) string {
	t.Helper()
	got, err := run(t, pool, in)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("the output lacks %s:\n%s", want, got)
		}
	}
	return got
}

// recorder notes the files that are opened.
type recorder struct {
	fs.ReadLinkFS
	opened map[string]bool
}

func record(f files) *recorder { return &recorder{f.fs().(fs.ReadLinkFS), map[string]bool{}} }

func (r *recorder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(r.ReadLinkFS, name) }

func (r *recorder) Open(name string) (fs.File, error) {
	r.opened[name] = true
	return r.ReadLinkFS.Open(name)
}

func TestExactlyTheNamedFilesAreRead(t *testing.T) {
	named := files{
		"app/kustomization.yaml": `
resources: [a.yaml]
bases: [../base]
components: [../component]
crds: [crd.json]
configurations: [config.yaml]
openapi: {path: schema.json}
patches: [{path: patch.yaml}]
patchesJson6902: [{path: json.yaml, target: {kind: ConfigMap, name: a}}]
patchesStrategicMerge: [merge.yaml, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"]
replacements: [{path: replacement.yaml}]
configMapGenerator: [{name: c, files: [c.txt, key=d.txt], envs: [c.env], env: old.env}]
secretGenerator: [{name: s, files: [s.txt], envs: [s.env]}]
generators: [plugins/generator.yaml]
transformers: [../transformers, "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: i}, path: inline.yaml}"]
validators: [plugins/validator.yaml]
`,
		"app/plugins/generator.yaml": "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: g}, files: [g.txt]}",
		"app/plugins/validator.yaml": "{apiVersion: builtin, kind: PatchStrategicMergeTransformer, metadata: {name: v}, paths: [v.yaml]}",
		"transformers/Kustomization": "resources: [all.yaml]",
		"transformers/all.yaml": `
{apiVersion: builtin, kind: ValueAddTransformer, metadata: {name: t}, targetFilePath: targets.yaml}
---
{apiVersion: builtin, kind: ReplacementTransformer, metadata: {name: r}, replacements: [{path: r.yaml}]}`,
		"base/kustomization.yml":       "resources: [b.yaml]",
		"component/kustomization.yaml": "{kind: Component, resources: [c.yaml]}",
		"base/b.yaml":                  "",
		"component/c.yaml":             "",
	}
	for name := range strings.FieldsSeq(`a.yaml crd.json config.yaml schema.json patch.yaml json.yaml merge.yaml replacement.yaml
		c.txt d.txt c.env old.env s.txt s.env g.txt v.yaml inline.yaml targets.yaml r.yaml`) {
		named["app/"+name] = ""
	}
	all := files{"app/README.md": "", "base/unused.yaml": "", "other/kustomization.yaml": "", "transformers/r.yaml": ""}
	maps.Copy(all, named)

	fsys := record(all)
	request, _, err := Prepare(t.Context(), Input{FS: fsys, Path: "app"})
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(maps.Keys(named))
	if got := slices.Sorted(maps.Keys(fsys.opened)); !slices.Equal(got, want) {
		t.Errorf("read %v, want %v", got, want)
	}
	alone, _, err := Prepare(t.Context(), Input{FS: named.fs(), Path: "app"})
	first, _ := json.Marshal(request)
	second, _ := json.Marshal(alone)
	if err != nil || string(first) != string(second) || len(request.Files) != len(want) {
		t.Errorf("the request depends on other files: %v\n%s\n%s", err, first, second)
	}
}

func TestAFailureNamesItsFileAndLine(t *testing.T) {
	pool := testutil.Workers(t)
	shared := files{
		"outside.yaml":            configMap("outside"),
		"app/link.yaml":           "-> ../outside.yaml",
		"app/escape.yaml":         "-> ../../etc/hosts",
		"app/a.yaml":              configMap("a"),
		"app/empty/README.md":     "",
		"loop/kustomization.yaml": "resources:\n- ../app",
		"bad/kustomization.yaml":  "resources: [bad.yaml]",
		"bad/bad.yaml":            configMap("b") + "data:\n  a: b: c\n",
		"dup/kustomization.yaml":  "resources: [a.yaml, ./a.yaml]",
		"dup/a.yaml":              configMap("a"),
		"two/kustomization.yaml":  "",
		"two/Kustomization":       "",
	}
	for _, test := range []struct{ kustomization, options, at, message string }{
		{"resources:\n# gone.yaml\n- gone.yaml", "", "app/kustomization.yaml:3", "app/gone.yaml does not exist"},
		{"resources:\n- a.yaml/b", "", "app/kustomization.yaml:2", "does not exist"},
		{"resources:\n- empty", "", "app/kustomization.yaml:2", "app/empty has no kustomization.yaml"},
		{"resources:\n- ../outside.yaml", "", "app/kustomization.yaml:2", "is not in or below app"},
		{"resources:\n- link.yaml", "", "app/kustomization.yaml:2", "is not in or below app"},
		{"resources:\n- escape.yaml", unrestricted, "app/kustomization.yaml:2", "leads outside the repository"},
		{"resources:\n- ../../x", unrestricted, "app/kustomization.yaml:2", "leads outside the repository"},
		{"resources:\n- ../loop", "", "loop/kustomization.yaml:2", "app includes itself"},
		{"resources:\n- ../two", "", "two/Kustomization:0", "has both"},
		{"components:\n- a.yaml", "", "app/kustomization.yaml:2", "must be a folder"},
		{"namespace: a\nresource: []", "", "app/kustomization.yaml:2", `unknown field "resource"`},
		{"namespace: a\nresources: x: y", "", "app/kustomization.yaml:2", "mapping values are not allowed"},
		{"resources: [../bad]", "", "bad/bad.yaml:6", "mapping values are not allowed"},
		{"resources: [../dup]", "", "dup/kustomization.yaml:0", "already registered id"},
		{"helmCharts:\n- name: web", "", "app/kustomization.yaml:2", "needs --enable-helm"},
		{"generators: ['{apiVersion: example.test/v1, kind: Run, metadata: {name: x}}']", "", "app/kustomization.yaml:0", "plugins disabled"},
		{"resources: [a.yaml]", "--load-restrictor none", ":0", `cannot be "none"`},
	} {
		repository := maps.Clone(shared)
		repository["app/kustomization.yaml"] = test.kustomization
		_, err := run(t, pool, Input{FS: repository.fs(), BuildOptions: test.options})
		failure, isFailure := errors.AsType[*engine.Failure](err)
		if !isFailure {
			t.Errorf("%q: got %v", test.kustomization, err)
			continue
		}
		at := fmt.Sprintf("%s:%d", failure.File, failure.Line)
		if at != test.at || !strings.Contains(failure.Message, test.message) || failure.TooLong {
			t.Errorf("%q: got %+v", test.kustomization, *failure)
		}
	}
}

func TestAFailureRepeatsNoSecret(t *testing.T) {
	pool := testutil.Workers(t)
	for _, repository := range []files{
		{"app/kustomization.yaml": "secretGenerator: [{name: s, literals: [a=hunter2, b]}]"},
		{"app/kustomization.yaml": "resources: [s.yaml]", "app/s.yaml": "{kind: Secret, stringData: {a: *hunter2}}"},
		{
			"app/kustomization.yaml": "resources: [s.yaml]\nreplacements: [{targets: [{select: {kind: Secret}}],\n" +
				"  source: {kind: Secret, fieldPath: stringData.a, options: {delimiter: /, index: 5}}}]",
			"app/s.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}",
		},
		{"app/kustomization.yaml": "secretGenerator: [{name: s, literals: [a=hunter2, a=hunter2]}]"},
		{"app/kustomization.yaml": "secretGenerator: [{name: s, envs: [e]}]", "app/e": "a=hunter2\xff"},
		{"app/kustomization.yaml": "patches: [{patch: 'stringData: {a: hunter2}'}]"},
		{"app/kustomization.yaml": "patches: [{patch: '[{op: add, path: /a, value: hunter2}]'}]"},
		{"app/kustomization.yaml": "patches: [{patch: 'a: hunter2', path: p}]", "app/p": ""},
		{"app/kustomization.yaml": "patchesStrategicMerge: ['{stringData: {a: hunter2}}']"},
		{"app/kustomization.yaml": "patchesStrategicMerge: ['stringData: {a: hunter2}']"},
		{"app/kustomization.yaml": "transformers: ['{stringData: {a: hunter2}}']"},
		{"app/kustomization.yaml": "patchesJson6902: [{patch: 'a: hunter2', target: {name: a}}]"},
		{"app/kustomization.yaml": "resources: [s.yaml]", "app/s.yaml": "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}"},
		{"app/kustomization.yaml": "resources: [s.yaml]", "app/s.yaml": "{metadata: {name: s}, stringData: {a: hunter2}}"},
	} {
		_, err := run(t, pool, Input{FS: repository.fs()})
		if err == nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "104 117") {
			t.Errorf("%v: got %v", repository, err)
		}
	}
}

func TestSymlinksWithinTheRepositoryAreFollowed(t *testing.T) {
	repository := files{
		"app/kustomization.yaml":       "-> ../shared/app.yaml",
		"shared/app.yaml":              "resources: [linked, b.yaml]",
		"app/linked":                   "-> ../deep/base",
		"app/b.yaml":                   "-> ../shared/b.yaml",
		"shared/b.yaml":                configMap("b"),
		"deep/base/kustomization.yaml": "resources: [../a.yaml]",
		"deep/a.yaml":                  configMap("a"),
	}
	in := Input{FS: repository.fs(), BuildOptions: unrestricted, Edits: argocd.Kustomize{NamePrefix: "x-"}}
	mustRun(t, testutil.Workers(t), in, `"x-a"`, `"x-b"`)
}

func TestEditsChangeTheKustomizationItself(t *testing.T) {
	repository := files{
		"app/kustomization.yaml": `
resources: [web.yaml]
namePrefix: old-
images: [{name: web, newName: mirror/web, newTag: "2"}, {name: proxy, newName: mirror/proxy}]
commonAnnotations: {team: old}`,
		"app/web.yaml":                    deployment,
		"parts/a/kustomization.yaml":      "{kind: Component, nameSuffix: -a}",
		"parts/.draft/kustomization.yaml": "{kind: Component, nameSuffix: -draft}",
	}
	edits := argocd.Kustomize{
		NamePrefix:        "new-",
		Images:            []string{"web=*:3", "proxy:4"},
		Replicas:          []argocd.KustomizeReplica{{Name: "web", Count: "5"}},
		CommonAnnotations: map[string]string{"team": `"new"`},
		Components:        []string{"../parts/*"},
	}
	pool := testutil.Workers(t)
	if _, err := run(t, pool, Input{FS: repository.fs(), Edits: edits}); !strings.Contains(fmt.Sprint(err), "forceCommonAnnotations") {
		t.Errorf("got %v", err)
	}
	edits.ForceCommonAnnotations = true
	mustRun(t, pool, Input{FS: repository.fs(), Edits: edits},
		`"new-web-a"`, `"mirror/web:3"`, `"proxy:4"`, `"replicas":5`, `"team":"new"`)
}

func TestAnotherOptionIsUnsupportedAndTheFilesAreStillRead(t *testing.T) {
	for _, in := range []Input{
		{BuildOptions: "--output elsewhere"},
		{Edits: argocd.Kustomize{Version: "v4.5.7"}},
	} {
		fsys := record(files{
			"app/kustomization.yaml": "{resources: [gone.yaml], generators: [sops.yaml]}",
			"app/sops.yaml":          "{apiVersion: example.test/v1, kind: Decrypt, metadata: {name: s}, files: [s.enc]}",
			"app/s.enc":              "",
		})
		in.FS, in.Path = fsys, "app"
		_, _, err := Prepare(t.Context(), in)
		if _, isUnsupported := errors.AsType[*engine.Unsupported](err); !isUnsupported || !fsys.opened["app/s.enc"] {
			t.Errorf("got %v after reading %v", err, fsys.opened)
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	nested := files{"app/kustomization.yaml": "resources: [../0]"}
	for i := range 200 {
		nested[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../%d, ../%[1]d/.]", i+1)
	}
	aliases := "namespace: &a " + strings.Repeat("x", 1<<20) + "\nresources: [" + strings.Repeat("*a,", 100) + "]"
	for name, repository := range map[string]files{"nested": nested, "aliases": {"app/kustomization.yaml": aliases}} {
		_, _, err := Prepare(t.Context(), Input{FS: repository.fs(), Path: "app"})
		if failure, isFailure := errors.AsType[*engine.Failure](err); !isFailure || !failure.TooLong {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestAPathThatIsPatchedIntoAPluginConfigIsUnknown(t *testing.T) {
	repository := files{
		"app/kustomization.yaml": "generators: [../generators]",
		"app/real.txt":           "",
		"generators/kustomization.yaml": `
resources: [g.yaml]
patches: [{target: {name: g}, patch: "- {op: replace, path: /files/0, value: real.txt}"}]`,
		"generators/g.yaml": "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: g}, files: [other.txt]}",
	}
	_, err := run(t, testutil.Workers(t), Input{FS: repository.fs()})
	if failure, isFailure := errors.AsType[*engine.Failure](err); !isFailure || !failure.TooLong {
		t.Errorf("got %v", err)
	}
}

func TestOneRendersSchemaDoesNotReachTheNext(t *testing.T) {
	const widget = "{apiVersion: example.test/v1, kind: Widget, metadata: {name: w}, parts: [{id: %s}]}"
	withSchema := func(line string) Input {
		return Input{FS: files{
			"app/kustomization.yaml": "resources: [w.yaml]\npatches: [{path: p.yaml}]\n" + line,
			"app/w.yaml":             fmt.Sprintf(widget, "a"),
			"app/p.yaml":             fmt.Sprintf(widget, "b"),
			"app/schema.json": `{"definitions": {"Widget": {
				"x-kubernetes-group-version-kind": [{"group": "example.test", "version": "v1", "kind": "Widget"}],
				"properties": {"parts": {"type": "array", "items": {"type": "object"},
					"x-kubernetes-patch-merge-key": "id", "x-kubernetes-patch-strategy": "merge"}}}}}`,
		}.fs()}
	}
	pool := testutil.Workers(t)
	mustRun(t, pool, withSchema("openapi: {path: schema.json}"), `[{"id":"b"},{"id":"a"}]`)
	mustRun(t, pool, withSchema(""), `[{"id":"b"}]`)
}

func BenchmarkSmallOverlay(b *testing.B) {
	in := Input{Path: "app", Edits: argocd.Kustomize{Images: []string{"web:2"}}, FS: files{
		"app/kustomization.yaml": `
resources: [../base]
namespace: web
patches: [{path: patch.yaml}]
configMapGenerator: [{name: settings, literals: [a=b]}]`,
		"app/patch.yaml":          "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}",
		"base/kustomization.yaml": "resources: [web.yaml, a.yaml]",
		"base/web.yaml":           deployment,
		"base/a.yaml":             configMap("a"),
	}.fs()}
	request, _, _ := Prepare(b.Context(), in)
	b.Run("prepare", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := Prepare(b.Context(), in); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("render", func(b *testing.B) {
		for b.Loop() {
			if output := render(request); len(output.Documents) != 3 {
				b.Fatal(output.Failure)
			}
		}
	})
}
