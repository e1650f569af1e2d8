package reposerver

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
)

var workers *worker.Pool

func TestMain(m *testing.M) {
	worker.ServeIfChild(directory.Task, helm.Task, kustomize.Task)
	workers = worker.NewPool(worker.Limits{CPUSeconds: 15, MemoryMiB: 1024})
	code := m.Run()
	workers.Close()
	os.Exit(code)
}

const (
	ownURL = "https://git.example.test/fleet.git"
	sshURL = "git@git.example.test:fleet.git"
)

// files is a repository. A content that starts with "-> " is a symlink.
type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isSymlink := strings.CutPrefix(content, "-> "); isSymlink {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return fsys
}

// clone has the current revision as HEAD, and the tag v1 with the same files.
type clone struct {
	fsys   fs.FS
	commit string
}

func (c clone) Open(_ context.Context, url, revision string) (repo.Repository, error) {
	switch {
	case url != ownURL && url != sshURL:
		return repo.Repository{}, &repo.Unavailable{Cause: repo.NotDownloaded, What: mask.URL(url)}
	case revision == "v1":
		return repo.Repository{FS: c.fsys, Commit: "1111111111"}, nil
	case revision != "":
		return repo.Repository{}, &repo.Unavailable{Cause: repo.RevisionMissing, What: revision}
	}
	return repo.Repository{FS: c.fsys, Commit: c.commit, Current: true}, nil
}

// newServer has no downloads.
func newServer(t testing.TB, repository files, changes ...func(*Config)) *Server {
	config := Config{
		Repositories: clone{repository.fs(), "0123456789abcdef"},
		Downloads:    download.New(download.Options{Dir: t.TempDir()}).Trusted(),
		Workers:      workers,
		Version:      fleet.Version{Major: 3, Minor: 4, Patch: 3},
		Namespace:    "argocd",
	}
	for _, change := range changes {
		change(&config)
	}
	return New(config)
}

// application reads one source, or a list of them, from YAML. The repoURL defaults to this repository's.
func application(t testing.TB, sources string) Request {
	t.Helper()
	request := Request{Name: "shop", Namespace: "argocd", DestinationNamespace: "prod", MultipleSources: sources[0] == '['}
	if !request.MultipleSources {
		sources = "[" + sources + "]"
	}
	if err := yaml.UnmarshalStrict([]byte(sources), &request.Sources); err != nil {
		t.Fatal(err)
	}
	for i, source := range request.Sources {
		request.Sources[i].RepoURL = cmp.Or(source.RepoURL, ownURL)
	}
	return request
}

func prepare(t testing.TB, server *Server, request Request) *Job {
	t.Helper()
	job, err := server.Prepare(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func render(t testing.TB, server *Server, request Request) *Result {
	t.Helper()
	result, err := server.Render(t.Context(), prepare(t, server, request), gotmpl.Unseeded)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// describe writes a result on one line: each object's name, data and origin, or the problem.
func describe(result *Result) string {
	if p := result.Problem; p != nil {
		at := strings.Join(append([]string{string(rune('0' + p.Source))}, p.Field...), ".")
		switch {
		case p.Failure != nil && p.Position.File != "":
			return "failure of " + at + " at " + p.Position.String() + ": " + p.Failure.Message
		case p.Failure != nil:
			return "failure of " + at + ": " + p.Failure.Message
		case p.Unsupported != nil:
			return "unknown " + at + ": " + p.Unsupported.Error()
		case p.Unavailable != nil:
			return "unknown " + at + ": " + p.Unavailable.Error()
		}
		return "stopped " + at
	}
	var objects []string
	for _, document := range result.Resources {
		var decoded struct {
			Metadata struct{ Name string }
			Data     json.RawMessage
		}
		_ = json.Unmarshal(document.JSON, &decoded)
		text := decoded.Metadata.Name + string(decoded.Data)
		if document.From.File != "" {
			text += "@" + document.From.String()
		}
		objects = append(objects, text)
	}
	return strings.Join(objects, " ")
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

// example has a source of each type.
func example() files {
	return files{
		"README.md":           "# Fleet\n",
		"plain/README.md":     "# Plain\n",
		"plain/a.yaml":        "# two objects\n" + configMap("a") + "---\n\n" + configMap("b"),
		"plain/link.yaml":     "-> ../shared/c.yaml",
		"plain/skipped.yaml":  "# +argocd:skip-file-rendering\n" + configMap("skipped"),
		"plain/nested/d.yaml": configMap("d"),
		"shared/c.yaml":       configMap("c"),
		"chart/Chart.yaml":    "{apiVersion: v2, name: shop, version: 1.0.0}\n",
		"chart/.helmignore":   "*.md\n",
		"chart/README.md":     "# Chart\n",
		"chart/values.yaml":   "a: chart\n",
		"chart/templates/values.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\n" +
			"data: {{ toJson .Values }}\n",
		"umbrella/Chart.yaml": "{apiVersion: v2, name: umbrella, version: 1.0.0, " +
			"dependencies: [{name: shop, version: 1.x, repository: 'file://../chart'}]}\n",
		"umbrella/README.md": "# Umbrella\n",
		"wrapper/Chart.yaml": "{apiVersion: v2, name: wrapper, version: 1.0.0, " +
			"dependencies: [{name: db, version: 2.0.0, repository: 'https://charts.example.test'}]}\n",
		"wrapper/prod.yaml":          "db: {size: large}\n",
		"wrapper/dev.yaml":           "db: {size: small}\n",
		"env/1.yaml":                 "a: one\n",
		"env/2.yaml":                 "a: two\nb: two\n",
		"overlay/kustomization.yaml": "resources: [e.yaml]\n",
		"overlay/e.yaml":             configMap("e"),
		"overlay/README.md":          "# Overlay\n",
		"program/main.jsonnet":       "import '../lib/first.libsonnet'\n",
		"lib/first.libsonnet":        "import /* from libs */ \"second.libsonnet\"\n",
		"vendor/second.libsonnet":    "{}\n",
	}
}
