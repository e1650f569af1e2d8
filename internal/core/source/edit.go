package source

import "slices"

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
