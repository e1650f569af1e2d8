package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
)

type generationKey struct {
	set         *hub.ApplicationSet
	clusters    *hub.Registry
	newGlobbing bool
}

// generation is what one version of an ApplicationSet generates for one set of clusters, from the head's files.
type generation struct {
	generationKey
	applications []*hub.Application
	byID         map[hub.ID]*hub.Application
	// A failing ApplicationSet changes nothing. A failure for some clusters lasts only until those have changed.
	failed   bool
	failsFor map[string]bool
	// hasUnknown is set if the names of some Applications are unknown, and hasNewUnknown if the start knew them all.
	hasUnknown, hasNewUnknown bool
}

// generateAll runs each version of each ApplicationSet over each set of clusters.
func (p *pass) generateAll() (events []*Event) {
	var keys []generationKey
	var settings []*argocd.Settings
	for _, h := range p.order {
		for _, v := range p.of(h) {
			for _, clusters := range p.registries {
				for _, s := range p.settings {
					if v.set != nil && !v.set.Failed && !p.isAsAtStart(h, v, clusters, s) {
						keys, settings = append(keys, generationKey{v.set, clusters, s.IsTrue(argocd.NewFileGlobbingKey)}), append(settings, s)
					}
				}
			}
		}
	}
	p.owned = p.ownedApplications()
	for i, g := range parallel.Map(keys, p.generate) {
		if g.failed && (p.isEnd() || len(g.failsFor) == 0) {
			continue
		}
		p.writeGenerated(g, settings[i].Policy(g.set.Policy()))
		deletions := parallel.Map(p.owned[g.set.ID], func(a *hub.Application) []*Event { return p.deleteIfUnwanted(a, g, settings[i]) })
		events = append(events, slices.Concat(deletions...)...)
	}
	return events
}

// isAsAtStart reports a generation on the way that has the same input as at the start, and so the same result.
func (p *pass) isAsAtStart(h *history, v version, clusters *hub.Registry, settings *argocd.Settings) bool {
	hasSameInput := v == h.first && clusters == p.startClusters && settings.Equal(p.start.Settings)
	isAlsoLast := p.isEnd() || v == p.end.last(h) && clusters == p.lastClusters()
	return hasSameInput && !isAlsoLast && !v.set.Spec.HasGenerator("git")
}

// ownedApplications returns the Applications that each ApplicationSet has at the start, or creates or adopts on the way.
func (p *pass) ownedApplications() map[hub.ID][]*hub.Application {
	owned := map[hub.ID][]*hub.Application{}
	for _, h := range p.order {
		a := h.start.application
		if !p.isEnd() && (a == nil || a.ApplicationSet == nil && !p.end.last(h).isGenerated()) {
			a = lists.Find(p.of(h), version.isGenerated).application
		}
		if a != nil && a.ApplicationSet != nil {
			owned[a.ApplicationSet.ID] = append(owned[a.ApplicationSet.ID], a)
		}
	}
	return owned
}

func (r *run) generate(key generationKey) *generation {
	return r.generations.Get(key, func() *generation {
		g := &generation{generationKey: key, failsFor: map[string]bool{}}
		controller := r.head.Controller(key.clusters)
		isHeads := key.set == r.objects[key.set.ID].inHead.set && key.clusters == r.head.Registry && key.newGlobbing == controller.NewFileGlobbing
		if isHeads {
			g.applications = r.generatedBy[key.set]
		} else {
			controller.NewFileGlobbing = key.newGlobbing
			result, err := controller.Generate(r.ctx, key.set)
			r.Fail(err)
			result = cmp.Or(result, &appset.Result{Failed: true})
			g.applications, g.failed = result.Applications, result.Failed
			for cluster := range result.FailsFor {
				g.failsFor[cluster.Key] = true
			}
		}
		g.byID = lists.KeyBy(g.applications, func(a *hub.Application) hub.ID { return a.ID })
		isNew := func(a *hub.Application) bool { return r.objects[a.ID] == nil || !r.objects[a.ID].start.exists() }
		g.hasUnknown = slices.ContainsFunc(g.applications, func(a *hub.Application) bool { return !a.NameIsKnown() })
		g.hasNewUnknown = slices.ContainsFunc(g.applications, func(a *hub.Application) bool { return a.MayBeSeveral() && isNew(a) })
		return g
	})
}

func (p *pass) writeGenerated(g *generation, allowed argocd.ApplicationsSync) {

	for _, a := range g.applications {
		h := p.historyOf(a.ID)
		old := h.start.application
		switch {
		case a.Invalid:
		case old != nil && !allowed.Updates():
			p.write(h.first)
		case old != nil:
			p.write(version{application: p.keepIgnored(ignoredByApplicationSet(a), old, a)})
		default:
			p.write(version{application: a})
		}
	}
}

// deleteIfUnwanted returns the deletion of an Application that a generation does not have.
func (p *pass) deleteIfUnwanted(a *hub.Application, g *generation, settings *argocd.Settings) []*Event {
	decided := p.isUnwanted(a, g)
	if !decided.deletes() {
		return nil
	}
	e := deletionOf(a.ID, decided, nil)
	e.yields = true
	e.isUnreachable = g.clusters.DeploysTo(a) == nil && p.start.Clusters.DeploysTo(a) != nil
	if cluster := a.GeneratedFor; cluster != nil && g.clusters.Get(cluster.Key) == nil && p.lastClusters().Get(cluster.Key) != nil {
		e.By, e.Doubt = p.unregistered[cluster.Key], ClusterSecretReplaced
	}
	if !p.isEnd() {
		e.Doubt = cmp.Or(e.Doubt, DeletedInBetween)
	}
	switch {
	case settings.Policy(g.set.Policy()).Deletes():
		return []*Event{e}
	case !settings.KnowsParams: // a controller with a policy of its own ignores applicationsSync
		e.Unless = hub.PolicyUnstated
		return []*Event{e}
	}
	return nil
}

// isUnwanted rules on an Application that an ApplicationSet owns.
func (p *pass) isUnwanted(a *hub.Application, g *generation) ruling {
	wanted := g.byID[a.ID]
	isOnlyLive := a.Origin.Kind == hub.FromElsewhere
	switch {
	case a.GeneratedFor != nil && g.failsFor[a.GeneratedFor.Key]:
		return ruling{}
	case wanted != nil && wanted.AbsentUnder != 0 && wanted.AbsentUnder != a.AbsentUnder:
		return risk(RegistrationsDiffer)
	case a.MayBeSeveral() && (wanted != nil || a.IsSample && g.hasUnknown) && p.namesMayChange(a, g):
		return risk(NamesMayChange)
	case a.IsPlaceholder && a.GeneratedFor == nil && len(p.start.Clusters.Clusters) == 0 && !p.namesMayChange(a, g):
		return ruling{} // git gains its first cluster, and those outside git stay registered
	case wanted != nil, a.AbsentUnder == hub.InRoster && !p.isEnd():
		return ruling{}
	case a.AbsentUnder != 0:
		return risk(RegistrationsDiffer)
	case g.hasNewUnknown || g.hasUnknown && isOnlyLive:
		return risk(OutcomeUnknown)
	}
	return destroy("")
}
