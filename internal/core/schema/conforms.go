package schema

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// conforms is a fast check that a value is valid. The validator library prepares an explanation at every step,
// which costs more than building the objects, so it runs only when this check fails. Tests verify that both agree,
// and that the schemas use only the keywords that are implemented here.
func conforms(s *jsonschema.Schema, value any) bool {
	if s.If != nil {
		if conforms(s.If, value) {
			return conforms(s.Then, value)
		}
		return conforms(s.Else, value)
	}
	if s.Ref != nil {
		return conforms(s.Ref, value)
	}
	kind := kindOf(value)
	typeAllowed := len(s.Types) == 0 || slices.Contains(s.Types, kind)
	if kind == "integer" && !typeAllowed {
		typeAllowed = slices.Contains(s.Types, "number")
	}
	if kind == "" || !typeAllowed {
		return false
	}
	for _, allowed := range [][]any{s.Enum, s.Constant} {
		if len(allowed) > 0 && (kind == "object" || kind == "array" || !slices.Contains(allowed, value)) {
			return false
		}
	}
	switch v := value.(type) {
	case string:
		hasLengthLimit := s.MinLength >= 0 || s.MaxLength >= 0
		if hasLengthLimit && !within(utf8.RuneCountInString(v), s.MinLength, s.MaxLength) {
			return false
		}
		return s.Pattern == nil || s.Pattern.MatchString(v)
	case []any:
		items, _ := s.Items.(*jsonschema.Schema)
		if !within(len(v), s.MinItems, s.MaxItems) {
			return false
		}
		return items == nil || !slices.ContainsFunc(v, func(item any) bool { return !conforms(items, item) })
	case map[string]any:
		return within(len(v), s.MinProperties, s.MaxProperties) && fieldsConform(s, v)
	}
	return true
}

func fieldsConform(s *jsonschema.Schema, fields map[string]any) bool {
	for _, key := range s.Required {
		if _, present := fields[key]; !present {
			return false
		}
	}
	for key, value := range fields {
		of := s.Properties[key]
		for pattern, matching := range s.PatternProperties {
			if of == nil && pattern.MatchString(key) {
				of = matching
			}
		}
		if of == nil {
			of, _ = s.AdditionalProperties.(*jsonschema.Schema)
		}
		if of == nil && s.AdditionalProperties == false {
			return false
		}
		if of != nil && !conforms(of, value) {
			return false
		}
	}
	return true
}

// within reports whether n is within the bounds. A bound of -1 means that there is none.
func within(n, least, most int) bool { return n >= least && (most < 0 || n <= most) }

func kindOf(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	case int64:
		return "integer"
	case float64:
		if v == math.Trunc(v) {
			return "integer"
		}
		return "number"
	}
	return ""
}
