package hub

import (
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/selector"
)

// Match is the answer of a selector for labels that may be unknown.
type Match int

// The answers of a selector.
const (
	NoMatch Match = iota
	Matches
	MayMatch // the answer depends on an unknown value
)

// Match tests labels, or the parameters of a row for a post selector.
func (v Values) Match(s selector.Selector) Match {
	answer := Matches
	for _, requirement := range s {
		// Roster assumes that no stored server is the in-cluster address, which is never worth storing.
		comparesValues := len(requirement.Values) > 0 && !slices.Equal(requirement.Values, []string{fleet.InClusterServer})
		switch {
		case comparesValues && !v[requirement.Key].IsKnown(), v.mayLack(requirement.Key):
			answer = MayMatch
		case !requirement.Matches(v):
			return NoMatch
		}
	}
	return answer
}

// Select returns the clusters that a selector of the roster matches, or may match, on the hub.
func (r *Registry) Select(s *fleet.Selector) []*Cluster {
	requirements := selector.FromRoster(s)
	return slices.DeleteFunc(slices.Clone(r.Clusters), func(c *Cluster) bool {
		return c.Labels.Match(requirements) == NoMatch || slices.Contains(s.Exclude, c.Key)
	})
}

// LabelIndex lists the clusters that have each value of one label, in the registry's order.
type LabelIndex map[string][]*Cluster

// IndexBy returns nil if any cluster's value of the label is unknown.
func (r *Registry) IndexBy(key string) LabelIndex {
	index := LabelIndex{}
	for _, c := range r.Clusters {
		value, has := c.Labels[key]
		if !value.IsKnown() || c.Labels.mayLack(key) {
			return nil
		}
		if has {
			index[value.Text] = append(index[value.Text], c)
		}
	}
	return index
}

// moreKeys stands for any number of labels or annotations that templateFrom takes from the store.
const moreKeys = eso.KeyPrefix + "more-keys"

// HasStoredKeys reports whether the store may give the cluster labels or annotations that git does not name.
func (c *Cluster) HasStoredKeys() bool { return c.Labels.Has(moreKeys) || c.Annotations.Has(moreKeys) }

// WithStoredKeys returns a copy that has an unknown value for each given key that the store may add.
func (c *Cluster) WithStoredKeys(labels, annotations []string) *Cluster {
	with := func(kind string, values Values, keys []string) Values {
		values = maps.Clone(values)
		for _, key := range keys {
			if values.Has(moreKeys) && !values.Has(key) {
				values[key] = c.storedKey(kind + "-" + key)
			}
		}
		return values
	}
	other := *c
	other.Labels = with("label", c.Labels, labels)
	other.Annotations = with("annotation", c.Annotations, annotations)
	return &other
}

// storedKey is the value of a label or an annotation that the store may add.
func (c *Cluster) storedKey(what string) Value {
	unknown := NewPlaceholder(StoredValue, what, c.Key)
	unknown.MayBeAbsent = true
	return unknown.Value()
}

// mayLack reports whether only the store can tell if the key is there.
func (v Values) mayLack(key string) bool {
	value, isPresent := v[key]
	if isPresent {
		return value.MayBeAbsent()
	}
	return v.Has(moreKeys)
}
