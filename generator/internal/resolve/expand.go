package resolve

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// expander fills in placeholders from one cluster.
type expander struct {
	cluster  *source.Node
	found    *finding.List
	expanded bool // whether the placeholders in the cluster itself are already expanded

	patchedLabels map[string]string // of a cluster that is expanded
}

func (e expander) scalar(n *source.Node) string {
	if n == e.cluster.Get("name") {
		return n.Text() // a name is always literal
	}
	return e.text(n, nil)
}

// text expands one scalar. A label may refer to another label, so within lists the values that are being expanded.
func (e expander) text(scalar *source.Node, within []*source.Node) string {
	rest := scalar.Text()
	if !strings.Contains(rest, "${") {
		return rest
	}
	var out strings.Builder
	for {
		before, after, opened := strings.Cut(rest, "${")
		if !opened {
			return out.String() + rest
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			rest = after
			continue
		}
		name, after, closed := strings.Cut(after, "}")
		if !closed {
			e.found.Add(finding.UnknownPlaceholder, scalar.Pos, "a placeholder lacks its closing }").
				Hint("close it, or write $${ for a literal ${")
			return scalar.Text()
		}
		out.WriteString(before + e.lookUp(name, append(within, scalar)))
		rest = after
	}
}

func (e expander) lookUp(name string, within []*source.Node) string {
	const maxDepth = 3 // keeps a chain of labels that each repeat the next from growing without bound
	at := within[len(within)-1].Pos
	label, isLabel := strings.CutPrefix(name, "labels.")
	patched, isPatched := e.patchedLabels[label]
	var value *source.Node
	switch {
	case name == "name":
		return e.cluster.Get("name").Text()
	case name == "purpose":
		value = e.cluster.Get("purpose")
	case isLabel && isPatched && patched != fleet.StoredLabelValue:
		return patched
	case isLabel:
		value = e.cluster.Get("labels", label)
	default:
		hint := finding.Suggestion(name, "Known", []string{"name", "purpose", "labels.KEY"})
		meant := finding.Nearest(name, []string{"name", "purpose"})
		e.found.Add(finding.UnknownPlaceholder, at, "unknown placeholder ${%s}", name).
			Hint("%s. Write $${ for a literal ${", hint).Fix(name, meant)
		return "x"
	}
	switch {
	case value == nil:
		e.found.Add(finding.UnknownPlaceholder, at,
			"${%s} has no value for cluster %q", name, e.cluster.Get("name").Text()).
			Also(e.cluster.Locate("name")).Hint("give the cluster that value, or override this field on it")
	case e.expanded:
		return value.Text()
	case slices.Contains(within, value) || len(within) > maxDepth:
		e.found.Add(finding.UnknownPlaceholder, at,
			"${%s} refers to itself, or through more than %d other values", name, maxDepth).
			Hint("write the value without a placeholder")
	default:
		// No label is longer than 63 characters, so a longer one is refused anyway and need not be multiplied.
		text := e.text(value, within)
		return text[:min(len(text), 64)]
	}
	return "x" // passes the rules, so that one mistake gives one finding
}
