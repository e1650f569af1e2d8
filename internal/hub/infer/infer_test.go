package infer_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(directory.Task, helm.Task, kustomize.Task)
	m.Run()
}

type files map[string]string

const (
	url       = "https://git.test/fleet"
	configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	chart     = "{apiVersion: v2, name: apps, version: 1.0.0}"
)

func application(name, folder string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s}
spec: {project: default, source: {repoURL: %s, path: %s}, destination: {name: in-cluster, namespace: argocd}}
`, name, url, folder)
}

func TestSurvey(t *testing.T) {
	web, root := application("web", "web"), application("root", "apps")
	fromValues := application(`"{{ required "a name" .Values.name }}"`, "web")
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		files files
		want  string // the roster's keys, apart from the usual repository
	}{
		"an app of apps":               {files{"root.yaml": root, "apps/web.yaml": web}, `{"roots":["root.yaml"]}`},
		"a root that is its own child": {files{"apps/root.yaml": root, "apps/web.yaml": web}, `{"roots":["apps/root.yaml"]}`},
		"plain files":                  {files{"apps/web.yaml": web, "apps/db.yaml": application("db", "web")}, `{"roots":["apps/*.yaml"]}`},
		"a file that a kustomization above leaves out": {
			files{"hub/kustomization.yaml": "resources:\n- apps/web.yaml\n# - apps/old.yaml", "hub/apps/web.yaml": web, "hub/apps/old.yaml": application("old", "web")},
			`{"roots":[{"path":"hub"}]}`,
		},
		"a folder for each hub": {
			files{"hubs/dev/web.yaml": web, "hubs/dev/only.yaml": application("only", "web"), "hubs/prod/web.yaml": web},
			`{"hubName":"prod","otherHubs":{"dev":{"roots":["hubs/dev/*.yaml"]}},"roots":["hubs/prod/*.yaml"]}`,
		},
		"a values file for each hub": {
			files{"hub/Chart.yaml": chart, "hub/templates/web.yaml": fromValues, "hub/values-dev.yaml": "name: web", "hub/values-prod.yaml": "name: web"},
			`{"hubName":"prod","otherHubs":{"dev":{"roots":[{"helm":{"valueFiles":["values-dev.yaml"]},"path":"hub"}]}},` +
				`"roots":[{"helm":{"valueFiles":["values-prod.yaml"]},"path":"hub"}]}`,
		},
		"the argocd-apps chart": {
			files{
				"hub/Chart.yaml":  "apiVersion: v2\nname: hub\nversion: 1.0.0\ndependencies: [{name: argocd-apps, version: 2.0.0, repository: https://charts.test}]",
				"hub/values.yaml": "argocd-apps: {applications: {web: {source: {repoURL: " + url + ", path: web}, destination: {name: in-cluster}}}}",
			},
			`{"roots":[{"path":"hub"}]}`,
		},
		"Jsonnet": {
			files{
				"hub/main.jsonnet": "import 'app.libsonnet'",
				"lib/app.libsonnet": "{apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: {name: 'web'}, spec: {project: 'default',\n" +
					"source: {repoURL: '" + url + "', path: 'web'}, destination: {name: 'in-cluster'}}}",
			},
			`{"roots":[{"directory":{"include":"main.jsonnet","jsonnet":{"libs":["lib"]}},"path":"hub"}]}`,
		},
		"defaults that work beside a values file": {
			files{"hub/Chart.yaml": chart, "hub/templates/web.yaml": fromValues, "hub/values.yaml": "name: web", "hub/values-prod.yaml": "{}"},
			`{"hubName":"hub-prod","otherHubs":{"hub":{"roots":[{"path":"hub"}]}},"roots":[{"helm":{"valueFiles":["values-prod.yaml"]},"path":"hub"}]}`,
		},
		"an Application named docs":  {files{"apps/web/app.yaml": web, "apps/docs/app.yaml": application("docs", "web")}, `{"roots":["apps/**/*.yaml"]}`},
		"a test that may be applied": {files{"web.yaml": web, "test/db.yaml": application("db", "web")}, `{"roots":["web.yaml"]}`},
		"an example":                 {files{"web.yaml": web, "examples/db.yaml": application("db", "web")}, `{"notDeployed":["examples/**"],"roots":["web.yaml"]}`},
		"a template for Terraform":   {files{"web.yaml": web, "infra/app.yaml": application("db", `"${path}"`)}, `{"roots":["web.yaml"]}`},
		"another namespace":          {files{"web.yaml": strings.Replace(web, "name: web", "name: web, namespace: gitops", 1)}, `{"namespace":"gitops","roots":["web.yaml"]}`},
		"the release and the settings": {
			files{
				"argocd.yaml": application("argocd", "install"), "install/cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {a: b}}",
				"install/kustomization.yaml": "resources: [cm.yaml, 'https://files.test/argoproj/argo-cd/v3.1.4/manifests/install.yaml']",
			},
			`{"argocdVersion":"3.1.4","roots":["argocd.yaml"]}`,
		},
		"an option that a kustomization needs": {
			files{"web.yaml": web, "web/kustomization.yaml": "helmCharts: [{name: a}]", "web/charts/a/Chart.yaml": chart},
			`{"argocdSettings":{"kustomize.buildOptions":"--enable-helm"},"roots":["web.yaml"]}`,
		},
		"a placeholder for the remote": {
			files{"root.yaml": strings.Replace(root, url, "https://git.test/YOUR-NAME/repo", 1), "apps/web.yaml": strings.Replace(web, url, "https://git.test/YOUR-NAME/repo", 1)},
			`{"repository":{"aliases":["https://git.test/YOUR-NAME/repo"],"url":"https://git.test/fleet"},"roots":["root.yaml"]}`,
		},
		"no Application": {files{}, `{}`},
	} {
		fsys := fstest.MapFS{"web/a.yaml": {Data: []byte(configMap)}}
		for file, text := range c.files {
			fsys[file] = &fstest.MapFile{Data: []byte(text)}
		}
		revision := tree.Empty(tree.NewSession("", workers, download.New(download.Options{Dir: t.TempDir()})))
		revision.Repository = repo.FromFS(fsys)
		revision.Repository.Identify = func() ([]string, []string) { return []string{url}, []string{"main"} }
		result, err := infer.Survey(t.Context(), revision, infer.Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := strings.Replace(string(object.Encode(result.Fields())), `"repository":{"url":"`+url+`"},`, "", 1); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestSurveyDoesNotDependOnMapOrder(t *testing.T) {
	all := files{
		"web/kustomization.yaml": "helmCharts: [{name: a}]",
		"values.yaml": `
a: {kustomize.buildOptions: --enable-helm --one, source: {repoURL: "https://git.test/one", path: web}}
b: {kustomize.buildOptions: --enable-helm --two, source: {repoURL: "https://git.test/two", path: web}}`,
		"web.yaml": strings.Replace(application("web", "web"), url, "https://git.test/one", 1),
		"x.yaml":   "source: {repoURL: 'https://git.test/two', path: web}",
	}
	fsys := fstest.MapFS{}
	for file, text := range all {
		fsys[file] = &fstest.MapFile{Data: []byte(text)}
	}
	session := tree.NewSession("", testutil.Workers(t), download.New(download.Options{Dir: t.TempDir()}))
	for range 50 {
		revision := tree.Empty(session)
		revision.Repository = repo.FromFS(fsys)
		result, err := infer.Survey(t.Context(), revision, infer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if result.URL != "https://git.test/one" {
			t.Fatalf("the URL is %q", result.URL)
		}
		if options := result.Hubs[0].Settings["kustomize.buildOptions"]; options != "--enable-helm --two" {
			t.Fatalf("the build options are %q", options)
		}
	}
}
