package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// schema is the part of JSON Schema draft-07 that the output uses.
type schema struct {
	Dialect string   `json:"$schema,omitempty"`
	Comment string   `json:"$comment,omitempty"`
	Title   string   `json:"title,omitempty"`
	Ref     string   `json:"$ref,omitempty"`
	Type    types    `json:"type,omitempty"`
	Const   string   `json:"const,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	limits
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties *schema            `json:"additionalProperties,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Definitions          map[string]*schema `json:"definitions,omitempty"`

	// never marks the schema `false`, which nothing satisfies.
	never bool
}

// limits are the keywords that a CRD and draft-07 spell alike.
type limits struct {
	Pattern       string `json:"pattern,omitempty"`
	MinLength     int    `json:"minLength,omitempty"`
	MaxLength     int    `json:"maxLength,omitempty"`
	MinProperties int    `json:"minProperties,omitempty"`
	MaxProperties int    `json:"maxProperties,omitempty"`
}

// MarshalJSON writes the schema that nothing satisfies as `false`.
func (s *schema) MarshalJSON() ([]byte, error) {
	if s.never {
		return []byte("false"), nil
	}
	type plain schema
	return json.Marshal((*plain)(s))
}

// types is the value of the `type` keyword.
type types []string

// MarshalJSON writes a single type without the brackets.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// at follows a dotted path of properties, stepping into the items of any list on the way.
func (s *schema) at(path string) (*schema, error) {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if s = s.Properties[name]; s == nil {
			return nil, fmt.Errorf("the CRD has no %q in %s", name, path)
		}
		if s.Items != nil {
			s = s.Items
		}
	}
	return s, nil
}

func typed(name string) *schema { return &schema{Type: types{name}} }

func oneOf(values ...string) *schema { return &schema{Type: types{"string"}, Enum: values} }

func listOf(item *schema) *schema { return &schema{Type: types{"array"}, Items: item} }

func mapOf(value *schema) *schema {
	return &schema{Type: types{"object"}, AdditionalProperties: value}
}

func object(properties map[string]*schema, required ...string) *schema {
	return &schema{
		Type:                 types{"object"},
		Required:             required,
		Properties:           properties,
		AdditionalProperties: &schema{never: true},
	}
}
