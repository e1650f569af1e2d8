package check

import (
	"slices"
	"strconv"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/selector"
)

func selectors(f *fleet.Fleet, found *finding.List) {
	for _, s := range f.AllSelectors() {
		before := len(*found)
		selectorLabels(f, s, found)
		selectorExclusions(f, s, found)
		if len(*found) == before && len(f.Clusters) > 0 && !f.HasTree() && len(selector.Select(s, f.Clusters)) == 0 {
			found.Add(finding.EmptySelector, s.Source.Locate(), "the selector matches no cluster").
				Hint("compare it with the clusters' labels; `roster clusters` lists them")
		}
	}
}

func selectorLabels(f *fleet.Fleet, s *fleet.Selector, found *finding.List) {
	value := func(key, value string, at diag.Position) {
		switch {
		case key == fleet.PurposeLabel && len(f.Purposes) > 0:
			declared(f, value, at, found)
		case key == fleet.ActiveLabel && len(f.Purposes) > 0 && value != "true" && value != "false":
			found.Add(finding.InvalidSelector, at, "label %s is never %q", key, value).Hint("write true or false")
		default:
			labelValue(value, at, found)
		}
	}
	for key, wanted := range s.MatchLabels {
		at := s.Source.Locate("labels", key)
		if key == fleet.PurposeLabel && s.Source.Locate("purpose") != s.Source.Locate() {
			at = purposeAt(s, wanted)
		}
		labelKey(key, s.Source.LocateKey("labels", key), found)
		value(key, wanted, at)
	}
	for i, r := range s.MatchExpressions {
		here := place{s.Source, []string{"matchExpressions", strconv.Itoa(i)}}
		written := here.value("operator") != s.Source.Locate("matchExpressions") // otherwise it was generated from a list of purposes
		labelKey(r.Key, here.value("key"), found)
		for j, wanted := range r.Values {
			at := s.Source.Locate("matchExpressions", strconv.Itoa(i), "values", strconv.Itoa(j))
			if !written {
				at = purposeAt(s, wanted)
			}
			value(r.Key, wanted, at)
		}
		if takesValues := r.Operator == "In" || r.Operator == "NotIn"; takesValues != (len(r.Values) > 0) {
			found.Add(finding.InvalidSelector, here.value("operator"),
				"operator %s cannot have %d values", r.Operator, len(r.Values)).
				Hint("In and NotIn need values; Exists and DoesNotExist take none")
		}
	}
}

func purposeAt(s *fleet.Selector, purpose string) diag.Position {
	index := strconv.Itoa(slices.Index(s.Purposes, purpose))
	if at := s.Source.Locate("purpose", index); at != s.Source.LocateKey("purpose") {
		return at
	}
	return s.Source.Locate("purpose")
}

func selectorExclusions(f *fleet.Fleet, s *fleet.Selector, found *finding.List) {
	if len(s.Exclude) == 0 || f.HasTree() { // the tree may register more clusters
		return
	}
	names := make([]string, len(f.Clusters))
	for i, c := range f.Clusters {
		names[i] = c.Name
	}
	for i, name := range s.Exclude {
		if !slices.Contains(names, name) {
			found.Add(finding.UnknownCluster, s.Source.Locate("exclude", strconv.Itoa(i)), "unknown cluster %q", name).
				Suggest(name, "Clusters", names)
		}
	}
}
