package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// violation is one failed schema keyword, with the schema and the value that it applies to.
type violation struct {
	schema *node
	value  any
	path   []string
	where  diag.Locator
	found  *finding.List
}

func explain(
	failure *jsonschema.ValidationError, root *node, document any, where diag.Locator, found *finding.List,
) {
	for _, cause := range failure.Causes {
		explain(cause, root, document, where, found)
	}
	if len(failure.Causes) > 0 {
		return
	}
	f := violation{value: document, where: where, found: found}
	current := func() any { return f.value }
	f.schema = resolve(root, current)
	for _, step := range failure.InstanceLocation {
		if items, ok := f.value.([]any); ok {
			index, _ := strconv.Atoi(step)
			f.value = items[index]
		} else if fields, ok := f.value.(map[string]any); ok {
			f.value = fields[step]
		}
		f.path, f.schema = append(f.path, step), resolve(member(f.schema, step), current)
	}
	f.report(strings.Join(failure.ErrorKind.KeywordPath(), "/"))
}

func (f violation) report(keyword string) {
	switch s := f.schema; keyword {
	case "additionalProperties":
		f.unknownKeys()
	case "required":
		f.missingKeys()
	case "type":
		f.wrongType()
	case "enum", "const":
		f.notOneOf(s.allowedValues())
	case "pattern":
		f.wrongPattern()
	case "minLength", "minItems", "minProperties":
		f.must("not be empty").Hint("give it a value, or leave it out")
	case "maxLength":
		f.must("be at most %d characters long", *s.MaxLength).Hint("shorten it")
	case "maxProperties":
		f.must("have at most %d of its keys", *s.MaxProperties).Hint("keep one")
	case "":
		f.found.Add(finding.Schema, f.where.Locate(f.path...), "this cannot be written as JSON")
	default:
		f.must("meet the schema's %q rule", keyword).Hint("`roster schema` prints the schemas")
	}
}

func (f violation) wrongPattern() {
	switch pattern := f.schema.Pattern; pattern {
	case booleanPattern:
		f.must("be true or false").Hint("write true or false")
	case integerPattern:
		f.must("be an integer").Hint("write a whole number, with no decimal point or unit")
	default:
		f.must("match %s", pattern).Hint("leave out the characters that do not fit")
	}
}

// subject names the value as its author would: "labels", or an entry of "clusters".
func (f violation) subject() string {
	last := len(f.path) - 1
	if last < 0 {
		return "the document"
	}
	if _, err := strconv.Atoi(f.path[last]); err == nil && last > 0 {
		return fmt.Sprintf("an entry of %q", f.path[last-1])
	}
	return strconv.Quote(f.path[last])
}

func (f violation) must(format string, args ...any) finding.Draft {
	return f.found.Add(finding.Schema, f.where.Locate(f.path...), "%s must %s", f.subject(), fmt.Sprintf(format, args...))
}

func (f violation) unknownKeys() {
	fields, _ := f.value.(map[string]any)
	known := slices.Sorted(maps.Keys(f.schema.Properties))

	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if f.schema.declared(key) != nil {
			continue
		}
		at := f.where.LocateKey(append(slices.Clone(f.path), key)...)
		if strings.Contains(key, ":") { // "token:abc" is one key, and its tail may be a credential
			at.Width = min(at.Width, strings.Index(key, ":"))
			f.found.Add(finding.UnknownKey, at, "unknown key starting %q", key[:strings.Index(key, ":")+1]).
				Hint("put a space after the colon")
		} else {
			f.found.Add(finding.UnknownKey, at, "unknown key %q", key).Suggest(key, "Known here", known)
		}
	}
}

func (f violation) missingKeys() {
	fields, _ := f.value.(map[string]any)
	for _, key := range f.schema.Required {
		if _, ok := fields[key]; !ok {
			f.found.Add(finding.MissingField, f.where.Locate(f.path...), "%s needs %q", f.subject(), key).
				Hint("add %s: with a value", key)
		}
	}
}

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "a string",
	"boolean": "true or false", "integer": "an integer", "number": "a number",
}

// wrongType never quotes the value: a string in place of a reference may be a credential.
func (f violation) wrongType() {
	var wanted []string
	for _, name := range f.schema.Types {
		switch {
		case f.schema.Pattern == booleanPattern:
			name = "boolean"
		case f.schema.Pattern == integerPattern:
			name = "integer"
		case slices.Contains(f.schema.Types, "string") && (name == "number" || name == "boolean"):
			continue // read as a string
		}
		if word := typeNames[name]; word != "" && !slices.Contains(wanted, word) {
			wanted = append(wanted, word)
		}
	}
	got, hint := "a number", "put it in quotes if it is meant as a string"
	switch f.value.(type) {
	case nil:
		got, hint = "empty", "give it a value, or remove the line"
	case map[string]any:
		got, hint = "a map", "check the indentation; each entry of a list starts with a dash"
	case []any:
		got, hint = "a list", "remove the dashes or brackets"
	case bool:
		got = "a boolean"
	case string:
		got, hint = "a string", "write "+wanted[0]
	}
	_, isMap := f.value.(map[string]any)
	if !isMap && len(f.schema.Properties) > 0 {
		hint = "it takes the keys " + strings.Join(slices.Sorted(maps.Keys(f.schema.Properties)), ", ")
	} else if slices.Contains(f.schema.Types, "array") && !isMap && f.value != nil {
		hint = "put it in brackets: [...]"
	}
	f.must("be %s, not %s", strings.Join(wanted, " or "), got).Hint("%s", hint)
}

func (f violation) notOneOf(values []any) {
	values = lists.Filter(values, func(value any) bool { return value != nil })
	allowed := lists.Map(values, func(value any) string { return fmt.Sprint(value) })
	typed := fmt.Sprint(f.value)
	f.found.Add(finding.Schema, f.where.Locate(f.path...), "%s cannot be %q", f.subject(), typed).
		Suggest(typed, "Allowed", allowed)
}
