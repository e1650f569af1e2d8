package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// consequences returns the events that a loss causes.
func (p *pass) consequences(e *Event) []*Event {
	if e.Action != Delete {
		return nil // finalize has returned an Application's resources with it
	}
	events := slices.Concat(p.sharedWithOthers(e), p.collect(e))
	switch h := p.objectOf(e); {
	case h != nil && h.Kind == argocd.KindApplication:
		events = append(events, p.finalize(h, e)...)
	case h != nil && !e.orphans:
		events = append(events, p.collectApplications(h, e)...)
	case e.GroupKind == kube.Namespace:
		isInside := func(r kube.Placed) bool { return r.Key.Namespace == e.Name }
		events = append(events, p.deleteAll(e, destroy(NamespaceDeleted).naming(e.Name), isInside)...)
	case e.GroupKind == kube.CustomResourceDefinition && e.Before.Resource != nil:
		isOfKind := func(r kube.Placed) bool { return r.GroupKind == e.Before.Defines }
		events = append(events, p.deleteAll(e, destroy(DefinitionDeleted).naming(e.Name), isOfKind)...)
	}
	return events
}

// matters reports a deletion that is worth following to the other Applications which have the object.
func (r *run) matters(e *Event) bool {
	return e.Before.Resource != nil && !e.Before.Emitted && (e.GroupKind == kube.Namespace || r.protects(e.Before.Resource))
}

// sharedWithOthers deletes an object for the other Applications that hold it too.
func (p *pass) sharedWithOthers(e *Event) []*Event {
	isPassedOn := e.By != nil && e.By.Action == Delete
	if isPassedOn || !p.matters(e) || e.onHub && e.Before.IsArgoCDObject() {
		return nil
	}
	isSame := func(r kube.Placed) bool { return r.Key == e.ResourceKey }
	events := p.deleteAll(e, destroy(DeletedByOtherApplication).naming(e.Application.Name), isSame)
	return slices.DeleteFunc(events, func(other *Event) bool {
		return other.Application == e.Application || other.Application == e.Before.Source.ID
	})
}

// deleteAll deletes some of the objects that any Application has on a cluster.
func (p *pass) deleteAll(by *Event, r ruling, isDeleted func(kube.Placed) bool) (events []*Event) {
	for _, s := range p.residentsOf(by.Cluster) {
		for _, placed := range s.tracked(p.start.Settings, nil) {
			if isDeleted(placed) && placed.Role != argocd.DeleteHook {
				e := s.event(placed).with(r)
				e.By = by
				events = append(events, &e)
			}
		}
	}
	return events
}

// collectApplications is the garbage collector, which deletes the Applications of a deleted ApplicationSet.
func (p *pass) collectApplications(set *history, by *Event) (events []*Event) {
	decided := destroy("")
	if old := set.start.set; old != nil && !p.head.Settings.Policy(old.Policy()).Deletes() {
		decided = risk(PolicyEndsWithApplicationSet)
	}
	for _, a := range p.owned[set.ID] {
		e := deletionOf(a.ID, decided, by)
		e.yields = true
		events = append(events, e)
	}
	return events
}

// finalize is the application controller, when an Application is deleted in any version that it can have by then.
func (p *pass) finalize(h *history, deletion *Event) (events []*Event) {
	versions, sources := []version{h.start}, []*Source{p.held(h)}
	if !p.isEnd() {
		versions = p.of(h)
		sources = append(sources, p.passingSources(h, p.targetsOf(h))...)
	}
	for _, v := range versions {
		for _, settings := range p.settings {
			for _, own := range slices.Concat([]policy{p.policyOf(v.application, settings)}, p.otherPolicies(v.application, settings)) {
				for _, s := range sources {
					events = append(events, p.finalizeSource(h, s, own, p.reach(h, v.application, deletion), deletion)...)
				}
			}
		}
	}
	return events
}

