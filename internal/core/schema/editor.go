package schema

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Names are what one fleet declares.
type Names struct {
	Purposes, Selectors, Clusters []string
	LabelRules                    []fleet.LabelRule // nil if any label is allowed
	HasDefault                    func(label string) bool
}

// ForEditor returns the schema for an editor. The roster's schema also gets Argo CD's Application template, which
// Roster itself checks on the generated ApplicationSet. With names, the schemas of the roster and of included
// files are narrowed to those names.
func (s *Schema) ForEditor(names *Names) []byte {
	if s != Roster && (s != Included || names == nil) {
		return s.JSON()
	}
	var root object.Object
	must(json.Unmarshal(s.JSON(), &root))
	if s == Roster {
		addTemplate(root)
	}
	if names != nil {
		narrow(root, names)
		narrowLabels(root, names)
	}
	hideNull(root)
	root["$comment"] = "+argocd:skip-file-rendering" // or an Application that syncs its folder would fail on it
	text, err := json.MarshalIndent(root, "", "  ")
	must(err)
	return append(text, '\n')
}

func addTemplate(root object.Object) {
	const prefix = "argocd-"
	var argo object.Object
	must(json.Unmarshal(bytes.ReplaceAll(ApplicationSet.JSON(), []byte("#/definitions/"),
		[]byte("#/definitions/"+prefix)), &argo))
	loosen(argo)
	definitions := object.Get[object.Object](root, "definitions")
	for name, definition := range object.Get[object.Object](argo, "definitions") {
		definitions[prefix+name] = definition
	}
	delete(object.Get[object.Object](definitions, prefix+"spec"), "required") // Roster supplies those
	set := object.Get[object.Object](root, "properties", "applicationSets", "items", "properties")
	for _, key := range []string{"template", "spec"} {
		set[key] = object.Object{
			"description": object.Get[string](set, key, "description"), "$ref": "#/definitions/" + prefix + key,
		}
	}
}

// narrow allows only the declared purposes. Selector and cluster names are only offered as completions,
// because users add new ones often.
func narrow(root object.Object, names *Names) {
	definitions := object.Get[object.Object](root, "definitions")
	definitions["purpose"] = oneOf(names.Purposes, "Not a declared purpose.")
	for _, properties := range selectorProperties(root) {
		one := object.Object{"$ref": "#/definitions/purpose"}
		properties["purpose"] = object.Object{
			"description": object.Get[string](properties, "purpose", "description"),
			"anyOf":       []any{one, object.Object{"type": "array", "items": one}},
		}
		object.Get[object.Object](properties, "exclude", "items")["examples"] = append([]string{},
			slices.Sorted(slices.Values(names.Clusters))...)
	}
	if selection := object.Get[object.Object](definitions, "select"); selection != nil && len(names.Selectors) > 0 {
		selection["examples"] = names.Selectors
	}
}

// selectorProperties returns the properties of each place in the schema that describes a selector.
func selectorProperties(root object.Object) []object.Object {
	all := []object.Object{
		object.Get[object.Object](root, "definitions", "select", "properties"),
		object.Get[object.Object](root, "properties", "selectors", "additionalProperties", "properties"),
		object.Get[object.Object](root, "properties", "labelRules", "additionalProperties", "properties", "required", "properties"),
	}
	return lists.Filter(all, func(properties object.Object) bool { return properties != nil })
}

// oneOf allows the listed strings, however an editor parses them.
func oneOf(allowed []string, message string) object.Object {
	values := lists.Map(allowed, func(text string) any { return text })
	quoted := lists.Map(allowed, regexp.QuoteMeta)
	var unquoted []any // how an editor parses a value such as 1 or true
	for _, text := range allowed {
		var value any
		if yaml.Unmarshal([]byte(text), &value) == nil && value != nil && value != any(text) {
			unquoted = append(unquoted, value)
		}
	}
	// With a placeholder, as a block scalar, or left empty.
	other := noneOf("number", "boolean", "object", "array")
	other["pattern"], other["patternErrorMessage"] = `\$\{|^(`+strings.Join(quoted, "|")+`)\n+$`, message
	if len(allowed) == 0 {
		return other
	}
	return object.Object{"anyOf": []any{object.Object{"enum": append(values, unquoted...)}, other}}
}

// noneOf allows null without naming it. An editor offers null as a completion wherever a schema names it.
func noneOf(types ...string) object.Object { return object.At(types, "not", "type") }

// hideNull moves null out of every list of choices. A key with no value stays valid.
func hideNull(node any) {
	for _, item := range object.Get[[]any](node) {
		hideNull(item)
	}
	s := object.Get[object.Object](node)
	for _, child := range s {
		hideNull(child)
	}
	if values := object.Get[[]any](s, "enum"); slices.Contains(values, nil) {
		delete(s, "enum")
		s["anyOf"] = []any{
			object.Object{"enum": slices.DeleteFunc(values, func(value any) bool { return value == nil })},
			noneOf("string", "number", "boolean", "object", "array"),
		}
		delete(s, "type")
	}
}

// booleanPattern matches the strings that source.ParseBool accepts.
const booleanPattern = `^(true|True|TRUE|yes|Yes|YES|on|On|ON|false|False|FALSE|no|No|NO|off|Off|OFF)$`

// integerPattern matches an integer in quotes.
const integerPattern = `^[-+]?[0-9]+$`

// loosen changes a schema document in place, so that it allows everything that Read accepts. An editor sees 1.10
// as a number and an empty key as null, and must not report an error for what Roster reads correctly.
func loosen(node any) {
	s, ok := node.(map[string]any)
	if !ok {
		return
	}
	for _, group := range []string{"properties", "definitions"} {
		for _, member := range object.Get[object.Object](s, group) {
			loosen(member)
		}
	}
	loosen(s["items"])
	loosen(s["additionalProperties"])
	if values, ok := s["enum"].([]any); ok {
		s["enum"] = append(values, nil)
	}
	types, _ := s["type"].([]any)
	if name, ok := s["type"].(string); ok {
		types = []any{name}
	}
	switch {
	case len(types) == 0:
		return
	case slices.Contains(types, "string"):
		types = append(types, "number", "boolean")
	case slices.Contains(types, "boolean"):
		types, s["pattern"], s["patternErrorMessage"] = append(types, "string"), booleanPattern, "Expected true or false."
	case slices.Contains(types, "integer"):
		types, s["pattern"], s["patternErrorMessage"] = append(types, "string"), integerPattern, "Expected a whole number."
	}
	s["type"] = append(types, "null")
}
