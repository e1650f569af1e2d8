package fleet

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
)

// Selector is a set of clusters: a Kubernetes label selector, less some names.
type Selector struct {
	Name             string   // empty when written in place
	Owner            string   // what it was written in, such as applicationSets/shop
	Purposes         []string // as written; MatchLabels or MatchExpressions holds them too
	MatchLabels      map[string]string
	MatchExpressions []Requirement
	Exclude          []string

	Source diag.Locator
}

// Requirement is one of a label selector's matchExpressions.
type Requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values,omitempty"`
}

// Matches reports whether the labels meet the requirement. An unknown operator matches nothing.
func (r Requirement) Matches(labels map[string]string) bool {
	value, present := labels[r.Key]
	switch r.Operator {
	case "In":
		return present && slices.Contains(r.Values, value)
	case "NotIn":
		return !present || !slices.Contains(r.Values, value)
	case "Exists":
		return present
	case "DoesNotExist":
		return !present
	}
	return false
}

// Matches reports whether the cluster is in the set.
func (s *Selector) Matches(c *Cluster) bool {
	labels := c.SecretLabels()
	for key, wanted := range s.MatchLabels {
		if value, present := labels[key]; !present || value != wanted {
			return false
		}
	}
	fails := func(r Requirement) bool { return !r.Matches(labels) }
	return !slices.ContainsFunc(s.MatchExpressions, fails) && !slices.Contains(s.Exclude, c.Name)
}