// reach rules on whether the controller can get to a deleted Application's resources. If the destination does not
// resolve, it removes the finalizer.
func (p *pass) reach(h *history, a *hub.Application, deletion *Event) ruling {
	last := p.lastClusters()
	target, found := p.start.Clusters.DeploysTo(cmp.Or(h.start.application, a)), last.DeploysTo(a)
	if target == nil || a.MayBeSeveral() && found != nil {
		return risk(OutcomeUnknown)
	}
	mayBeTarget := func(c *hub.Cluster) bool {
		isNew := c.Key == target.Key || p.start.Clusters.Get(c.Key) == nil
		return isNew && !target.IsHub() && (!c.Server.IsKnown() || !target.Server.IsKnown())
	}
	switch isSameServer := found != nil && found.Address() == target.Address(); {
	case isSameServer && (found == hub.Local || p.start.Clusters.Get(found.Key) != nil || found.IsHub()):
		if deletion.Reason == DeletionResumes {
			return destroy(DeletionResumes)
		}
		return destroy(HasFinalizer)
	case isSameServer || found == nil && last.At(target.Address()) != nil:
		return risk(ClusterRenamed)
	case found != nil && p.mayBeSameServer(target, found):
		return risk(ServerMayBeTheSame)
	case found == nil && slices.ContainsFunc(last.Clusters, mayBeTarget):
		return risk(ClusterMayBeRenamed)
	case !p.isEnd() && !deletion.isUnreachable && p.start.Clusters.DeploysTo(a) == target:
		return risk(DeletionMayArriveFirst)
	}
	return keep(ClusterUnregistered)
}

// finalizeSource returns the event for an Application's workloads as a whole, and then one for each resource. The
// source is nil where those are not known.
func (p *pass) finalizeSource(h *history, s *Source, own policy, reach ruling, deletion *Event) []*Event {
	var resources []kube.Placed
	var hook *kube.Placed
	if s != nil {
		for _, placed := range s.tracked(p.start.Settings, nil) {
			if placed.RunsOnDeletion(own.settings.Release) {
				hook = &placed
			}
			if isItself := s.OnHub && hub.IDOf(placed.Key) == h.ID; placed.Role != argocd.DeleteHook && !isItself {
				resources = append(resources, placed)
			}
		}
	}
	rulings := p.finalizeAll(own, resources, s)
	whole := reach
	switch isKnown := len(resources) > 0 && s.isExact(); {
	case !own.hasFinalizer:
		whole, rulings = keep(NoFinalizer), slices.Repeat([]ruling{keep(Orphaned)}, len(resources))
	case !reach.deletes():
		rulings = slices.Repeat([]ruling{reach}, len(resources))
	case isKnown && !slices.ContainsFunc(rulings, ruling.deletes):
		whole = keep(ResourcesSpared)
	case h.start.exists() && !h.start.application.HasFinalizer:
		whole.doubt = FinalizerMayArriveFirst
	}
	if whole.doubt == OutcomeUnknown && deletion.Certainty != Certain {
		whole.doubt = "" // the deletion has the better reason
	}
	if hook != nil && reach.deletes() && !whole.deletes() {
		whole = risk(DeleteHookRuns).naming(hook.Kind + " " + hook.Name)
	}
	if whole.deletes() {
		whole.action = Finalize
	}
	// One that is taken over stays, so its resources are neither orphaned nor spared.
	isLeft := deletion.Certainty != Unverified && own.unless == "" && !p.last(h).exists()
	workloads := Event{Application: h.ID, By: deletion, IsInternal: !h.start.exists()}.with(whole).unless(own.unless)
	events := []*Event{&workloads}
	for i, placed := range resources {
		e := s.event(placed).with(rulings[i])
		e.By = &workloads
		p.compareWithStart(h, &e)
		events = append(events, &e)
	}
	return slices.DeleteFunc(events, func(e *Event) bool { return !e.Loses() && !isLeft })
}
