package schema

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// conforms is a fast check that a value is valid. The validator library prepares an explanation at every step,
// which costs more than building the objects, so it runs only when this check fails. Tests verify that both agree,
// and that the schemas use only the keywords that are implemented here.
func conforms(s *node, value any) bool {
	if s.If != nil {
		if conforms(s.If, value) {
			return conforms(s.Then, value)
		}
		return conforms(s.Else, value)
	}
	if s.target != nil {
		return conforms(s.target, value)
	}
	kind := kindOf(value)
	typeAllowed := len(s.Types) == 0 || slices.Contains(s.Types, kind)
	if kind == "integer" && !typeAllowed {
		typeAllowed = slices.Contains(s.Types, "number")
	}
	if kind == "" || !typeAllowed {
		return false
	}
	if allowed := s.allowedValues(); len(allowed) > 0 && (kind == "object" || kind == "array" || !slices.Contains(allowed, value)) {
		return false
	}
	switch v := value.(type) {
	case string:
		hasLengthLimit := s.MinLength > 0 || s.MaxLength != nil
		if hasLengthLimit && !within(utf8.RuneCountInString(v), s.MinLength, s.MaxLength) {
			return false
		}
		return s.Pattern == "" || s.values().MatchString(v)
	case []any:

		if !within(len(v), s.MinItems, s.MaxItems) {
			return false
		}
		return s.Items == nil || !slices.ContainsFunc(v, func(item any) bool { return !conforms(s.Items, item) })
	case map[string]any:
		return within(len(v), s.MinProperties, s.MaxProperties) && fieldsConform(s, v)
	}
	return true
}

func fieldsConform(s *node, fields map[string]any) bool {
	for _, key := range s.Required {
		if _, present := fields[key]; !present {
			return false
		}
	}
	for key, value := range fields {
		of := cmp.Or(s.declared(key), s.AdditionalProperties.schema)
		if of == nil && s.AdditionalProperties.areRefused {
			return false
		}
		if of != nil && !conforms(of, value) {
			return false
		}
	}
	return true
}

func within(n, least int, most *int) bool { return n >= least && (most == nil || n <= *most) }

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
