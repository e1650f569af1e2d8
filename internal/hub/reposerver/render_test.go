package reposerver

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
)

const remoteChart = `repoURL: "https://charts.example.test", chart: db, targetRevision: 2.0.0`

// TestRender checks what the parity suite cannot: positions, messages, and what is unknown.
func TestRender(t *testing.T) {
	for _, test := range []struct {
		name, sources string
		changed       files
		want          string // the result's description
	}{
		{"directory", `{path: plain}`, nil, "a@plain/a.yaml:2:1 b@plain/a.yaml:7:1 c@plain/link.yaml:1:1"},
		{"a tag has no positions", `{path: shared, targetRevision: v1}`, nil, "c"},
		{"chart", `{path: chart, helm: {valueFiles: [/env/2.yaml, "../env/*.yaml"]}}`, nil,
			`shop{"a":"one","b":"two"}@chart/templates/values.yaml`},
		{"local dependency", `{path: umbrella}`, nil, `shop{"a":"chart","global":{}}@chart/templates/values.yaml`},
		{"several sources", `[{path: shared}, {path: chart, helm: {valueFiles: [$v/env/1.yaml]}}, {ref: v}]`, nil,
			`c@shared/c.yaml:1:1 shop{"a":"one"}@chart/templates/values.yaml`},
		{"variables", `{path: chart, helm: {parameters: [{name: a, value: "$ARGOCD_APP_REVISION_SHORT-$$-$HOME"}]}}`, nil,
			`shop{"a":"0123456-$-"}@chart/templates/values.yaml`},

		{"missing path", `{path: gone}`, nil, "failure of 0.path: the path gone does not exist"},
		{"path outside", `{path: ../x}`, nil, "failure of 0.path: the path ../x leads outside the repository"},
		{"symlink outside", `{path: plain}`, files{"other/link": "-> ../../x"},
			"failure of 0 at other/link: the symlink other/link leads outside the repository, so Argo CD refuses every source in it"},
		{"two types", `{path: chart, helm: {releaseName: a}, directory: {recurse: true}}`, nil,
			"failure of 0.helm: the source has the blocks directory and helm; keep one"},
		{"bad YAML", `{path: shared}`, files{"shared/c.yaml": configMap("c") + "---\na: b\n c: d\n"},
			"failure of 0 at shared/c.yaml:6:1: shared/c.yaml: invalid YAML: mapping values are not allowed in this context"},
		{"bad template", `{path: chart}`, files{"chart/templates/bad.yaml": "\n{{ fail \"no\" }}"},
			"failure of 0 at chart/templates/bad.yaml:2:1: execution error at (shop/templates/bad.yaml:2:3): no"},
		{"bad values", `{path: chart, helm: {valueFiles: [/env/1.yaml]}}`, files{"env/1.yaml": "a: b\n c: d\n"},
			"failure of 0.helm.valueFiles.0 at env/1.yaml:2:1: cannot parse env/1.yaml: error converting YAML to JSON: " +
				"yaml: line 2: mapping values are not allowed in this context"},
		{"ref to the only source", `[{path: chart, ref: v, helm: {valueFiles: [$v/env/1.yaml]}}]`, nil,
			"failure of 0.helm.valueFiles.0: $v is not the ref of another source"},
		{"ref at another revision", `[{path: chart, helm: {valueFiles: [$v/env/1.yaml]}}, {ref: v, targetRevision: v1}]`, nil,
			`failure of 0.helm.valueFiles.0: $v is this source's own repository at another revision, "v1"`},

		{"plugin", `{path: plain, plugin: {name: sops}}`, nil, "unknown 0.plugin: Roster cannot render the plugin sops"},
		{"Jsonnet without its library", `{path: program}`, nil, `failure of 0 at lib/first.libsonnet:1:1: cannot evaluate program/main.jsonnet: RUNTIME ERROR: ` +
			`cannot find the import "second.libsonnet" beside the file, in the source's path or in jsonnet.libs`},
		{"excluded Jsonnet", `{path: program, directory: {exclude: "*.jsonnet"}}`, nil, ""},
		{"missing tag", `{path: plain, targetRevision: v9}`, nil,
			"unknown 0.targetRevision: this clone does not have the revision v9"},
		{"values from another repository",
			`[{path: chart, helm: {valueFiles: [$v/a.yaml]}}, {ref: v, repoURL: "https://other.example.test"}]`, nil,
			"unknown 1.repoURL: https://other.example.test has not been downloaded"},

		{"two revisions", `[{path: chart, repoURL: "` + sshURL + `", helm: {valueFiles: [$a/env/1.yaml, $b/env/2.yaml]}},
			{ref: a}, {ref: b, targetRevision: v1}]`, nil,
			"unknown 0.helm.valueFiles.1: Roster cannot render values files from two revisions of one repository"},

		{"missing values beat a missing chart", `[{` + remoteChart + `, helm: {valueFiles: [$v/env/3.yaml]}}, {ref: v}]`, nil,
			"failure of 0.helm.valueFiles.0: the values file env/3.yaml does not exist"},
		{"bad values beat a missing chart", `[{` + remoteChart + `, helm: {valueFiles: [$v/README.md]}}, {ref: v}]`,
			files{"README.md": "a: b\n c: d\n"},
			"failure of 0.helm.valueFiles.0 at README.md:2:1: cannot parse README.md: error converting YAML to JSON: " +
				"yaml: line 2: mapping values are not allowed in this context"},
		{"a failed render beats a missing chart", `[{` + remoteChart + `}, {path: shared}]`, files{"shared/c.yaml": "kind: A\n"},
			"failure of 1 at shared/c.yaml:1:1: shared/c.yaml: an object of kind A has no apiVersion"},
	} {
		t.Run(test.name, func(t *testing.T) {
			repository := example()
			maps.Copy(repository, test.changed)
			if got := describe(render(t, newServer(t, repository), application(t, test.sources))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func withVersion(minor int) func(*Config) {
	return func(config *Config) { config.Version = fleet.Version{Major: 3, Minor: minor} }
}

func TestArgoCDVersionChoosesHelm(t *testing.T) {
	repository := example()
	repository["chart/templates/values.yaml"] = configMap(`{{ .Capabilities.HelmVersion.Version }}-{{ mustToYaml 1 }}`)
	request := application(t, `{path: chart}`)
	if got := describe(render(t, newServer(t, repository, withVersion(5)), request)); !strings.HasPrefix(got, "v4.2.0-1@") {
		t.Errorf("Argo CD 3.5 gave %s", got)
	}
	if got := describe(render(t, newServer(t, repository, withVersion(4)), request)); !strings.Contains(got, `"mustToYaml" not defined`) {
		t.Errorf("Argo CD 3.4 gave %s", got)
	}
}

func TestJobListsItsInputs(t *testing.T) {
	job := prepare(t, newServer(t, example()), application(t, `[
		{repoURL: "https://user:secret@charts.example.test/stable", chart: db, targetRevision: 2.x, helm: {
			releaseName: db, ignoreMissingValueFiles: true,
			valueFiles: ["$v/env/*.yaml", $v/lib/absent.yaml, "https://token@files.example.test/a.yaml"]}},
		{path: wrapper, ref: v}]`))
	for _, list := range []struct{ got, want []string }{
		{job.Files, []string{"env/1.yaml", "env/2.yaml", "wrapper/Chart.yaml"}},
		{job.Folders, []string{"env", "lib", "wrapper"}},
		{lists.Map(job.Releases, func(r *Release) string { return r.Name }), []string{"db", "shop"}},
		{job.Remotes, []string{
			"https://charts.example.test", "https://charts.example.test/stable", "https://files.example.test/a.yaml", ownURL,
		}},
	} {
		if !slices.Equal(list.got, list.want) {
			t.Errorf("got %q, want %q", list.got, list.want)
		}
	}
}

// A worker keeps a chart between renders, and both Helm and templates change the chart that they are given.
func TestRendersDoNotAffectEachOther(t *testing.T) {
	repository := files{
		"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, keywords: [b, a], " +
			"dependencies: [{name: sub, version: 1.0.0, alias: other, condition: other.enabled}]}",
		"c/values.yaml": "nested: {count: 0}\n#" + strings.Repeat("x", 100_000), // too large to be sent each time
		"c/crds/a.yaml": configMap("crd"),
		"c/templates/a.yaml": `{{ $_ := set .Values.nested "count" (add1 .Values.nested.count) }}` +
			configMap(`{{ first .Chart.Keywords }}{{ .Values.nested.count }}{{ sortAlpha .Chart.Keywords | first }}`),
		"c/charts/sub/Chart.yaml":       "{apiVersion: v2, name: sub, version: 1.0.0}",
		"c/charts/sub/templates/a.yaml": configMap("{{ .Chart.Name }}"),
	}
	for _, minor := range []int{4, 5} {
		server := newServer(t, repository, withVersion(minor))
		for range 2 {
			for settings, want := range map[string]string{
				`{values: "other: {enabled: false}", skipCrds: true}`: "b1a@c/templates/a.yaml",
				`{values: "other: {enabled: true}"}`:                  "crd@c/crds/a.yaml other@c/Chart.yaml b1a@c/templates/a.yaml",
			} {
				if got := describe(render(t, server, application(t, `{path: c, helm: `+settings+`}`))); got != want {
					t.Errorf("Argo CD 3.%d with %s gave %s, want %s", minor, settings, got, want)
				}
			}
		}
	}
}

func TestRemoteSchemaOpensNoConnection(t *testing.T) {
	schemas := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the render asked for %s", r.URL)
	}))
	defer schemas.Close()
	repository := example()
	repository["chart/values.schema.json"] = `{"properties": {"a": {"$ref": "` + schemas.URL + `/a.json"}}}`
	for _, minor := range []int{4, 5} {
		for _, source := range []string{`{path: chart}`, `{path: umbrella}`} {
			result := render(t, newServer(t, repository, withVersion(minor)), application(t, source))
			if len(result.Resources) != 1 {
				t.Errorf("Argo CD 3.%d with %s gave %s", minor, source, describe(result))
			}
		}
	}
}
