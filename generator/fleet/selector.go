package fleet

import "github.com/argocd-roster/roster/generator/diag"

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
