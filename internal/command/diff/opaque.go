package diff

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// riskToUnknownApplications is for a stand-in that both revisions have. Roster cannot list the Applications behind
// it, so an edit to anything that decides their names may replace all of them.
func (c *comparison) riskToUnknownApplications(before *hub.Application) Outcome {
	set := c.sets[before.ApplicationSet]
	if set.after == nil || set.after.Failed || !c.policyOf(set.after).Deletes() {
		return Outcome{}
	}
	ignoreSelectors := before.GeneratedFor != nil // each selected cluster has a stand-in of its own
	old, updated := namingOf(set.before), namingOf(set.after)
	if !object.Equal(old.Template, updated.Template) || !keepsAll(old.Generators, updated.Generators, ignoreSelectors) {
		return atRisk(NamesMayChange)
	}
	changesNames := func(change *Cluster) bool {
		return change.Change == Removed || slices.ContainsFunc(change.Details, func(d Detail) bool { return old.mayRead(d, ignoreSelectors) })
	}
	if slices.ContainsFunc(c.clusterEditsBehind(before), changesNames) {
		return atRisk(NamesMayChange)
	}
	return Outcome{}
}

// clusterEditsBehind returns the edits to the clusters that an Application is, or may be, generated for.
func (c *comparison) clusterEditsBehind(a *hub.Application) []*Cluster {
	var edits []*Cluster
	add := func(change *Cluster) {
		if change != nil && (change.Change != Changed || slices.ContainsFunc(change.Details, Detail.GeneratorsSee)) {
			edits = append(edits, change)
		}
	}
	if a.GeneratedFor != nil {
		add(c.clusterChanges[a.GeneratedFor])
	} else if a.Opaque && strings.Contains(namingOf(a.ApplicationSet).text(false), `"clusters":`) {
		for _, change := range c.clusterChanges {
			add(change)
		}
	}
	return edits
}

// naming is the parts of an ApplicationSet that decide the names of its Applications.
type naming struct {
	Generators []any
	Template   []any
}

func namingOf(set *hub.ApplicationSet) naming {
	spec := object.Get[object.Object](set.Object, "spec")
	patch := object.Get[string](spec, "templatePatch")
	if !strings.Contains(patch, "metadata") {
		patch = ""
	}
	return naming{
		Generators: object.Get[[]any](spec, "generators"),
		Template:   []any{object.Get[string](spec, "template", "metadata", "name"), object.Get[bool](spec, "goTemplate"), patch},
	}
}

func (n naming) text(ignoreSelectors bool) string {
	var generators any = n.Generators
	if ignoreSelectors {
		generators = withoutClusterSelectors(generators)
	}
	encoded, _ := json.Marshal([]any{generators, n.Template}) // it was decoded from YAML or JSON
	return string(encoded)
}

// mayRead reports whether the names may depend on a detail of a cluster.
func (n naming) mayRead(d Detail, ignoreSelectors bool) bool {
	return d.GeneratorsSee() && strings.Contains(n.text(ignoreSelectors), d.parameter())
}

func withoutClusterSelectors(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutClusterSelectors(item)
		}
		return items
	case object.Object:
		generator := object.Object{}
		for key, child := range value {
			generator[key] = withoutClusterSelectors(child)
		}
		delete(object.Get[object.Object](generator, "clusters"), "selector")
		delete(generator, "requeueAfterSeconds")
		return generator
	}
	return value
}

// keepsAll reports whether each of the old generators is among the new ones, and gives at least the rows that it did.
func keepsAll(old, updated []any, ignoreSelectors bool) bool {
	if ignoreSelectors {
		old, _ = withoutClusterSelectors(old).([]any)
		updated, _ = withoutClusterSelectors(updated).([]any)
	}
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

// editedApplicationSets names the ApplicationSets whose spec the change edits, or a cluster that they may select.
func (c *comparison) editedApplicationSets() map[string]bool {
	edited := map[string]bool{}
	for set, change := range c.sets {
		if change.changed {
			edited[set.Name] = true
		}
	}
	for _, a := range slices.Concat(c.base.Applications, c.head.Applications) {
		if set := a.ApplicationSet; set != nil && !edited[set.Name] {
			edited[set.Name] = len(c.clusterEditsBehind(a)) > 0
		}
	}
	return edited
}
