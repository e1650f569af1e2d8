package schema

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
)

// node is one level of a JSON schema, with the keywords that the embedded schemas use. Decoding it is much quicker
// than compiling it for the validator.
type node struct {
	Ref            string `json:"$ref"`
	Definitions    map[string]*node
	If, Then, Else *node

	Types   typeList `json:"type"`
	Enum    []any
	Const   any
	Pattern string

	Items                         *node
	Required                      []string
	Properties, PatternProperties map[string]*node
	AdditionalProperties          otherKeys

	MinLength, MinItems, MinProperties int
	MaxLength, MaxItems, MaxProperties *int

	pointer      string                // to it, within its schema
	target       *node                 // of Ref
	values, keys func() *regexp.Regexp // that Pattern allows, and that it is an entry of patternProperties for
}

// typeList is written as a list, or as one name.
type typeList []string

func (t *typeList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*t = make(typeList, 1)
		return json.Unmarshal(data, &(*t)[0])
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// otherKeys is written as a schema, or as whether any are allowed.
type otherKeys struct {
	schema     *node
	areRefused bool
}

func (o *otherKeys) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &o.schema)
	}
	o.areRefused = string(data) == "false"
	return nil
}

// link fills in the fields that are not written.
func (n *node) link(root *node, pointer string) {
	n.pointer, n.target = pointer, root.Definitions[strings.TrimPrefix(n.Ref, "#/definitions/")]
	if n.Pattern != "" {
		n.values = lazy.Regexp(n.Pattern)
	}
	for keys, child := range n.PatternProperties {
		child.keys = lazy.Regexp(keys)
	}
	linkEach := func(keyword string, children map[string]*node) {
		for name, child := range children {
			child.link(root, pointer+"/"+keyword+"/"+url.PathEscape(pointerEscapes.Replace(name)))
		}
	}
	linkEach("definitions", n.Definitions)
	linkEach("properties", n.Properties)
	linkEach("patternProperties", n.PatternProperties)
	for keyword, child := range map[string]*node{
		"if": n.If, "then": n.Then, "else": n.Else, "items": n.Items, "additionalProperties": n.AdditionalProperties.schema,
	} {
		if child != nil {
			child.link(root, pointer+"/"+keyword)
		}
	}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// allowedValues is empty if neither enum nor const limits them.
func (n *node) allowedValues() []any {
	if n.Const != nil {
		return []any{n.Const}
	}
	return n.Enum
}

// declared returns the schema of a key that properties or patternProperties has, or nil.
func (n *node) declared(key string) *node {
	if property := n.Properties[key]; property != nil {
		return property
	}
	for _, property := range n.PatternProperties {
		if property.keys().MatchString(key) {
			return property
		}
	}
	return nil
}
