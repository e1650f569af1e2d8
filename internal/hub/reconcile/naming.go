package reconcile

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// namesMayChange is for the placeholder of Applications that Roster cannot list. An edit to anything that decides
// their names may replace all of them.
func (p *pass) namesMayChange(a *hub.Application, g *generation) bool {
	old, updated := a.ApplicationSet.Spec.TopGenerators, g.set.Spec.TopGenerators
	if a.GeneratedFor != nil { // each selected cluster has a placeholder of its own
		old, updated = lists.Map(old, withoutClusterSelectors), lists.Map(updated, withoutClusterSelectors)
	}
	if !object.Equal(nameTemplateOf(a.ApplicationSet), nameTemplateOf(g.set)) || !keepsAll(old, updated) {
		return true
	}
	text := string(object.Encode([]any{old, nameTemplateOf(a.ApplicationSet)}))
	return slices.ContainsFunc(clustersBehind(a, p.start.Clusters), func(before *hub.Cluster) bool {
		after := g.clusters.Get(before.Key)
		return after == nil || slices.ContainsFunc(changedParameters(before, after), func(word string) bool { return strings.Contains(text, word) })
	})
}

// clustersBehind returns the clusters that a placeholder is, or may be, generated for.
func clustersBehind(a *hub.Application, clusters *hub.Registry) []*hub.Cluster {
	switch {
	case a.GeneratedFor != nil && a.GeneratedFor != hub.Local:
		return []*hub.Cluster{a.GeneratedFor}
	case a.GeneratedFor == nil && a.ApplicationSet.Spec.HasGenerator("clusters"):
		return clusters.Clusters
	}
	return nil
}

// nameTemplateOf returns the parts of an ApplicationSet's template that decide the names of its Applications.
func nameTemplateOf(set *hub.ApplicationSet) []any {
	patch := set.Spec.TemplatePatch
	if !strings.Contains(patch, "metadata") {
		patch = ""
	}
	return []any{set.Spec.NameTemplate(), set.Spec.GoTemplate, patch}
}

func withoutClusterSelectors(value any) any {
	switch value := value.(type) {
	case []any:
		return lists.Map(value, withoutClusterSelectors)
	case object.Object:
		generator := lists.MapValues(value, withoutClusterSelectors)
		delete(object.Get[object.Object](generator, "clusters"), "selector")
		delete(generator, "requeueAfterSeconds")
		return generator
	}
	return value
}

// keepsAll reports whether each of the old generators is among the new ones, and gives at least the rows that it did.
func keepsAll(old, updated []any) bool {
	return !slices.ContainsFunc(old, func(generator any) bool {
		return !slices.ContainsFunc(updated, func(other any) bool { return onlyGrows("", generator, other) })
	})
}

// onlyGrows reports whether a part of a generator is the same as before, apart from added elements and paths.
func onlyGrows(key string, old, updated any) bool {
	switch old := old.(type) {
	case object.Object:
		updated, _ := updated.(object.Object)
		for name, child := range old {
			if !onlyGrows(name, child, updated[name]) {
				return false
			}
		}
		return len(old) == len(updated)
	case []any:
		updated, _ := updated.([]any)
		if key == "elements" || key == "directories" || key == "files" {
			addsExclusion := func(item any) bool {
				entry, _ := item.(object.Object)
				return entry["exclude"] == true && !holds(old, item)
			}
			isDropped := func(item any) bool { return !holds(updated, item) }
			return !slices.ContainsFunc(old, isDropped) && !slices.ContainsFunc(updated, addsExclusion)
		}
		return slices.EqualFunc(old, updated, func(a, b any) bool { return onlyGrows("", a, b) })
	}
	return object.Equal(old, updated)
}

func holds(items []any, wanted any) bool {
	return slices.ContainsFunc(items, func(item any) bool { return object.Equal(item, wanted) })
}
