// Package yamledit changes values in the text of a YAML file, and keeps the lines around them as they are.
package yamledit

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// File is a text, with the edits so far.
type File struct {
	lines     []string
	documents []*yaml.Node
	wanted    []any // what the documents must decode to once they are edited
	entries   map[*yaml.Node]entry
}

// entry is a key of a block map with its value, or an item of a block list. It is written again as a whole.
type entry struct {
	parent, key, value *yaml.Node // the key is nil for an item
	start, end, column int        // its lines from 0, without the end; none for a new key
}

// Place is a value in a file.
type Place struct {
	document int
	path     []string
}

// Below returns the place at some keys and indexes further down.
func (p Place) Below(steps ...string) Place { return Place{p.document, slices.Concat(p.path, steps)} }

// Top returns the top of the place's document.
func (p Place) Top() Place { return Place{document: p.document} }

// Parse reads a file.
func Parse(text []byte) (*File, error) {
	documents, values, err := decode(text)
	return &File{lines: slices.Collect(strings.Lines(string(text))), documents: documents, wanted: values, entries: map[*yaml.Node]entry{}}, err
}

func decode(text []byte) (documents []*yaml.Node, values []any, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		var value any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, values, nil
		}
		if err != nil {
			return nil, nil, err
		}
		if err := document.Decode(&value); err != nil {
			return nil, nil, err
		}
		documents, values = append(documents, document.Content[0]), append(values, value)
	}
}

// Find returns the map in which a key has a value, on a given line.
func (f *File) Find(line int, key, value string) (Place, bool) {
	var search func(n *yaml.Node, at Place) (Place, bool)
	search = func(n *yaml.Node, at Place) (Place, bool) {
		if _, own := child(n, key); own != nil && own.Line == line && own.Value == value {
			return at, true
		}
		for i, below := range n.Content {
			step := strconv.Itoa(i)
			if n.Kind == yaml.MappingNode {
				step = n.Content[i-i%2].Value
			}
			if found, isFound := search(below, at.Below(step)); isFound {
				return found, true
			}
		}
		return Place{}, false
	}
	for i, document := range slices.Backward(f.documents) {
		if document.Line <= line {
			return search(document, Place{document: i})
		}
	}
	return Place{}, false
}

// Get returns the decoded value at a place, or nil.
func (f *File) Get(at Place) any { return object.Lookup(f.wanted[at.document], at.path) }

