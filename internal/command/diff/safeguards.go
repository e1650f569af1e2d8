package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// endedSafeguards finds the settings whose end releases what earlier changes left on the hub. Git does not show
// that, and --live shows it only for Argo CD's own namespace.
func (c *comparison) endedSafeguards() []hub.Unknown {
	var all []hub.Unknown
	isSeenLive := func(namespace string) bool { return c.Live && namespace == c.base.Fleet.Namespace }
	for _, t := range c.transitions {
		if t.before == nil || t.after == nil || isSeenLive(t.before.Namespace) {
			continue
		}
		switch {
		case t.isEdited && c.prunesMore(t.before, t.after):
			all = append(all, touchedUnknown(c.head, t.after, hub.Leftovers, hub.PruningStarts))
		case c.stopsRefusingEmptySource(t):
			all = append(all, touchedUnknown(c.head, t.after, hub.Leftovers, hub.EmptySourceEnds))
		case t.isEdited && isPaused(t.before) && !isPaused(t.after):
			all = append(all, touchedUnknown(c.head, t.after, hub.Leftovers, hub.ReconciliationResumes))
		}
	}
	for _, before := range c.base.ApplicationSets {
		after := c.sets[before].after
		startsDeleting := after != nil && !c.policyOf(before).Deletes() && c.policyOf(after).Deletes()
		if startsDeleting && !isSeenLive(before.Namespace) {
			all = append(all, hub.Unknown{Subject: hub.Leftovers, Reason: hub.DeletionsStart, ApplicationSet: before.Name, Touched: true})
		}
	}
	for _, before := range c.base.Registry.Clusters {
		if after := c.counterparts[before]; !c.Live && after != nil && tree.IsPaused(before) && !tree.IsPaused(after) {
			all = append(all, hub.Unknown{
				Subject: hub.Leftovers, Reason: hub.ReconciliationResumes, Name: after.Key, Clusters: []string{after.Key}, Touched: true,
			})
		}
	}
	return all
}

// stopsRefusingEmptySource reports an Application whose source is empty in the base, so that Argo CD refuses to
// prune. It does prune once the source holds anything, or allowEmpty is set.
func (c *comparison) stopsRefusingEmptySource(t *transition) bool {
	if t.before.Opaque || t.after.Opaque || !t.mayEndEmptySource() {
		return false
	}
	if !c.newPruning(t.before, ifRendered(c.render(c.base, t.before))).refusesEmptySource {
		return false
	}
	then := c.newPruning(t.after, c.render(c.head, t.after))
	return then.prunes && !then.refusesEmptySource
}

// mayEndEmptySource is a quick test, which spares most Applications a render.
func (t *transition) mayEndEmptySource() bool {
	allowsEmpty := func(a *hub.Application) bool {
		return object.Get[bool](a.Object, "spec", "syncPolicy", "automated", "allowEmpty")
	}
	creates := slices.ContainsFunc(t.resources, func(r *Resource) bool { return r.Change == Create })
	return creates || t.isEdited && allowsEmpty(t.after) && !allowsEmpty(t.before)
}

// prunesMore reports whether the second Application prunes something that the first leaves in place.
func (c *comparison) prunesMore(first, second *hub.Application) bool {
	prunes := func(a *hub.Application) bool { return c.newPruning(a, nil).outcome(&hub.Resource{}).Harms() }
	if object.Equal(object.Get[any](first.Object, "spec", "syncPolicy"), object.Get[any](second.Object, "spec", "syncPolicy")) {
		return false
	}
	return !prunes(first) && prunes(second)
}

func isPaused(a *hub.Application) bool {
	return object.Get[string](a.Object, "metadata", "annotations", argocd.SkipReconcileAnnotation) == "true"
}

// addsSafeguard reports whether a later change may rely on this one to keep a workload.
func (c *comparison) addsSafeguard(p *Plan) bool {
	guardsApplication := func(t *transition) bool {
		if !t.isEdited {
			return false
		}
		losesFinalizer := t.before.HasFinalizer && !t.after.HasFinalizer
		return losesFinalizer || c.prunesMore(t.after, t.before)
	}
	guardsApplicationSet := func(before *hub.ApplicationSet) bool {
		after := c.sets[before].after
		if after == nil {
			return false
		}
		// A selector that changes, and selects the same clusters, is the first step of renaming a label.
		preparesRelabelling := len(p.Applications) == 0 && !object.Equal(namingOf(before).Generators, namingOf(after).Generators)
		return preparesRelabelling || c.policyOf(before).Deletes() && !c.policyOf(after).Deletes() ||
			gainsSyncOption(before.SyncOptions, after.SyncOptions)
	}
	guardsResource := func(r *Resource) bool {
		if r.Change != Update {
			return false
		}
		return gainsSyncOption(r.before.SyncOptions, r.after.SyncOptions) || !r.before.HelmKeep && r.after.HelmKeep
	}
	return slices.ContainsFunc(c.transitions, guardsApplication) || slices.ContainsFunc(c.base.ApplicationSets, guardsApplicationSet) ||
		slices.ContainsFunc(p.Resources, guardsResource)
}

func gainsSyncOption(before, after []string) bool {
	return slices.ContainsFunc([]string{"Prune", "Delete"}, func(name string) bool {
		return argocd.SyncOption(name, before, nil) == "" && argocd.SyncOption(name, after, nil) != ""
	})
}

// restsOnPolicy finds the workloads that only applicationsSync keeps, while the roster does not say whether the
// controller honours it. It compares the revisions again, as a controller would that ignores it.
func (c *comparison) restsOnPolicy(p *Plan) []hub.Unknown {
	isStated := c.head.Settings() != nil
	restricts := func(set *hub.ApplicationSet) bool { return set.Policy != "" && set.Policy != argocd.Sync }
	if isStated || c.ignoresPolicies || p.Empty() || !slices.ContainsFunc(slices.Concat(c.base.ApplicationSets, c.head.ApplicationSets), restricts) {
		return nil
	}
	other := &comparison{options: c.options, ctx: c.ctx, base: c.base, head: c.head, ignoresPolicies: true}
	harmedAnyway := harmedApplications(p)
	var all []hub.Unknown
	harmed := harmedApplications(other.changes())
	c.fail(other.err)
	for _, t := range c.transitions {
		if a := t.before; a != nil && harmed[a.Name] && !harmedAnyway[a.Name] {
			all = append(all, touchedUnknown(c.base, a, hub.Survival, hub.PolicyUnstated))
		}
	}
	return all
}

func harmedApplications(p *Plan) map[string]bool {
	harmed := map[string]bool{}
	for _, a := range p.Applications {
		harmed[a.Name] = a.Harms()
	}
	for _, r := range p.Resources {
		harmed[r.Application] = harmed[r.Application] || r.Fails()
	}
	return harmed
}
