package labelrule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// postSelectorPrefix is how a post selector names a cluster's label.
const postSelectorPrefix = "metadata.labels."

// Test is one requirement of a selector on a cluster's label, with the paths of its parts.
type Test struct {
	Key, Operator string
	Values        []string
	KeyPath       []string
	IsMapKey      bool // the key is written as a key of matchLabels, and not as a value
}

// KeyAt locates the key.
func (t Test) KeyAt(where diag.Locator) diag.Position {
	if t.IsMapKey {
		return where.LocateKey(t.KeyPath...)
	}
	return where.Locate(t.KeyPath...)
}

// ValueAt locates one of the values.
func (t Test) ValueAt(where diag.Locator, index int) diag.Position {
	if t.IsMapKey {
		return where.Locate(t.KeyPath...)
	}
	return where.Locate(slices.Concat(t.KeyPath[:len(t.KeyPath)-1], []string{"values", strconv.Itoa(index)})...)
}

// TestsOf returns what the generators in an ApplicationSet's spec require of clusters' labels, at any depth.
func TestsOf(spec object.Object) (tests []Test) {
	for _, g := range argocd.GeneratorsIn(spec) {
		path := append([]string{"spec"}, g.Path...)
		switch g.Kind {
		case "clusters":
			tests = append(tests, testsIn(g.Settings["selector"], "", append(path, "selector"))...)
		case argocd.PostSelector:
			tests = append(tests, testsIn(g.Settings, postSelectorPrefix, path)...)
		}
	}
	return tests
}

// testsIn returns the requirements whose keys have the prefix. It leaves out a key that a matrix templates.
func testsIn(selector any, prefix string, path []string) []Test {
	var tests []Test
	add := func(test Test) {
		key, hasPrefix := strings.CutPrefix(test.Key, prefix)
		if hasPrefix && key != "" && !IsTemplated(key) {
			test.Key = key
			tests = append(tests, test)
		}
	}
	matchLabels := object.Get[object.Object](selector, "matchLabels")
	for _, key := range slices.Sorted(maps.Keys(matchLabels)) {
		values := []string{fmt.Sprint(matchLabels[key])}
		add(Test{Key: key, Operator: "In", Values: values, KeyPath: slices.Concat(path, []string{"matchLabels", key}), IsMapKey: true})
	}
	for i, expression := range object.Get[[]any](selector, "matchExpressions") {
		add(Test{
			Key: object.Get[string](expression, "key"), Operator: object.Get[string](expression, "operator"),
			Values:  object.Strings(expression, "values"),
			KeyPath: slices.Concat(path, []string{"matchExpressions", strconv.Itoa(i), "key"}),
		})
	}
	return tests
}

// TestsOfRoster is TestsOf for a selector in the roster's own form. The paths start at the selector.
func TestsOfRoster(s *fleet.Selector) []Test {
	var tests []Test
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		tests = append(tests, Test{
			Key: key, Operator: "In", Values: []string{s.MatchLabels[key]}, KeyPath: []string{"labels", key}, IsMapKey: true,
		})
	}
	for i, r := range s.MatchExpressions {
		tests = append(tests, Test{
			Key: r.Key, Operator: r.Operator, Values: r.Values, KeyPath: []string{"matchExpressions", strconv.Itoa(i), "key"},
		})
	}
	return tests
}

// IsTemplated reports a key or a value that a matrix fills in.
func IsTemplated(text string) bool { return strings.Contains(text, "{{") }

// CheckTests reports the keys and values of a selector that no cluster may have.
func (r *Rules) CheckTests(tests []Test, where diag.Locator, found *finding.List) {
	for _, test := range tests {
		r.CheckKey(test.Key, test.KeyAt(where), found)
		for i, value := range test.Values {
			if !IsTemplated(value) {
				r.CheckValue(test.Key, value, test.ValueAt(where, i), found)
			}
		}
	}
}