// child returns nil for a value that is not there, and no key for the item of a list.
func child(n *yaml.Node, step string) (key, value *yaml.Node) {
	if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode && i < len(n.Content) {
		return nil, n.Content[i]
	}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == step {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

// Set gives a place a value, and adds the maps that lead to it. With nil, it removes the key.
func (f *File) Set(at Place, value any) {
	f.wanted[at.document] = object.With(f.wanted[at.document], at.path, value)
	n := f.documents[at.document]
	var parent, key *yaml.Node
	innermost := f.entryOf(&yaml.Node{Content: []*yaml.Node{n}}, nil, n) // it stays that in a document in braces
	isInBlock := true
	for i, step := range at.path {
		isInBlock = isInBlock && n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0 && f.entries[n].value == nil
		parent = n
		key, n = child(parent, step)
		// A key that comes through an alias or a merge key is shared with other places, so this one gets a copy.
		if n == nil || n.Kind == yaml.AliasNode || n.Tag == "!!null" {
			key, n = ownEntry(parent, step, key, n)
			at.path = at.path[:i+1]
		}
		if isInBlock {
			innermost = f.entryOf(parent, key, n)
		}
		if len(at.path) == i+1 {
			break
		}
	}

	if _, isKnown := f.entries[innermost.value]; !isKnown {
		f.entries[innermost.value] = innermost
	}
	if value := f.Get(at); value == nil {
		parent.Content = slices.DeleteFunc(parent.Content, func(each *yaml.Node) bool { return each == key || each == n })
	} else {
		replace(n, value)
	}
}

// replace keeps the node's style and comment, and those of the items that stay in a list of scalars.
func replace(n *yaml.Node, value any) {
	old := *n
	_ = n.Encode(value) // it was decoded, or is a plain value
	n.Style, n.LineComment = n.Style|old.Style&yaml.FlowStyle, old.LineComment
	for i, item := range n.Content {
		isSame := func(other *yaml.Node) bool {
			return other.Kind == yaml.ScalarNode && other.Tag == item.Tag && other.Value == item.Value
		}
		if n.Kind == yaml.SequenceNode {
			n.Content[i] = cmp.Or(lists.Find(old.Content, isSame), item)
		}
	}
}

// ownEntry adds a key to a map, unless it is there.
func ownEntry(parent *yaml.Node, step string, key, value *yaml.Node) (_, _ *yaml.Node) {
	if value == nil {
		key, value = &yaml.Node{Kind: yaml.ScalarNode, Value: step}, &yaml.Node{}
		parent.Content = append(parent.Content, key, value)
	}
	return key, value
}

func (f *File) entryOf(parent, key, value *yaml.Node) entry {
	e := entry{parent: parent, key: key, value: value}
	switch {
	case key == nil:
		e.start, e.column = value.Line-1, value.Column-1
		e.end = f.endOf(e.start, parent.Column-1, false)
	case key.Line == 0: // it is new, and goes after the last line of the map
		e.column = parent.Content[0].Column - 1
		e.end = f.endOf(parent.Content[0].Line-1, e.column-1, false)
		e.start = e.end
	default:
		e.start, e.column = key.Line-1, key.Column-1
		e.end = f.endOf(e.start, e.column, true)
	}
	return e
}

// endOf returns the line after the last one that is indented further than a column, without the comments at the end.
func (f *File) endOf(start, column int, hasUnindentedList bool) (end int) {
	end = start + 1
	for i := end; i < len(f.lines) && !strings.HasPrefix(f.lines[i], "---"); i++ {
		text := strings.TrimSpace(f.lines[i])
		indent := len(f.lines[i]) - len(strings.TrimLeft(f.lines[i], " "))
		continues := hasUnindentedList && indent == column && strings.IndexAny(text, "-]}") == 0
		switch {
		case text == "" || text[0] == '#' && indent <= max(column, 0): // a deeper one may be a line of a block scalar
		case indent > column || continues:
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// Text returns the file with its edits. It is false if that would not decode to exactly the wanted values, as when
// another place refers to an edited anchor.
func (f *File) Text() ([]byte, bool) {
	lines := slices.Clone(f.lines)
	newline := "\n"
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += newline
	}
	// From the bottom, so that the line numbers hold. Of two new keys after one line, the deeper one ends up first.
	bottomFirst := func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.start, a.start), cmp.Compare(b.end, a.end), cmp.Compare(a.column, b.column), cmp.Compare(b.index(), a.index()))
	}
	entries := slices.SortedFunc(maps.Values(f.entries), bottomFirst)
	for _, e := range entries {
		isInside := func(outer entry) bool {
			return outer.column < e.column && outer.start <= e.start && e.end <= outer.end && outer.start < outer.end
		}
		if !slices.ContainsFunc(entries, isInside) {
			lines = slices.Replace(lines, e.start, e.end, f.write(e, newline)...)
		}
	}
	text := []byte(strings.Join(lines, ""))
	_, values, err := decode(text)
	return text, err == nil && reflect.DeepEqual(values, f.wanted)
}

// index is -1 for an entry that has been removed.
func (e entry) index() int { return slices.Index(e.parent.Content, e.value) }

func (f *File) write(e entry, newline string) []string {
	if e.index() < 0 {
		return nil
	}
	n := e.value
	if e.key != nil {
		n = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{e.key, e.value}}
		e.key.HeadComment, e.key.FootComment = "", "" // they are outside its lines
	}
	e.value.HeadComment, e.value.FootComment = "", ""
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(n), encoder.Close()) // Text checks the result
	indent := strings.Repeat(" ", e.column)
	lines := lists.Map(strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n"), func(line string) string { return indent + line + newline })
	if e.start < e.end { // the first line may start with the dash of a list
		lines[0] = f.lines[e.start][:min(e.column, len(f.lines[e.start]))] + lines[0][e.column:]
	}
	return lines
}
