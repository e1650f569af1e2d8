// Package source reads YAML and JSON files, and records the position of each value.
package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
)

// Kind is the shape of a Node.
type Kind uint8

// The kinds of Node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

type style uint8

const (
	plain style = iota
	quoted
	block
	flow // of a map
)

// Node is a value with its position. Aliases and merge keys are already followed, so nodes are
// shared and must not be changed. Reading is tolerant: a nil Node, or one of another kind, reads as
// absent, which lets every rule run on a file that the schema has already rejected.
type Node struct {
	Kind      Kind
	HasAnchor bool // an alias of a map or a list shares the node, and so has it too
	style     style
	raw       string
	Pos       diag.Position
	Items     []*Node
	Fields    []Field
}

// Field is one entry of a Map.
type Field struct {
	Key   string
	Pos   diag.Position
	Value *Node

	merged bool // by <<, from another map
}

func (n *Node) field(key string) *Field {
	if n != nil {
		for i := range n.Fields {
			if n.Fields[i].Key == key {
				return &n.Fields[i]
			}
		}
	}
	return nil
}

// Get follows map keys. A key with no value is absent.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		f := n.field(key)
		if f == nil || f.Value.Kind == Null {
			return nil
		}
		n = f.Value
	}
	return n
}

// Has reports whether the key has a value.
func (n *Node) Has(key string) bool { return n.Get(key) != nil }

// Mentions reports whether the key is written, with a value or without.
func (n *Node) Mentions(key string) bool { return n.field(key) != nil }

// OwnKey finds a key that is written directly in this map, and not merged in from another.
func (n *Node) OwnKey(key string) (at diag.Position, own bool) {
	if f := n.field(key); f != nil && !f.merged {
		return f.Pos, true
	}
	return at, false
}

// Flow reports whether a map is written in braces.
func (n *Node) Flow() bool { return n.style == flow }

// Is reports whether the node is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Blank reports whether the value is empty, as opposed to an explicit null.
func (n *Node) Blank() bool { return n.Kind == Null && n.raw == "" }

// Text is a scalar as typed. A block scalar of one line loses its final line break.
func (n *Node) Text() string {
	if !n.Is(Scalar) {
		return ""
	}
	if n.style == block {
		if line := strings.TrimRight(n.raw, "\n"); !strings.Contains(line, "\n") {
			return line
		}
	}
	return n.raw
}

// TextOr is Text, or the fallback where no scalar is given.
func (n *Node) TextOr(fallback string) string {
	if !n.Is(Scalar) {
		return fallback
	}
	return n.Text()
}

// Bool reads true, yes and on, quoted or not.
func (n *Node) Bool() bool {
	value, _ := ParseBool(n.Text())
	return value
}

// ParseBool parses true, yes and on, and false, no and off.
func ParseBool(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// Elements are the items of a List.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries are the fields of a Map that have a value.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	empty := func(f Field) bool { return f.Value.Kind == Null }
	if !slices.ContainsFunc(n.Fields, empty) {
		return n.Fields
	}
	return slices.DeleteFunc(slices.Clone(n.Fields), empty)
}

// Texts reads a list of scalars, or one scalar as a list of one.
func (n *Node) Texts() []string {
	if n.Is(Scalar) {
		return []string{n.Text()}
	}
	var texts []string
	for _, item := range n.Elements() {
		texts = append(texts, item.Text())
	}
	return texts
}

// TextMap reads a map of scalars. It is never nil.
func (n *Node) TextMap() map[string]string {
	texts := map[string]string{}
	for _, f := range n.Entries() {
		texts[f.Key] = f.Value.Text()
	}
	return texts
}

// Locate returns the position of a scalar. For a map or a list, it returns the position of its key.
func (n *Node) Locate(path ...string) diag.Position {
	value, key, whole := n.follow(path)
	if whole && value.Kind == Scalar {
		return value.Pos
	}
	return key
}

// LocateKey points at the last key of the path.
func (n *Node) LocateKey(path ...string) diag.Position {
	_, key, _ := n.follow(path)
	return key
}

func (n *Node) follow(path []string) (value *Node, key diag.Position, whole bool) {
	key = n.Pos
	for _, step := range path {
		if f := n.field(step); f != nil {
			n, key = f.Value, f.Pos
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items) {
			n, key = n.Items[i], n.Items[i].Pos
		} else {
			return n, key, false
		}
	}
	return n, key, true
}
