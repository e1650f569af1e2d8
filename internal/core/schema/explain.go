package schema

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// fault is one failed keyword, with the schema and the value at its place.
type fault struct {
	schema *jsonschema.Schema
	value  any
	path   []string
	where  diag.Locator
	found  *finding.List
}

func explain(failure *jsonschema.ValidationError, root *jsonschema.Schema, document any, where diag.Locator, found *finding.List) {
	for _, cause := range failure.Causes {
		explain(cause, root, document, where, found)
	}
	if len(failure.Causes) > 0 {
		return
	}
	f := fault{value: document, where: where, found: found}
	current := func() any { return f.value }
	f.schema = settle(root, current)
	for _, step := range strings.Split(failure.InstanceLocation, "/")[1:] {
		step, _ = url.PathUnescape(step) // escaped by the validator itself
		step = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if items, ok := f.value.([]any); ok {
			index, _ := strconv.Atoi(step)
			f.value = items[index]
		} else if fields, ok := f.value.(map[string]any); ok {
			f.value = fields[step]
		}
		f.path, f.schema = append(f.path, step), settle(member(f.schema, step), current)
	}
	f.report(path.Base(failure.KeywordLocation))
}

func (f fault) report(keyword string) {
	switch s := f.schema; keyword {
	case "additionalProperties":
		f.unknownKeys()
	case "required":
		f.missingKeys()
	case "type":
		f.wrongType()
	case "enum":
		f.notOneOf(s.Enum)
	case "const":
		f.notOneOf(s.Constant)
	case "pattern":
		if s.Pattern.String() == booleanPattern {
			f.must("be true or false").Hint("write true or false")
		} else {
			f.must("match %s", s.Pattern).Hint("leave out the characters that do not fit")
		}
	case "minLength", "minItems", "minProperties":
		f.must("not be empty").Hint("give it a value, or leave it out")
	case "maxLength":
		f.must("be at most %d characters long", s.MaxLength).Hint("shorten it")
	case "maxProperties":
		f.must("have at most %d of its keys", s.MaxProperties).Hint("keep one")
	default:
		f.must("meet the schema's %q rule", keyword).Hint("`roster schema` prints the schemas")
	}
}

// subject names the value as its author would: "labels", or an entry of "clusters".
func (f fault) subject() string {
	last := len(f.path) - 1
	if last < 0 {
		return "the document"
	}
	if _, err := strconv.Atoi(f.path[last]); err == nil && last > 0 {
		return fmt.Sprintf("an entry of %q", f.path[last-1])
	}
	return strconv.Quote(f.path[last])
}

func (f fault) must(format string, args ...any) finding.Draft {
	return f.found.Error("schema", f.where.Locate(f.path...), "%s must %s", f.subject(), fmt.Sprintf(format, args...))
}

func (f fault) unknownKeys() {
	fields, _ := f.value.(map[string]any)
	known := slices.Sorted(maps.Keys(f.schema.Properties))
keys:
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		for pattern := range f.schema.PatternProperties {
			if pattern.MatchString(key) {
				continue keys
			}
		}
		if slices.Contains(known, key) {
			continue
		}
		at := f.where.LocateKey(append(slices.Clone(f.path), key)...)
		if strings.Contains(key, ":") { // "token:abc" is one key, and its tail may be a credential
			at.Width = min(at.Width, strings.Index(key, ":"))
			f.found.Error("unknown-key", at, "unknown key starting %q", key[:strings.Index(key, ":")+1]).Hint("put a space after the colon")
		} else {
			f.found.Error("unknown-key", at, "unknown key %q", key).Suggest(key, "Known here", known)
		}
	}
}

func (f fault) missingKeys() {
	fields, _ := f.value.(map[string]any)
	for _, key := range f.schema.Required {
		if _, ok := fields[key]; !ok {
			f.found.Error("missing-field", f.where.Locate(f.path...), "%s needs %q", f.subject(), key).Hint("add %s: with a value", key)
		}
	}
}

var typeWords = map[string]string{
	"object": "a map", "array": "a list", "string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number",
}

// wrongType never quotes the value: text in place of a reference may be a credential.
func (f fault) wrongType() {
	var wanted []string
	for _, name := range f.schema.Types {
		if f.schema.Pattern != nil && f.schema.Pattern.String() == booleanPattern {
			name = "boolean"
		} else if slices.Contains(f.schema.Types, "string") && (name == "number" || name == "boolean") {
			continue // read as text
		}
		if word := typeWords[name]; word != "" && !slices.Contains(wanted, word) {
			wanted = append(wanted, word)
		}
	}
	got, hint := "a number", "put it in quotes if it is meant as text"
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
		got, hint = "text", "write "+wanted[0]
	}
	if _, isMap := f.value.(map[string]any); !isMap && len(f.schema.Properties) > 0 {
		hint = "it takes the keys " + strings.Join(slices.Sorted(maps.Keys(f.schema.Properties)), ", ")
	} else if slices.Contains(f.schema.Types, "array") && got != "a map" && got != "empty" {
		hint = "put it in brackets: [...]"
	}
	f.must("be %s, not %s", strings.Join(wanted, " or "), got).Hint("%s", hint)
}

func (f fault) notOneOf(values []any) {
	var allowed []string
	for _, value := range values {
		if value != nil {
			allowed = append(allowed, fmt.Sprint(value))
		}
	}
	typed := fmt.Sprint(f.value)
	f.found.Error("schema", f.where.Locate(f.path...), "%s cannot be %q", f.subject(), typed).Suggest(typed, "Allowed", allowed)
}
