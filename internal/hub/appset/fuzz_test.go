package appset_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func FuzzEvaluate(f *testing.F) {
	for _, generators := range []string{
		`[{clusters: {flatList: true, values: {a: "{{ .name }}"}}, selector: {matchLabels: {name: a}}}]`,
		`[{matrix: {generators: [{clusters: {}}, {list: {elements: [{x: "{{ .name }}"}], elementsYaml: "[{x: 1}]"}}]}}]`,
		`[{merge: {mergeKeys: [server], generators: [{clusters: {}}, {matrix: {generators: [{list: {elements: [{}]}}, {clusters: {values: {a: b}}}]}}]}}]`,
		`[{git: {repoURL: https://git.test/fleet, revision: HEAD, pathParamPrefix: p, files: [{path: "apps/*/[a-c]onfig.json"}], directories: []}}]`,
		`[{matrix: {generators: [{plugin: {configMapRef: {name: p}}}, {clusters: {selector: {matchExpressions: [{key: a, operator: In, values: ["{{ .x }}"]}]}}}]}}]`,
	} {
		for _, dialect := range []string{"", "goTemplate: true, ", `goTemplate: true, templatePatch: "metadata: {finalizers: [a], labels: {a: '{{ slugify 5 .name }}'}}", `} {
			f.Add(dialect+"generators: "+generators+probe("{{ .name }}", "{{ toYaml . | indent 2 }}"), uint16(0), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, spec string, place uint16, odd uint8) {
		spec = strings.TrimSuffix(strings.TrimPrefix(seeded.Spoil("{"+spec+"}\n", place, odd), "{"), "}\n")
		e := evaluate(t, "  - {name: c, purpose: dev, server: {key: c}}\n", spec)
		for _, a := range e.Applications {
			if _, err := json.Marshal(a.Object); err != nil {
				t.Fatal(err)
			}
		}
		for _, set := range e.ApplicationSets {
			if set.Failed && len(e.Findings) == 0 {
				t.Fatal("an ApplicationSet failed without a finding")
			}
		}
	})
}
