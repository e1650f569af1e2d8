package schema

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/document"
)

// Names are what one fleet declares.
type Names struct{ Purposes, Selectors, Clusters []string }

// ForEditor is the schema for an editor. The roster's gains Argo CD's template, which Roster itself checks on
// the emitted set; with names, the roster's and an included file's are narrowed to them.
func (s *Schema) ForEditor(names *Names) []byte {
	if s != Roster && (s != Included || names == nil) {
		return s.JSON()
	}
	var root document.Object
	must(json.Unmarshal(s.JSON(), &root))
	if s == Roster {
		addTemplate(root)
	}
	if names != nil {
		narrow(root, names)
	}
	text, err := json.MarshalIndent(root, "", "  ")
	must(err)
	return append(text, '\n')
}

func addTemplate(root document.Object) {
	const prefix = "argocd-"
	var argo document.Object
	must(json.Unmarshal(bytes.ReplaceAll(ApplicationSet.JSON(), []byte("#/definitions/"), []byte("#/definitions/"+prefix)), &argo))
	loosen(argo)
	definitions := document.Get[document.Object](root, "definitions")
	for name, definition := range document.Get[document.Object](argo, "definitions") {
		definitions[prefix+name] = definition
	}
	delete(document.Get[document.Object](definitions, prefix+"spec"), "required") // Roster supplies those
	set := document.Get[document.Object](root, "properties", "applicationSets", "items", "properties")
	for _, key := range []string{"template", "spec"} {
		set[key] = document.Object{"description": document.Get[string](set, key, "description"), "$ref": "#/definitions/" + prefix + key}
	}
}

// narrow closes the list of purposes. Selectors and clusters only complete, since a new one is an everyday edit.
func narrow(root document.Object, names *Names) {
	definitions := document.Get[document.Object](root, "definitions")
	values, quoted := []any{}, []string{}
	for _, purpose := range names.Purposes {
		values, quoted = append(values, purpose), append(quoted, regexp.QuoteMeta(purpose))
		var unquoted any // what an editor makes of a purpose such as 1
		if yaml.Unmarshal([]byte(purpose), &unquoted) == nil && unquoted != nil && !slices.Contains(values, unquoted) {
			values = append(values, unquoted)
		}
	}
	purpose := document.Object{"anyOf": []any{
		document.Object{"enum": append(values, nil)},
		// With a placeholder, or as a block scalar.
		document.Object{"type": "string", "pattern": `\$\{|^(` + strings.Join(quoted, "|") + `)\n+$`, "patternErrorMessage": "Not a declared purpose."},
	}}
	definitions["purpose"] = purpose

	for _, selector := range []any{definitions["select"], document.Get[any](root, "properties", "selectors", "additionalProperties")} {
		properties := document.Get[document.Object](selector, "properties")
		if properties == nil {
			continue
		}
		one := document.Object{"$ref": "#/definitions/purpose"}
		properties["purpose"] = document.Object{
			"description": document.Get[string](properties, "purpose", "description"),
			"anyOf":       []any{one, document.Object{"type": "array", "items": one}},
		}
		document.Get[document.Object](properties, "exclude", "items")["examples"] = append([]string{}, slices.Sorted(slices.Values(names.Clusters))...)
	}
	if selection := document.Get[document.Object](definitions, "select"); selection != nil && len(names.Selectors) > 0 {
		selection["examples"] = names.Selectors
	}
}
