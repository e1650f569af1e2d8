package appset

import (
	"maps"
	"slices"
	"strconv"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/registry"
)

// Selection is one cluster generator of a set.
type Selection struct {
	Selector string // as kubectl's -l takes it; empty for every cluster
	Clusters []*registry.Cluster

	selector  selector
	path      []string
	overrides bool // it only adjusts the rows of a merge
}

func (r *run) selections(entries []any, path []string, merging, overrides bool) (all []Selection) {
	for i, entry := range entries {
		at, overrides := below(path, "generators", strconv.Itoa(i)), overrides || merging && i > 0
		for _, kind := range []string{"matrix", "merge"} {
			all = append(all, r.selections(document.Get[[]any](entry, kind, "generators"), below(at, kind), kind == "merge", overrides)...)
		}
		settings := document.Get[document.Object](entry, "clusters")
		s, err := parseSelector(settings["selector"], nil) // a fault was reported when it ran
		if settings == nil || err != nil {
			continue
		}
		selection := Selection{Selector: s.String(), selector: s, path: below(at, "clusters", "selector"), overrides: overrides}
		for _, cluster := range r.Registry.Clusters {
			if matches, certain := s.matches(cluster.Labels); matches || !certain {
				selection.Clusters = append(selection.Clusters, cluster)
			}
		}
		all = append(all, selection)
	}
	return all
}

func (r *run) checkSelectors() {
	r.set.Selections = r.selections(document.Get[[]any](r.spec, "generators"), []string{"spec"}, false, false)
	for _, s := range r.set.Selections {
		before := len(r.found)
		for _, requirement := range s.selector {
			if requirement.Key == fleet.PurposeLabel && len(r.Fleet.Purposes) > 0 {
				r.checkPurposes(s, requirement)
			}
		}
		// The roster's own selectors were checked with the roster.
		if len(s.Clusters) == 0 && r.set.File != "" && !s.overrides && !hasTags(s.Selector) && len(r.found) == before {
			r.found.Warn("empty-selector", r.set.at(s.path...), "the selector matches no cluster").
				Hint("compare it with the clusters' labels; `roster clusters` lists them")
		}
	}
}

func (r *run) checkPurposes(s Selection, requirement requirement) {
	for i, purpose := range requirement.Values {
		path := below(s.path, requirement.path...)
		if requirement.path[0] == "matchExpressions" {
			path = below(path, "values", strconv.Itoa(i))
		}
		switch {
		case hasTags(purpose):
		case !slices.Contains(r.Fleet.Purposes, purpose):
			r.found.Error("unknown-purpose", r.set.at(path...), "unknown purpose %q", purpose).Suggest(purpose, "Declared", r.Fleet.Purposes)
		case requirement.Operator == "In" && slices.Contains(r.Fleet.SingleActive, purpose) && !s.selector.uses(fleet.ActiveLabel) && !s.overrides && !r.set.isChart():
			r.found.Warn("matches-standby", r.set.at(path...), "the selector takes every %s cluster, a standby too", purpose).
				Hint("select only the active one, by active: true or the label %s; or mark the line with # roster:ignore matches-standby", fleet.ActiveLabel)
		}
	}
}

func (s selector) uses(key string) bool {
	return slices.ContainsFunc(s, func(r requirement) bool { return r.Key == key })
}

// futureCollision runs a set that reaches one cluster again, with a twin of that cluster, to see whether names would clash.
func (r *run) futureCollision() {
	var only *registry.Cluster
	for _, a := range r.applications {
		if a.Cluster == nil || a.Opaque || only != nil && a.Cluster != only {
			return
		}
		only = a.Cluster
	}
	selectsBy := func(key string) bool {
		return slices.ContainsFunc(r.set.Selections, func(s Selection) bool { return s.selector.uses(key) })
	}
	if only == nil || only == registry.Local || selectsBy(fleet.ActiveLabel) && slices.Contains(r.Fleet.SingleActive, only.Labels[fleet.PurposeLabel]) && only.Labels[fleet.ActiveLabel] == "true" {
		return
	}
	twin := *only
	twin.Name, twin.Server, twin.Labels, twin.Annotations = only.Name+"-2", only.Server+"/2", maps.Clone(only.Labels), maps.Clone(only.Annotations)
	for key := range twin.Labels {
		if !selectsBy(key) && !slices.Contains([]string{fleet.TypeLabel, fleet.PurposeLabel, fleet.ActiveLabel}, key) {
			twin.Labels[key] += "-2"
		}
	}
	for key := range twin.Annotations {
		twin.Annotations[key] += "-2"
	}
	hub := r.Hub
	hub.Registry = registry.New([]*registry.Cluster{&twin})
	for _, other := range newRun(hub, r.set, r.steps).generate() {
		if other.Cluster == &twin && slices.ContainsFunc(r.applications, func(a *Application) bool { return a.Name == other.Name }) {
			r.found.Warn("name-will-collide", r.set.at(inTemplate("metadata", "name")...),
				"the name %q does not depend on the cluster, and will collide once a second one matches", other.Name).
				Hint("put the cluster's name in it now: renaming an Application later deletes it")
			return
		}
	}
}
