package appset_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(gotmpl.Task)
	m.Run()
}

const testFleet = `
repository: {url: https://git.test/fleet}
existingApplicationSets: [set.yaml]
defaults: {store: {name: vault}}
clusters:
  - {name: a, purpose: prod, server: https://a.test, labels: {tier: gold}}
  - {name: b, purpose: stage, server: https://b.test}
`

// evaluate runs one hand-written set, given by its spec, against testFleet with more appended.
func evaluate(t testing.TB, more, spec string) *tree.Revision {
	files := fstest.MapFS{
		"roster.yaml":             {Data: []byte(testFleet + more)},
		"set.yaml":                {Data: []byte("{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: s}, spec: {" + spec + "}}")},
		"apps/one/config.json":    {Data: []byte(`{"n": 1}`)},
		"apps/two/x/config.json":  {Data: []byte(`[{"n": 2}, {"n": 3}]`)},
		"apps/.hidden/README.txt": {},
		"stored-labels.yaml":      {Data: []byte(storedLabels)},
	}
	revision, err := tree.Generate(repo.FromFS(files), "roster.yaml", generator.Options{}, tree.NewSession("", testutil.Workers(t), download.New(download.Options{Dir: t.TempDir()})))
	if err != nil || !revision.Valid() {
		t.Fatal(err, revision.Findings)
	}
	if err := revision.Evaluate(t.Context(), tree.Options{}); err != nil {
		t.Fatal(err)
	}
	return revision
}

// probe is a template that shows a text for each Application.
func probe(name, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`, template: {metadata: {name: "%s", annotations: {x: %s}}, spec: {project: default, destination: {name: a}}}`, name, quoted)
}

func summary(e *tree.Revision) string {
	var parts []string
	for _, a := range e.Applications {
		parts = append(parts, strings.TrimSuffix(a.Name+"="+object.Get[string](a.Object, "metadata", "annotations", "x"), "="))
	}
	for _, u := range e.Unknown {
		parts = append(parts, "?"+u.What())
	}
	for _, f := range e.Findings {
		if f.Severity == "error" {
			parts = append(parts, "!"+f.Rule)
		}
	}
	return strings.Join(parts, " ")
}

