// Package selector is the one engine for label selectors: the roster's own, and those of ApplicationSets.
// Kubernetes' library does the matching.
package selector

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// Requirement is one condition on one label.
type Requirement struct {
	Key, Operator string
	Values        []string

	matcher *labels.Requirement
}

var operators = map[string]selection.Operator{
	"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
}

// NewRequirement takes an entry of matchExpressions. With an unknown operator, it matches nothing.
func NewRequirement(key, operator string, values []string) Requirement {
	// The library returns the requirement even with an error. Rules report invalid keys and values where
	// they are written, and Argo CD's post selectors compare strings that are not label values.
	matcher, _ := labels.NewRequirement(key, operators[operator], values)
	return Requirement{Key: key, Operator: operator, Values: values, matcher: matcher}
}

// WellFormed reports whether the operator is known, and has values exactly if it needs them.
func (r Requirement) WellFormed() bool {
	needsValues := r.Operator == "In" || r.Operator == "NotIn"
	return operators[r.Operator] != "" && needsValues == (len(r.Values) > 0)
}

// Matches reports whether the labels meet the requirement.
func (r Requirement) Matches(have labels.Labels) bool { return r.matcher.Matches(have) }

// Selector is requirements that must all hold.
type Selector []Requirement

// FromLabels turns matchLabels into requirements, sorted by key.
func FromLabels(matchLabels map[string]string) Selector {
	keys := slices.Sorted(maps.Keys(matchLabels))
	return lists.Map(keys, func(key string) Requirement { return NewRequirement(key, "In", []string{matchLabels[key]}) })
}

// Matches reports whether the labels meet every requirement.
func (s Selector) Matches(have map[string]string) bool {
	return !slices.ContainsFunc(s, func(r Requirement) bool { return !r.Matches(labels.Set(have)) })
}

// Uses reports whether a requirement tests the label.
func (s Selector) Uses(key string) bool {
	return slices.ContainsFunc(s, func(r Requirement) bool { return r.Key == key })
}

// FromRoster returns the label requirements of a selector in the roster. Its exclude list is not among them.
func FromRoster(s *fleet.Selector) Selector {
	all := FromLabels(s.MatchLabels)
	for _, r := range s.MatchExpressions {
		all = append(all, NewRequirement(r.Key, r.Operator, r.Values))
	}
	return all
}

// String is the selector as kubectl's -l takes it, without the type label that every cluster has.
func (s Selector) String() string {
	shown := lists.Filter(s, func(r Requirement) bool { return r.Key != fleet.TypeLabel })
	return strings.Join(lists.Map(shown, Requirement.String), ",")
}

// String is the requirement as kubectl's -l takes it.
func (r Requirement) String() string {
	switch {
	case r.Operator == "In" && len(r.Values) == 1:
		return r.Key + "=" + r.Values[0]
	case r.Operator == "Exists":
		return r.Key
	case r.Operator == "DoesNotExist":
		return "!" + r.Key
	}
	return fmt.Sprintf("%s %s (%s)", r.Key, strings.ToLower(r.Operator), strings.Join(r.Values, ","))
}

// Select returns the roster's clusters that a selector matches.
func Select(s *fleet.Selector, clusters []*fleet.Cluster) []*fleet.Cluster {
	requirements := FromRoster(s)
	return slices.DeleteFunc(slices.Clone(clusters), func(c *fleet.Cluster) bool {
		return !requirements.Matches(c.LabelsOnHub()) || slices.Contains(s.Exclude, c.Name)
	})
}
