package source

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// Convert turns the tree into maps and slices, with each scalar read by the given function.
func (n *Node) Convert(scalar func(*Node) any) any {
	switch {
	case n.Is(Scalar):
		return scalar(n)
	case n.Is(List):
		return lists.Map(n.Items, func(item *Node) any { return item.Convert(scalar) })
	case n.Is(Map):
		fields := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			fields[f.Key] = f.Value.Convert(scalar)
		}
		return fields
	}
	return nil
}

// AsText reads every scalar as a string.
func AsText(n *Node) any { return n.Text() }

// AsTyped reads a number or boolean only where it prints back as it was typed: 3 and true, but not
// 1.10, 007 or no.
func AsTyped(n *Node) any {
	switch value := AsKubernetes(n).(type) {
	case bool:
		if strconv.FormatBool(value) == n.raw {
			return value
		}
	case int64:
		// Argo CD passes numbers to templates as floats, and those print as 1e+06 from a million on.
		if strconv.FormatInt(value, 10) == n.raw && value < 1e6 && value > -1e6 {
			return value
		}
	}
	return n.Text()
}

var float = lazy.Regexp(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)

// AsKubernetes reads a scalar as kubectl, Helm and Argo CD do, by YAML 1.1: no is false, 010 is 8.
func AsKubernetes(n *Node) any {
	if n.style != plain {
		return n.raw
	}
	if value, ok := ParseBool(n.raw); ok {
		return value
	}
	switch first := n.raw[0]; {
	case strings.EqualFold(n.raw, "y") || strings.EqualFold(n.raw, "n"):
		return first == 'y' || first == 'Y'
	case first != '+' && first != '-' && first != '.' && (first < '0' || first > '9'):
		return n.raw
	}
	digits := strings.ReplaceAll(n.raw, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(digits, 64); err == nil && float().MatchString(digits) {
		if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number)
		}
		return number
	}
	return n.raw
}

// With returns the map with the field added or replaced.
func (n *Node) With(f Field) *Node {
	out := *n
	out.Fields = slices.Clone(n.Fields)
	if old := out.field(f.Key); old != nil {
		*old = f
	} else {
		out.Fields = append(out.Fields, f)
	}
	return &out
}

// Without returns the map without these keys.
func (n *Node) Without(keys ...string) *Node {
	if !slices.ContainsFunc(keys, n.Mentions) {
		return n
	}
	out := *n
	out.Fields = slices.DeleteFunc(slices.Clone(n.Fields), func(f Field) bool { return slices.Contains(keys, f.Key) })
	return &out
}

// Rewrite returns the tree with each scalar's text passed through change. What did not change is shared.
func (n *Node) Rewrite(change func(scalar *Node) string) *Node {
	if n == nil {
		return nil
	}
	if n.Kind == Scalar {
		if text := change(n); text != n.Text() {
			out := &Node{Kind: Scalar, style: quoted, raw: text, Pos: n.Pos}
			// Unquoted, it may turn into a number or a boolean, as long as nothing of the text is lost.
			if typed := (&Node{Kind: Scalar, raw: text}); n.style == plain && text != "" && AsTyped(typed) != text {
				out.style = plain
			}
			return out
		}
		return n
	}
	out := n
	own := func() *Node {
		if out == n {
			out = &Node{Kind: n.Kind, Pos: n.Pos, Items: slices.Clone(n.Items), Fields: slices.Clone(n.Fields)}
		}
		return out
	}
	for i, item := range n.Items {
		if changed := item.Rewrite(change); changed != item {
			own().Items[i] = changed
		}
	}
	for i, f := range n.Fields {
		if changed := f.Value.Rewrite(change); changed != f.Value {
			own().Fields[i].Value = changed
		}
	}
	return out
}

// Scalars visits every scalar, with the map keys that lead to it. The path is reused between visits.
func (n *Node) Scalars(visit func(path []string, scalar *Node)) {
	n.scalars(make([]string, 0, 16), visit)
}

func (n *Node) scalars(path []string, visit func([]string, *Node)) {
	if n == nil {
		return
	}
	if n.Kind == Scalar {
		visit(path, n)
	}
	for _, item := range n.Items {
		item.scalars(path, visit)
	}
	for _, f := range n.Fields {
		f.Value.scalars(append(path, f.Key), visit)
	}
}
