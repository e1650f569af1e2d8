package fleet

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
)

// Selector selects clusters. It is a Kubernetes label selector and a list of names to exclude.
type Selector struct {
	Name             string   // empty for an inline selector
	Owner            string   // the entry that contains it, such as applicationSets/shop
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

// Matches reports whether the selector selects the cluster.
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
