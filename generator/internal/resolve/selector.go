package resolve

import (
	"maps"
	"strconv"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
)

func namedSelectors(n *source.Node, f *fleet.Fleet, found *finding.List) []*fleet.Selector {
	var all []*fleet.Selector
	for _, entry := range n.Entries() {
		s := readSelector(entry.Value, entry.Pos, f, found)
		s.Name = entry.Key
		all = append(all, s)
	}
	return all
}

// selection reads the select key of an entry: a selector's name, or an inline selector.
func selection(section string, entry *source.Node, f *fleet.Fleet, found *finding.List) *fleet.Selector {
	n := entry.Get("select")
	if n == nil {
		found.Add(finding.MissingField, entry.Pos, "%q needs \"select\"", entry.Get("name").Text()).
			Hint("name a selector, or write select: {} for every cluster")
		return nil
	}
	return namedOrInline(n, entry.LocateKey("select"), section+"/"+entry.Get("name").Text(), f, found)
}

func namedOrInline(n *source.Node, at diag.Position, owner string, f *fleet.Fleet, found *finding.List) *fleet.Selector {
	if !n.Is(source.Scalar) {
		s := readSelector(n, at, f, found)
		s.Owner = owner
		return s
	}
	var names []string
	for _, s := range f.Selectors {
		if s.Name == n.Text() {
			return s
		}
		names = append(names, s.Name)
	}
	found.Add(finding.UnknownSelector, n.Pos, "unknown selector %q", n.Text()).Suggest(n.Text(), "Declared", names)
	return nil
}

func readSelector(n *source.Node, at diag.Position, f *fleet.Fleet, found *finding.List) *fleet.Selector {
	located := *n
	located.Pos = at
	s := &fleet.Selector{MatchLabels: n.Get("labels").TextMap(), Exclude: n.Get("exclude").Texts(), Source: &located}
	s.Purposes = n.Get("purpose").Texts()
	for _, e := range n.Get("matchExpressions").Elements() {
		s.MatchExpressions = append(s.MatchExpressions,
			fleet.Requirement{
				Key: e.Get("key").Text(), Operator: e.Get("operator").Text(), Values: e.Get("values").Texts(),
			})
	}

	// The type label keeps the selector from being empty. An empty one would also match Argo CD's implicit local
	// cluster.
	own := map[string]string{fleet.TypeLabel: "cluster"}
	if n.Has("active") {
		own[fleet.ActiveLabel] = strconv.FormatBool(n.Get("active").Bool())
	}
	if purposes := lists.SortedSet(s.Purposes); len(purposes) == 1 {
		own[fleet.PurposeLabel] = purposes[0]
	} else if len(purposes) > 1 {
		s.MatchExpressions = append(s.MatchExpressions,
			fleet.Requirement{Key: fleet.PurposeLabel, Operator: "In", Values: purposes})
	}
	for key, value := range own {
		if other, stated := s.MatchLabels[key]; stated && other != value {
			found.Add(finding.ConflictingFields, n.Locate("labels", key),
				"label %q must be %q for this selector", key, value).Hint("remove the label")
		}
	}
	maps.Copy(s.MatchLabels, own)

	for _, key := range []string{"purpose", "active"} {
		if n.Has(key) && len(f.Purposes) == 0 {
			found.Add(finding.ConflictingFields, n.LocateKey(key), "%s cannot be combined with purposes: []", key).
				Also(f.Source.LocateKey("purposes")).Hint("select by labels, or declare purposes")
		}
	}
	// A key without a value counts as absent, and an absent condition would select the whole fleet.
	for _, part := range n.Fields {
		if part.Value.Kind == source.Null && (part.Key == "purpose" || part.Key == "active") {
			found.Add(finding.OpenSelector, part.Pos, "%q has no value, so it selects every cluster", part.Key).
				Hint("give it a value, or remove it")
		}
	}
	return s
}
