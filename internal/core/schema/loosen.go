package schema

import "slices"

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
		members, _ := s[group].(map[string]any)
		for _, member := range members {
			loosen(member)
		}
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		loosen(s[keyword])
	}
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
