package appset_test

import (
	"encoding/json"
	"testing"

	"github.com/argocd-roster/roster/internal/core/object"
)

// TestControllerCorners holds, offline, what test/e2e's parity suite found the real controller to do.
func TestControllerCorners(t *testing.T) {
	const (
		one   = `generators: [{list: {elements: [{id: a}]}}]`
		argo2 = `argocdVersion: "2.12"`
	)
	template := func(more string) string {
		return `, template: {metadata: {name: x}, spec: {project: default, destination: {name: a}` + more + `}}`
	}
	values := template(`, source: {repoURL: r, helm: {valuesObject: {deep: {a: 1}, items: [1]}}}`)
	recursive := template(`, source: {repoURL: r, directory: {recurse: true}}`)
	patch := func(text string) string { return one + `, templatePatch: "spec: ` + text + `"` }

	// Want is the JSON of the field of spec, or without a field the summary.
	for name, c := range map[string]struct{ more, spec, field, want string }{
		"a list's map over a generator's values": {"", `goTemplate: true, generators: [{merge: {mergeKeys: [name], generators: [` +
			`{clusters: {values: {k: v}}}, {list: {elements: [{name: a, values: {k: w}}]}}]}}]` + template(""), "", "!invalid-generator"},
		"a generator's false does not override": {"", `generators: [{list: {elements: [{id: a}], template: {metadata: {}, spec: {project: "", destination: {}, ` +
			`syncPolicy: {automated: {prune: false}}}}}}]` + template(`, syncPolicy: {automated: {prune: true}}`), "syncPolicy", `{"automated":{"prune":true}}`},
		"an empty jsonnet is written before 3.4": {argo2, one + recursive, "source", `{"directory":{"jsonnet":{},"recurse":true},"repoURL":"r"}`},
		"and left out since":                     {"", one + recursive, "source", `{"directory":{"recurse":true},"repoURL":"r"}`},
		"a patch loses unknown keys":             {"", patch(`{info: [{name: a, value: b, nope: c}]}`) + template(""), "info", `[{"name":"a","value":"b"}]`},
		"but not its directives":                 {"", patch(`{source: {$patch: replace, repoURL: s}}`) + values, "source", `{"repoURL":"s"}`},
		"a key in the wrong case is refused":     {"", patch(`{syncPolicy: {automated: {Prune: true}}}`) + template(""), "", "!template-error"},
		"a patch cannot merge maps in values":    {"", patch(`{source: {helm: {valuesObject: {deep: {b: 2}}}}}`) + values, "", "!template-error"},
		"nor lists":                              {"", patch(`{source: {helm: {valuesObject: {items: [2]}}}}`) + values, "", "!template-error"},
		"flatList before 2.14":                   {argo2, `generators: [{clusters: {flatList: true}}]` + template(""), "", "!needs-newer-argocd"},
		"excluded files before 3.1": {argo2, `generators: [{git: {repoURL: https://git.test/fleet, revision: HEAD, files: [{path: a, exclude: true}]}}]` +
			template(""), "", "!needs-newer-argocd"},
	} {
		e := evaluate(t, c.more, c.spec)
		got := summary(e)
		if c.field != "" && got == "x" {
			text, err := json.Marshal(object.Get[any](e.Applications[0].Object, "spec", c.field))
			if err != nil {
				t.Fatal(err)
			}
			got = string(text)
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
