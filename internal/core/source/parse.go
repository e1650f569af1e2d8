package source

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
)

// Parse returns a file's non-empty documents. If the file cannot be parsed to its end, it adds a finding and
// returns false.
func Parse(name string, data []byte, found *finding.List) (documents []*Node, ok bool) {
	// The parser reads YAML 1.2, yet refuses a file that says so.
	text := jsonAsYAML(strings.ReplaceAll("\n"+Decode(data), "\n%YAML 1.2", "\n%YAML 1.1")[1:])
	if offset, what := unreadable(text); offset >= 0 {
		found.Add(finding.Syntax, positionAt(name, text, offset), "the file holds %s", what).
			Hint("save it as UTF-8 or UTF-16 text")
		return nil, false
	}
	if !withinValueLimit(name, text, found) {
		return nil, false
	}
	p := parser{file: name, found: found, anchors: map[*yaml.Node]*anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, true
		} else if err != nil {
			reportSyntax(name, text, err, found)
			return nil, false
		}
		root := p.convert(document.Content[0], 0)
		if p.stopped {
			return nil, false
		}
		if root.Kind != Null {
			documents = append(documents, root)
		}
	}
}

// withinValueLimit bounds the parser's memory before it starts: nearly every value needs a separator.
func withinValueLimit(name, text string, found *finding.List) bool {
	separators := 0
	for _, separator := range []string{",", ": ", ":\n", "- ", "-\n", "[", "{", "? "} {
		separators += strings.Count(text, separator)
	}
	if separators > limit.FileEntries {
		found.Add(finding.Limit, diag.Position{File: name}, "the file has more than %d entries", limit.FileEntries).
			Hint("split it into several files")
	}
	return separators <= limit.FileEntries
}

func positionAt(name, text string, offset int) diag.Position {
	before := text[:offset]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return diag.Position{File: name, Line: strings.Count(before, "\n") + 1, Column: column + 1, Width: 1}
}

type parser struct {
	file    string
	found   *finding.List
	anchors map[*yaml.Node]*anchor
	size    int // of the values so far, with aliases written out
	aliased int // the part of size that aliases add
	deepest int
	stopped bool
}

type anchor struct {
	node         *Node // nil until its end is reached
	size, height int
}

func (p *parser) position(y *yaml.Node) diag.Position {
	width := 1
	switch {
	case y.Kind == yaml.AliasNode:
		width += len(y.Value)
	case y.Kind == yaml.MappingNode && y.Style&yaml.FlowStyle == 0 && len(y.Content) > 0:
		return p.position(y.Content[0])
	case y.Kind != yaml.ScalarNode || y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		width = utf8.RuneCountInString(y.Value) + 2
	default:
		width = max(1, utf8.RuneCountInString(y.Value))
	}
	return diag.Position{File: p.file, Line: y.Line, Column: y.Column, Width: width}
}

func (p *parser) stop(rule *finding.Rule, y *yaml.Node, hint, format string, args ...any) *Node {
	if !p.stopped {
		p.found.Add(rule, p.position(y), format, args...).Hint("%s", hint)
	}
	p.stopped = true
	return &Node{}
}

func (p *parser) convert(y *yaml.Node, depth int) *Node {
	var target *anchor
	reach := depth
	if y.Kind == yaml.AliasNode {
		target = p.anchors[y.Alias]
		if target == nil || target.node == nil {
			return p.stop(finding.Syntax, y, "point it at an anchor that ends before it", "alias *%s refers to itself",
				y.Value)
		}
		reach += target.height
	}
	p.deepest = max(p.deepest, reach)
	if p.stopped || reach > limit.Nesting {
		return p.stop(finding.Limit, y, "flatten the value", "values are nested more than %d deep", limit.Nesting)
	}
	if target != nil {
		return p.alias(y, target)
	}
	if y.Anchor == "" {
		return p.value(y, depth)
	}
	a, size, deepest := &anchor{}, p.size, p.deepest
	p.anchors[y], p.deepest = a, depth
	a.node = p.value(y, depth)
	a.node.HasAnchor = true
	a.size, a.height, p.deepest = p.size-size, p.deepest-depth, max(deepest, p.deepest)
	return a.node
}

func (p *parser) alias(y *yaml.Node, target *anchor) *Node {
	p.size += target.size
	p.aliased += target.size
	if p.aliased > limit.AliasBytes {
		return p.stop(finding.Limit, y, "use defaults, or fewer aliases of aliases", "aliases expand to more than %s",
			limit.Size(limit.AliasBytes))
	}
	if target.node.Kind != Scalar {
		return target.node
	}
	here := *target.node
	here.Pos, here.HasAnchor = p.position(y), false
	return &here
}

func (p *parser) value(y *yaml.Node, depth int) *Node {
	const overhead = 16 // bytes added for each value, so that empty values count too
	p.size += overhead + len(y.Value)
	n := &Node{Pos: p.position(y)}
	if y.Style&yaml.TaggedStyle != 0 && (!strings.HasPrefix(y.Tag, "!!") || y.Tag == "!!binary") {
		return p.stop(finding.Syntax, y, "write the plain value, in quotes if it starts with !",
			"YAML tags are not supported")
	}
	switch y.Kind {
	case yaml.SequenceNode:
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, item := range y.Content {
			n.Items[i] = p.convert(item, depth+1)
		}
	case yaml.MappingNode:
		n.Kind, n.Fields = Map, p.fields(y, depth)
		if y.Style&yaml.FlowStyle != 0 {
			n.style = flow
		}
	default:
		n.Kind, n.raw = Scalar, y.Value
		switch {
		case y.Tag == "!!null":
			n.Kind = Null
		case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
			n.style = block
		case y.Style != 0 && y.Tag == "!!str", y.Value == "":
			n.style = quoted
		}
	}
	return n
}

// fields reads a mapping. Its own keys win over merged ones, and an earlier merge over a later one.
func (p *parser) fields(y *yaml.Node, depth int) []Field {
	fields := make([]Field, 0, len(y.Content)/2)
	seen := make(map[string]int, 8)
	var merged []*Node
	for i := 0; i < len(y.Content) && !p.stopped; i += 2 {
		key, value := p.convert(y.Content[i], depth+1), p.convert(y.Content[i+1], depth+1)
		first, repeated := seen[key.raw]
		switch {
		case key.Kind == Map || key.Kind == List:
			p.stop(finding.Syntax, y.Content[i], `a value that starts with {{ needs quotes: "{{ .name }}"`,
				"a key must be a string")
		case y.Content[i].Tag == "!!merge" && value.Kind == List:
			merged = append(merged, value.Items...)
		case y.Content[i].Tag == "!!merge":
			merged = append(merged, value)
		case repeated:
			p.found.Add(finding.DuplicateKey, key.Pos, "key %q is given twice", key.raw).Also(fields[first].Pos).
				Hint("keep one; if this starts another list entry, it lacks its dash")
			fields[first].Value = value // as Helm and Argo CD read it
		default:
			seen[key.raw] = len(fields)
			fields = append(fields, Field{Key: key.raw, Pos: key.Pos, Value: value})
		}
	}
	for _, other := range merged {
		if other.Kind != Map {
			p.stop(finding.Syntax, y, "write <<: *anchor, with the anchor on a map", "only a map can be merged with <<")
		}
		for _, f := range other.Fields {
			if _, taken := seen[f.Key]; !taken {
				seen[f.Key], f.merged = len(fields), true
				fields = append(fields, f)
			}
		}
	}
	return fields
}
