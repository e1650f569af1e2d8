package schema

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// conforms is the quick way to a yes. The validator prepares an explanation at every step, which
// costs more than building the objects does, so it is asked only after a no. Tests hold the two to the
// same verdicts, and the schemas to the keywords read here.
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
	if kind == "" || len(s.Types) > 0 && !slices.Contains(s.Types, kind) && (kind != "integer" || !slices.Contains(s.Types, "number")) {
		return false
	}
	for _, allowed := range [][]any{s.Enum, s.Constant} {
		if len(allowed) > 0 && (kind == "object" || kind == "array" || !slices.Contains(allowed, value)) {
			return false
		}
	}
	switch v := value.(type) {
	case string:
		return (s.MinLength < 0 && s.MaxLength < 0 || within(utf8.RuneCountInString(v), s.MinLength, s.MaxLength)) && (s.Pattern == nil || s.Pattern.MatchString(v))
	case []any:
		items, _ := s.Items.(*jsonschema.Schema)
		return within(len(v), s.MinItems, s.MaxItems) && (items == nil || !slices.ContainsFunc(v, func(item any) bool { return !conforms(items, item) }))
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
		if of == nil && s.AdditionalProperties == false || of != nil && !conforms(of, value) {
			return false
		}
	}
	return true
}

// within takes -1 for no bound.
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
