package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/labelrule"
)

func labelRules(f *fleet.Fleet, found *finding.List) {
	rules := labelrule.Compile(f)
	if rules == nil {
		return
	}
	selectors := f.AllSelectors()
	for _, rule := range f.LabelRules {
		labelRule(rule, found)
		if rule.Required != nil && rule.Required.Name == "" {
			selectorLabels(f, rule.Required, found)
			selectorExclusions(f, rule.Required, found)
			selectors = append(selectors, rule.Required)
		}
	}
	for _, s := range selectors {
		rules.CheckTests(labelrule.TestsOfRoster(s), s.Source, found)
	}
	for _, appSet := range f.ApplicationSets {
		rules.CheckTests(labelrule.TestsOf(appSet.Spec), appSet.Source, found)
	}
	for _, c := range f.Clusters {
		rules.CheckCluster(withPatchedLabels(c), found)
	}
}

func labelRule(rule fleet.LabelRule, found *finding.List) {
	labelKey(strings.ReplaceAll(rule.Key, "*", "x"), rule.Source.Locate(), found)
	if _, err := regexp.Compile(rule.Pattern); err != nil {
		found.Add(finding.InvalidLabelRule, rule.Source.Locate("pattern"), "%q is not a regular expression", rule.Pattern).Hint("%v", err)
	}
	if rule.Required != nil && strings.Contains(rule.Key, "*") {
		found.Add(finding.InvalidLabelRule, rule.Source.LocateKey("required"), "%q stands for many labels, so it cannot be required", rule.Key).
			Hint("give each required label a rule of its own")
	}
}

// withPatchedLabels returns a cluster's labels as the hub will have them.
func withPatchedLabels(c *fleet.Cluster) labelrule.Cluster {
	path := []string{"metadata", "labels"}
	if c.Fetches {
		path = []string{"spec", "target", "template", "metadata", "labels"}
	}
	unknown := map[string]bool{}
	for key, value := range c.PatchedLabels {
		unknown[key] = value == fleet.StoredLabelValue
	}
	labelAt := func(key string) (keyAt, valueAt diag.Position) {
		at := place{c.Source, []string{"labels"}}
		if _, isPatched := c.PatchedLabels[key]; isPatched {
			at.path = slices.Concat([]string{"externalSecret"}, path)
		}
		return at.key(key), at.value(key)
	}
	return labelrule.Cluster{Name: c.Name, Labels: c.LabelsOnHub(), Unknown: unknown, At: c.Source.Locate("name"), LabelAt: labelAt}
}
