package main

import (
	"maps"
	"slices"
)

// union returns a schema that accepts what either release accepts. Nil stands
// for a field that a release lacks.
func union(a, b *schema) *schema {
	switch {
	case a == nil:
		return b
	case b == nil, b.never:
		return a
	case a.never:
		return b
	}
	out := &schema{Type: either(a.Type, b.Type), Enum: either(a.Enum, b.Enum)}
	if a.limits == b.limits {
		out.limits = a.limits
	}
	for _, name := range a.Required {
		if slices.Contains(b.Required, name) {
			out.Required = append(out.Required, name)
		}
	}
	out.Properties = map[string]*schema{}
	maps.Copy(out.Properties, a.Properties)
	for name, property := range b.Properties {
		out.Properties[name] = union(a.Properties[name], property)
	}
	// For these two keywords absence means "anything", which wins.
	if a.Items != nil && b.Items != nil {
		out.Items = union(a.Items, b.Items)
	}
	if a.AdditionalProperties != nil && b.AdditionalProperties != nil {
		out.AdditionalProperties = union(a.AdditionalProperties, b.AdditionalProperties)
	}
	return out
}

// either joins two lists of allowed values, where an empty list allows everything.
func either(a, b []string) []string {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	out := slices.Clone(a)
	for _, value := range b {
		if !slices.Contains(out, value) {
			out = append(out, value)
		}
	}
	return out
}