func TestEvaluation(t *testing.T) {
	const (
		goT    = `goTemplate: true, `
		prod   = `{clusters: {selector: {matchLabels: {purpose: prod}}}}`
		dev    = `{clusters: {selector: {matchLabels: {purpose: dev}}}}`
		stored = "  - {name: c, purpose: dev, server: {key: c}}\n"
		values = `generators: [{matrix: {generators: [{list: {elements: [{name: outer}]}}, {clusters: {selector: {matchLabels: {purpose: prod}}, values: {v: "{{ .name }}"}}}]}}]`
		byTier = `generators: [{clusters: {}, selector: {matchLabels: {metadata.labels.tier: gold}}}]`
	)
	for name, c := range map[string]struct{ more, spec, want string }{
		"the implicit local cluster": {"", `generators: [{clusters: {}}]` + probe("{{name}}", ""), "a b in-cluster"},
		"a Secret replaces it":       {"  - {name: hub, purpose: dev, inCluster: true}\n", `generators: [{clusters: {}}]` + probe("{{name}}", ""), "a b hub"},
		"flat list":                  {"", goT + `generators: [{clusters: {flatList: true}}]` + probe("all", "{{ range .clusters }}{{ .name }},{{ end }}"), "all=a,b,in-cluster,"},

		"values see the outer row up to 3.3": {`argocdVersion: "3.3"`, goT + values + probe("x", "{{ .values.v }}"), "x=outer"},
		"only their own in 3.4.3":            {"", goT + values + probe("x", "{{ .values.v }}"), "x=a"},
		"the outer one again from 3.4.4":     {`argocdVersion: "3.4.4"`, goT + values + probe("x", "{{ .values.v }}"), "x=outer"},
		"post selectors see labels from 3.4": {"", goT + byTier + probe("{{ .name }}", ""), "a"},
		"and not before":                     {`argocdVersion: "3.3"`, goT + byTier + probe("{{ .name }}", ""), ""},

		"git files cross folders": {"", goT + `generators: [{git: {repoURL: "git@git.test:fleet.git", revision: HEAD, files: [{path: apps/*/config.json}]}}]` +
			probe("n{{ .n }}", "{{ .path.basename }}"), "n1=one n2=x n3=x"},
		"git directories do not": {"", `generators: [{git: {repoURL: https://git.test/fleet, revision: HEAD, directories: [{path: apps/*}]}}]` +
			probe("{{path.basename}}", "{{path[0]}}"), "one=apps two=apps"},
		"another repository is unknown": {"", `generators: [{git: {repoURL: https://git.test/other, revision: HEAD, directories: [{path: apps/*}]}}]` +
			probe("x", ""), "(unknown-applications-of-s) ?the git generator"},
		"a network generator gives a sample": {"", `generators: [{matrix: {generators: [` + prod + `, {plugin: {configMapRef: {name: p}}}]}}]` +
			probe("x", ""), "x ?the plugin generator"},

		"a stored server is named": {stored, goT + `generators: [` + dev + `]` + probe("{{ .name }}", "at {{ .server }}"),
			"c=at (unknown-server-of-c) ?metadata.annotations.x"},
		"and never computed with": {stored, goT + `generators: [` + dev + `]` + probe("{{ .name }}", `{{ if contains "eks" .server }}aws{{ else }}other{{ end }}`),
			"c=(unknown-server-of-c) ?metadata.annotations.x"},
		"nor selected by": {stored, `generators: [{clusters: {selector: {matchLabels: {purpose: dev}}}, selector: {matchLabels: {server: x}}}]` + probe("{{name}}", ""),
			"(unknown-applications-of-s-on-c) ?whether the post selector matches"},
		"a parameter that only shares a stored one's name": {stored, goT + `generators: [{matrix: {generators: [` + dev + `, {list: {elements: [{component: server}]}}]}}]` +
			probe("{{ .name }}", `{{ if eq .component "server" }}yes{{ end }}`), "c=yes"},
		"the whole row, computed with": {stored, goT + `generators: [` + dev + `]` + probe("{{ .name }}", `{{ toJson . | len }}`),
			"c=(unknown-server-of-c) ?metadata.annotations.x"},
		"through variables and with": {stored, goT + `generators: [` + dev + `]` + probe("{{ .name }}", `{{ $r := . }}{{ with $r }}{{ get . "server" | quote | upper }}{{ end }}`),
			"c=(unknown-server-of-c) ?metadata.annotations.x"},
		"through a generator's values": {stored, goT + `generators: [{clusters: {selector: {matchLabels: {purpose: dev}}, values: {to: "{{ .server }}"}}}]` +
			probe("{{ .name }}", `{{ trunc 3 .values.to }}`), "c=(unknown-server-of-c) ?metadata.annotations.x"},
		"through a matrix's elements": {stored, goT + `generators: [{matrix: {generators: [` + dev + `, {list: {elements: [{to: "{{ .server }}"}]}}]}}]` +
			probe("{{ .name }}", `{{ trunc 3 .to }}`), "c=(unknown-server-of-c) ?metadata.annotations.x"},
		"searching the labels needs no hash": {stored, goT + `generators: [` + dev + `]` +
			probe("{{ .name }}", `{{ range $k, $v := .metadata.labels }}{{ if eq $v "dev" }}{{ $k }}{{ end }}{{ end }}`), "c=purpose"},
		"a user's text that looks like a placeholder": {"  - {name: c, purpose: dev, server: {key: c}, annotations: {team: (unknown-team)}}\n",
			goT + `generators: [` + dev + `]` + probe("{{ .name }}", `{{ .metadata.annotations.team }} {{ upper .metadata.annotations.team }}`),
			"c=(unknown-team) (UNKNOWN-TEAM)"},
		"chance is unknown": {"", goT + `generators: [` + prod + `]` + probe("{{ .name }}", "{{ randAlpha 3 }}"), "a=(unknown-result-of-randAlpha) ?metadata.annotations.x"},

		"a template cannot change another row": {"", goT + `generators: [{matrix: {generators: [{clusters: {}}, {list: {elements: [{m: {n: 1}}]}}]}}]` +
			probe("{{ .name }}", `{{ $_ := set .m "n" (add1 .m.n) }}{{ .m.n }}`), "a=2 b=2 in-cluster=2"},
		"the old dialect refuses a conflict": {"", `generators: [{matrix: {generators: [` + prod + `, {list: {elements: [{name: x}]}}]}}]` + probe("x", ""), "!invalid-generator"},
	} {
		if got := summary(evaluate(t, c.more, c.spec)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
