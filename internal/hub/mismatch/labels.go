package mismatch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
)

// writtenTest is a requirement on a label, with the object or the selector that holds it.
type writtenTest struct {
	labelrule.Test
	where diag.Locator
}

// label is a key with a value.
type label struct{ key, value string }

// labelUse is what selectors ask of clusters, and what clusters have.
type labelUse struct {
	tests    map[string][]writtenTest // by key
	clusters map[label][]*hub.Cluster
	keys     map[string]bool // that any cluster has
	specs    string          // of all ApplicationSets, to look for a label that a template reads
}

// CheckLabels warns of labels and selectors that just miss each other. With labelRules those are errors already.
func CheckLabels(f *fleet.Fleet, clusters []*hub.Cluster, appSets []*hub.ApplicationSet, found *finding.List) {
	if f.LabelRules != nil || len(clusters) == 0 {
		return
	}
	use := newLabelUse(f, clusters, appSets)
	byKeyAndValue := func(a, b label) int { return strings.Compare(a.key+"="+a.value, b.key+"="+b.value) }
	selectedKeys, nearKeys, missed := slices.Sorted(maps.Keys(use.tests)), map[string]string{}, map[string]bool{}
	for key := range use.keys {
		isNear := func(selected string) bool { return IsNearMiss(key, selected) }
		if i := slices.IndexFunc(selectedKeys, isNear); i >= 0 {
			nearKeys[key] = selectedKeys[i]
		}
	}
	for _, l := range slices.SortedFunc(maps.Keys(use.clusters), byKeyAndValue) {
		meant := nearKeys[l.key]
		switch {
		case labelrule.IsOwned(l.key, len(f.Purposes) > 0):
		case use.tests[l.key] != nil:
			use.checkValue(l, found)
		case meant != "" && use.keys[meant]:
			use.checkKey(l, meant, found)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(nearKeys)) {
		if selected := nearKeys[key]; !use.keys[selected] && !missed[selected] {
			missed[selected] = true
			use.reportSelectorKey(selected, key, found)
		}
	}
	for _, key := range selectedKeys {
		if !use.keys[key] && !missed[key] {
			use.checkExclusions(key, found)
		}
	}
}

func newLabelUse(f *fleet.Fleet, clusters []*hub.Cluster, appSets []*hub.ApplicationSet) *labelUse {
	use := &labelUse{tests: map[string][]writtenTest{}, clusters: map[label][]*hub.Cluster{}, keys: map[string]bool{}}
	add := func(tests []labelrule.Test, where diag.Locator) {
		for _, test := range tests {
			use.tests[test.Key] = append(use.tests[test.Key], writtenTest{test, where})
		}
	}
	for _, s := range f.AllSelectors() {
		add(labelrule.TestsOfRoster(s), s.Source)
	}
	for _, appSet := range f.ApplicationSets {
		add(labelrule.TestsOf(appSet.Spec), appSet.Source)
	}
	var specs []any
	for _, appSet := range appSets {
		spec, _ := appSet.Object["spec"].(map[string]any)
		specs = append(specs, spec)
		if appSet.Origin.Kind != hub.FromRoster {
			add(labelrule.TestsOf(spec), appSet.Origin.Locator)
		}
	}
	use.specs = string(object.Encode(specs))
	for _, cluster := range clusters {
		for key, value := range cluster.Labels {
			use.keys[key] = true
			if value.IsKnown() {
				use.clusters[label{key, value.Text}] = append(use.clusters[label{key, value.Text}], cluster)
			}
		}
	}
	return use
}

// checkKey is for a key that nothing selects, beside one that is selected and that other clusters have.
func (u *labelUse) checkKey(l label, meant string, found *finding.List) {
	clusters := slices.DeleteFunc(slices.Clone(u.clusters[l]), func(c *hub.Cluster) bool { return c.Labels.Has(meant) })
	isReadByTemplate := slices.ContainsFunc([]string{"labels." + l.key, `\"` + l.key + `\"`}, func(reference string) bool {
		return mentionsWord(u.specs, reference)
	})
	if len(clusters) == 0 || isReadByTemplate {
		return
	}
	test := u.tests[meant][0]
	at, _ := clusters[0].LocateLabel(l.key)
	found.Add(finding.LabelNearMiss, at, "%s the label %s, which nothing selects", have(clusters), l.key).
		Also(test.KeyAt(test.where)).Hint("did you mean %s?", meant).Fix(l.key, meant)
}

// reportSelectorKey is for a selected key that no cluster has, beside one that clusters do have.
func (u *labelUse) reportSelectorKey(selected, onClusters string, found *finding.List) {
	for _, test := range u.tests[selected] {
		found.Add(finding.LabelNearMiss, test.KeyAt(test.where), "no cluster has the label %s", selected).
			Hint("clusters have %s: correct the selector or the clusters", onClusters).Fix(selected, onClusters)
	}
}

// checkValue is for a key that selectors test.
func (u *labelUse) checkValue(l label, found *finding.List) {
	isSelected := slices.ContainsFunc(u.tests[l.key], func(test writtenTest) bool {
		return slices.Contains(test.Values, l.value)
	})
	for _, test := range u.tests[l.key] {
		for i, wanted := range test.Values {
			anyClusterHasIt := u.clusters[label{l.key, wanted}] != nil
			if isSelected && anyClusterHasIt || !isNearValue(l.value, wanted) {
				continue
			}
			if isSelected {
				found.Add(finding.LabelNearMiss, test.ValueAt(test.where, i),
					"no cluster has the label %s=%s", l.key, wanted).
					Hint("did you mean %q?", l.value).Fix(wanted, l.value)
				continue
			}
			_, at := u.clusters[l][0].LocateLabel(l.key)
			found.Add(finding.LabelNearMiss, at,
				"%s the label %s=%s, which nothing selects", have(u.clusters[l]), l.key, l.value).
				Also(test.ValueAt(test.where, i)).
				Hint("a selector tests for %q: correct the label or the selector", wanted).
				Fix(l.value, wanted)
			return
		}
	}
}

// checkExclusions is for a key that no cluster has. It leaves alone the labels of other tools, which have a
// prefix, and a switch for opting out that no cluster has used yet.
func (u *labelUse) checkExclusions(key string, found *finding.List) {
	isBool := func(value string) bool {
		_, ok := source.ParseBool(value)
		return ok
	}
	for _, test := range u.tests[key] {
		if test.Operator == "NotIn" && !strings.Contains(key, "/") && !slices.ContainsFunc(test.Values, isBool) {
			found.Add(finding.IneffectiveExclusion, test.KeyAt(test.where),
				"no cluster has the label %s, so NotIn excludes nothing", key).
				Suggest(key, "Labels", slices.Sorted(maps.Keys(u.keys)))
		}
	}
}

func have(clusters []*hub.Cluster) string {
	if len(clusters) == 1 {
		return "cluster " + clusters[0].Key + " has"
	}
	return fmt.Sprintf("cluster %s and %d more have", clusters[0].Key, len(clusters)-1)
}
