package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shape is one distinct subtree, however often it occurs.
type shape struct {
	schema *schema
	path   []string // the properties that lead to its shallowest occurrence
	uses   int
	name   string
}

// use is a place in the schema that holds a shape.
type use struct {
	shape   *shape
	replace func(*schema)
}

// fold moves the pinned subtrees, and every object that occurs more than once,
// into root's definitions. The ApplicationSet CRD spells out the Application
// template in every generator, at every depth, and is over a megabyte unfolded.
func fold(root *schema, pinned map[string]*schema) error {
	shapes, uses, err := survey(root, pinned)
	if err != nil {
		return err
	}
	root.Definitions = map[string]*schema{}
	for _, s := range shapes {
		if s.name != "" {
			root.Definitions[s.name] = s.schema
		}
	}
	for _, s := range shapes {
		if s.name != "" || s.uses < 2 || !hasFields(s.schema) {
			continue
		}
		if s.name = freeName(s.path, root.Definitions); s.name == "" {
			return fmt.Errorf("no free name for %s", strings.Join(s.path, "."))
		}
		root.Definitions[s.name] = s.schema
	}
	for _, u := range uses {
		if u.shape.name == "" {
			u.replace(u.shape.schema) // the one copy that survey entered, and so the folded one
		} else {
			u.replace(&schema{Ref: "#/definitions/" + u.shape.name})
		}
	}
	return nil
}

// hasFields reports whether s is an object with named fields, or a list of them.
func hasFields(s *schema) bool {
	return len(s.Properties) > 0 || s.Items != nil && hasFields(s.Items)
}

// survey walks root breadth first, so that the shallowest shape gets the
// shortest name. It enters each shape once: what repeats only because its
// parent does is left inline.
func survey(root *schema, pinned map[string]*schema) (shapes []*shape, uses []use, err error) {
	names := map[string]string{}
	for name, s := range pinned {
		text, err := json.Marshal(s)
		if err != nil {
			return nil, nil, err
		}
		names[string(text)] = name
	}

	byText := map[string]*shape{}
	shapes = []*shape{{schema: root}}
	for i := 0; i < len(shapes); i++ {
		for _, c := range children(shapes[i].schema) {
			text, err := json.Marshal(c.schema)
			if err != nil {
				return nil, nil, err
			}
			s := byText[string(text)]
			if s == nil {
				s = &shape{schema: c.schema, path: slices.Concat(shapes[i].path, c.step), name: names[string(text)]}
				byText[string(text)] = s
				shapes = append(shapes, s)
			}
			s.uses++
			uses = append(uses, use{s, c.replace})
		}
	}
	return shapes, uses, nil
}

type child struct {
	step    []string
	schema  *schema
	replace func(*schema)
}

func children(s *schema) []child {
	var out []child
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		out = append(out, child{[]string{name}, s.Properties[name], func(r *schema) { s.Properties[name] = r }})
	}
	if s.Items != nil {
		out = append(out, child{nil, s.Items, func(r *schema) { s.Items = r }})
	}
	if s.AdditionalProperties != nil {
		out = append(out, child{nil, s.AdditionalProperties, func(r *schema) { s.AdditionalProperties = r }})
	}
	return out
}

// freeName returns the shortest tail of path that is not taken, in camel case.
func freeName(path []string, taken map[string]*schema) string {
	name := ""
	for _, step := range slices.Backward(path) {
		if name != "" {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		name = step + name
		if taken[name] == nil {
			return name
		}
	}
	return ""
}
