package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// labelTests returns what the tree's cluster selectors require.
func labelTests(revision *tree.Revision) (tests []labelrule.Test) {
	if revision == nil {
		return nil
	}
	for _, set := range revision.ApplicationSets {
		tests = append(tests, labelrule.TestsOf(object.Get[object.Object](set.Object, "spec"))...)
	}
	return tests
}

// selectedPurposes returns the purposes that selectors ask for, whether or not a cluster has them today.
func selectedPurposes(tests []labelrule.Test, label string) (purposes []string) {
	for _, test := range tests {
		if test.Key == label || test.Key == fleet.PurposeLabel {
			purposes = append(purposes, slices.DeleteFunc(slices.Clone(test.Values), labelrule.IsTemplated)...)
		}
	}
	return purposes
}

// labelRules declares every label that a cluster or a selector has. It lists the values of a label that selectors
// compare. Any other label, such as a cluster's ID, may have any value.
func labelRules(clusters []map[string]string, tests []labelrule.Test, hasPurposes bool) object.Object {
	values, isCompared := map[string][]string{}, map[string]bool{}
	for _, test := range tests {
		values[test.Key] = append(values[test.Key], test.Values...)
		isCompared[test.Key] = isCompared[test.Key] || len(test.Values) > 0
	}
	for _, labels := range clusters {
		for key, value := range labels {
			values[key] = append(values[key], value)
		}
	}
	rules := object.Object{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		allowed := values[key]
		isOpen := slices.ContainsFunc(allowed, func(value string) bool { return labelrule.IsTemplated(value) || strings.HasPrefix(value, "(unknown-") })
		if slices.Contains(allowed, "true") || slices.Contains(allowed, "false") {
			allowed = append(allowed, "true", "false")
		}
		switch {
		case labelrule.IsOwned(key, hasPurposes):
		case isCompared[key] && !isOpen:
			rules[key] = object.Object{"values": toAnySlice(lists.SortedSet(allowed))}
		default:
			rules[key] = object.Object{}
		}
	}
	return rules
}
