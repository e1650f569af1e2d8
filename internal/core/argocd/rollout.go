package argocd

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
)

// RolloutStep is one step of an ApplicationSet's RollingSync strategy.
type RolloutStep struct {
	MatchExpressions []fleet.Requirement `json:"matchExpressions"`
	MaxUpdate        *intstr.IntOrString `json:"maxUpdate"`
}

// RolloutSteps returns the steps of an ApplicationSet. It has none unless its strategy is RollingSync.
func RolloutSteps(applicationSet object.Object) []RolloutStep {
	strategy := object.Get[object.Object](applicationSet, "spec", "strategy")
	if strategy["type"] != "RollingSync" {
		return nil
	}
	var steps []RolloutStep
	_ = object.Into(object.Get[any](strategy, "rollingSync", "steps"), &steps) // the schema check reports a wrong type
	return steps
}

// Selects reports whether the step takes an Application with these labels. Unlike a label selector, it knows
// only In and NotIn. Any other operator fails where the label is present.
func (s RolloutStep) Selects(labels map[string]string) bool {
	return !slices.ContainsFunc(s.MatchExpressions, func(r fleet.Requirement) bool {
		value, isPresent := labels[r.Key]
		isListed := isPresent && slices.Contains(r.Values, value)
		switch r.Operator {
		case "In":
			return !isListed
		case "NotIn":
			return isListed
		}
		return isPresent
	})
}
