// Package labelrule holds clusters and selectors to a roster's labelRules.
package labelrule

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/selector"
)

// Rules are the compiled labelRules of one roster.
type Rules struct {
	all         []rule // the most specific first
	hasPurposes bool
}

type rule struct {
	fleet.LabelRule
	key, value *regexp.Regexp // value is nil without a valid pattern
	requiredOf selector.Selector
}

// Compile returns nil for a roster without labelRules.
func Compile(f *fleet.Fleet) *Rules {
	if f.LabelRules == nil {
		return nil
	}
	r := &Rules{hasPurposes: len(f.Purposes) > 0}
	for _, written := range f.LabelRules {
		compiled := rule{LabelRule: written, key: regexp.MustCompile(KeyPattern(written.Key))}
		if written.Pattern != "" {
			compiled.value, _ = regexp.Compile(WholeValue(written.Pattern)) // the generator reports an invalid one
		}
		if written.Required != nil {
			compiled.requiredOf = selector.FromRoster(written.Required)
		}
		r.all = append(r.all, compiled)
	}
	slices.SortStableFunc(r.all, func(a, b rule) int { return MoreSpecific(a.Key, b.Key) })
	return r
}

// MoreSpecific orders the keys of rules: fewer wildcards first, then the longer key. The first that matches applies.
func MoreSpecific(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "*"), strings.Count(b, "*")), cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
}

// KeyPattern returns the regular expression for a rule's key.
func KeyPattern(key string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(key), `\*`, ".*") + "$"
}

// WholeValue anchors a rule's pattern.
func WholeValue(pattern string) string { return "^(?:" + pattern + ")$" }

// OwnedKeys returns the labels that Roster, Argo CD and ESO write, as rules' keys. They need no declaration.
func OwnedKeys(hasPurposes bool) []string {
	keys := []string{argocd.KeyPrefix + "*", eso.KeyPrefix + "*", argocd.DefaultTrackingLabel}
	if hasPurposes {
		keys = append(keys, fleet.PurposeLabel, fleet.ActiveLabel)
	}
	return keys
}

// IsOwned reports whether a label is one of OwnedKeys.
func IsOwned(key string, hasPurposes bool) bool {
	return slices.ContainsFunc(OwnedKeys(hasPurposes), func(owned string) bool {
		prefix, isPrefix := strings.CutSuffix(owned, "*")
		return key == owned || isPrefix && strings.HasPrefix(key, prefix)
	})
}

// find returns the rule for a key, or nil. A wildcard does not apply to an owned label.
func (r *Rules) find(key string) *rule {
	for i := range r.all {
		if candidate := &r.all[i]; candidate.Key == key || candidate.key.MatchString(key) && !IsOwned(key, r.hasPurposes) {
			return candidate
		}
	}
	return nil
}

// Values returns the values that a key's rule allows, or nil if it lists none.
func (r *Rules) Values(key string) []string { return cmp.Or(r.find(key), &rule{}).Values }

// CheckKey reports a key that is not declared.
func (r *Rules) CheckKey(key string, at diag.Position, found *finding.List) {
	if r.find(key) != nil || IsOwned(key, r.hasPurposes) {
		return
	}
	declared := lists.Map(r.all, func(each rule) string { return each.Key })
	slices.Sort(declared)
	found.Add(finding.UndeclaredLabel, at, "labelRules does not declare the label %q", key).Suggest(key, "Declared", declared)
}

// CheckValue reports a value that the key's rule does not allow.
func (r *Rules) CheckValue(key, value string, at diag.Position, found *finding.List) {
	switch rule := r.find(key); {
	case rule == nil:
	case rule.Values != nil && !slices.Contains(rule.Values, value):
		found.Add(finding.LabelValue, at, "the label %s cannot be %q", key, value).Suggest(value, "Allowed", rule.Values)
	case rule.value != nil && !rule.value.MatchString(value):
		found.Add(finding.LabelValue, at, "the label %s cannot be %q", key, value).Hint("the whole value must match %s", rule.Pattern)
	}
}

// Cluster is what the rules need to know of a cluster.
type Cluster struct {
	Name    string
	Labels  map[string]string // all of its Secret's
	Unknown map[string]bool   // the keys whose values come from the secret store
	At      diag.Position     // of its name
	LabelAt func(key string) (keyAt, valueAt diag.Position)
}

// CheckCluster reports the labels that a cluster must not have, and those that it lacks.
func (r *Rules) CheckCluster(c Cluster, found *finding.List) {
	for _, key := range slices.Sorted(maps.Keys(c.Labels)) {
		keyAt, valueAt := c.LabelAt(key)
		r.CheckKey(key, keyAt, found)
		if !c.Unknown[key] {
			r.CheckValue(key, c.Labels[key], valueAt, found)
		}
	}
	for _, rule := range r.all {
		if _, present := c.Labels[rule.Key]; present || rule.Required == nil || strings.Contains(rule.Key, "*") {
			continue
		}
		if rule.requiredOf.Matches(c.Labels) && !slices.Contains(rule.Required.Exclude, c.Name) {
			hint := "add it under labels"
			if rule.Values != nil {
				hint += ". " + finding.Suggestion("", "Allowed", rule.Values)
			}
			found.Add(finding.MissingLabel, c.At, "cluster %s lacks the required label %s", c.Name, rule.Key).
				Also(rule.Source.LocateKey("required")).Hint("%s", hint)
		}
	}
}
