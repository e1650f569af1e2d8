package reconcile

import (
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/loss"
)

// apply compares what an Application has on one cluster with its source, and rules on each resource. The first source
// is nil for an Application that has nothing there.
func (r *run) apply(from, to *Source, own policy) []Event {
	edits, arriving, leaving := r.match(from, to)
	if to.mayHideWhatLeaves(from) {
		leaving = nil // the verdict is incomplete
	}
	wanted := slices.Concat(arriving, lists.Map(edits, func(e edit) kube.Placed { return e.after }))
	p := r.newPruning(own, to, wanted, leaving)
	var changes, atAnySync []Event
	for _, placed := range arriving {
		creation := p.creation(placed)
		var losses []loss.Loss
		if creation.Reason == "" {
			losses = r.lossesOfCreation(from, to, placed)
		}
		changes = append(changes, withLosses(creation, losses)...)
		if deletion := p.arrives(placed); deletion.deletes() {
			existing := to.event(placed).with(deletion)
			existing.IsInternal = placed.GroupKind != kube.Namespace || !r.hasNamespace(to.Address, placed.Name)
			atAnySync = append(atAnySync, existing)
		}
	}
	pruned := r.prune(p, from, wanted, leaving)
	updates, rerun := r.updates(p, from, edits)
	isRequested := to.application.Object["operation"] != nil
	if !isRequested && !slices.ContainsFunc(slices.Concat(changes, updates, pruned), startsSync) {
		return slices.Concat(changes, updates)
	}
	// Ignoring a difference keeps it from starting a sync. A sync that starts anyway applies it, unless told not to.
	if slices.ContainsFunc(updates, func(e Event) bool { return e.Reason == DifferenceIgnored }) && !p.has(argocd.RespectIgnoreDifferences) {
		p.appliesIgnored = true
		updates, rerun = r.updates(p, from, edits)
	}
	return slices.Concat(changes, updates, pruned, atAnySync, rerun)
}

// hasNamespace reports whether a cluster is known to have a namespace at the start, although no manifest may declare it.
func (r *run) hasNamespace(cluster hub.Address, name string) bool {
	return slices.ContainsFunc(r.residentsOf(cluster), func(s *Source) bool {
		return s.Namespace == name || slices.ContainsFunc(s.placed(nil), func(p kube.Placed) bool { return p.Key.Namespace == name })
	})
}

// prune rules on what leaves the source. Where a resource is kept, it also does so for a hub that is not as assumed.
func (r *run) prune(p pruning, from *Source, wanted, leaving []kube.Placed) (events []Event) {
	others := sync.OnceValue(func() []pruning {
		return lists.Map(r.otherPolicies(p.to.application, p.settings), func(other policy) pruning {
			return r.newPruning(other, p.to, wanted, leaving)
		})
	})
	for _, placed := range leaving {
		gone := from.event(placed)
		gone.IsInternal = gone.IsInternal || from.isRoster && p.to.isRoster
		gone.yields, gone.orphans = true, p.has("PrunePropagationPolicy=orphan")
		decided := p.leaves(placed)
		events = append(events, gone.with(decided))
		if decided.deletes() {
			continue
		}
		for _, other := range others() {
			if otherwise := other.leaves(placed); otherwise.deletes() {
				events = append(events, gone.with(otherwise).unless(other.unless))
			}
		}
	}
	return events
}

// updates returns the changes to what stays in the source, and the deletions that any sync brings about.
func (r *run) updates(p pruning, from *Source, edits []edit) (changes, atAnySync []Event) {
	for _, e := range edits {
		switch events, isChange := r.update(p, from, e); {
		case isChange:
			changes = append(changes, events...)
		case len(events) > 0 && events[0].Loses():
			atAnySync = append(atAnySync, events...)
		}
	}
	return changes, atAnySync
}

// startsSync is false for a change that Argo CD does not apply.
func startsSync(e Event) bool { return e.Loses() || e.Action == Keep || e.Reason == "" }

// match pairs the resources on the cluster with those in the source.
func (r *run) match(from, to *Source) (edits []edit, arriving, leaving []kube.Placed) {
	if from == nil {
		return nil, to.placed(nil), nil
	}
	// The CRDs of both count, so that a resource keeps its identity when its CRD comes or goes.
	edits, arriving, leaving = pair(from.tracked(r.start.Settings, to.Render().Resources), to.placed(from.Render().Resources))
	if !mayLeaveOnlyNamespace(arriving, leaving) {
		return edits, arriving, leaving
	}
	definitions := slices.Concat(r.definitionsAtEnd(from.Address).CRDs(), from.Render().Resources, to.Render().Resources)
	return pair(from.tracked(r.start.Settings, definitions), to.placed(definitions))
}

// mayLeaveOnlyNamespace reports a custom resource with a new namespace, which is no change if its kind is cluster-scoped.
func mayLeaveOnlyNamespace(arriving, leaving []kube.Placed) bool {
	names := map[kube.ResourceKey]bool{}
	for _, placed := range leaving {
		names[kube.ResourceKey{GroupKind: placed.GroupKind, Name: placed.Name}] = !placed.IsBuiltIn()
	}
	return slices.ContainsFunc(arriving, func(placed kube.Placed) bool {
		return names[kube.ResourceKey{GroupKind: placed.GroupKind, Name: placed.Name}]
	})
}

func pair(olds, news []kube.Placed) (edits []edit, arriving, leaving []kube.Placed) {
	unmatched, keys := lists.GroupBy(olds, func(old kube.Placed) kube.ResourceKey { return old.Key }) // several only where names are generated
	for _, placed := range news {
		if candidates := unmatched[placed.Key]; len(candidates) > 0 {
			edits, unmatched[placed.Key] = append(edits, edit{before: candidates[0], after: placed}), candidates[1:]
		} else {
			arriving = append(arriving, placed)
		}
	}
	return edits, arriving, lists.FlatMap(keys, func(key kube.ResourceKey) []kube.Placed { return unmatched[key] })
}

func (p pruning) creation(placed kube.Placed) Event {
	e := p.to.event(placed)
	e.Action, e.Reason, e.Before, e.After = Create, p.whyNotApplied(placed), Manifest{}, e.Before
	return e
}

// whyNotApplied returns "" for a resource that a sync applies.
func (p pruning) whyNotApplied(r kube.Placed) Reason {
	switch {
	case p.excludes(r, p.to.Location):
		return KindExcluded
	case r.Role == argocd.Skipped:
		return SyncSkips
	}
	return ""
}

// update returns the event for a resource that stays in the source, and then those that its edit brings about. Where
// that is no change, it happens only if something else starts a sync.
func (r *run) update(p pruning, from *Source, e edit) (_ []Event, isChange bool) {
	if e.before.Emitted && e.after.Emitted {
		return nil, false
	}
	isEdited := e.before.Digest != e.after.Digest && r.differ(e.before.Resource, e.after.Resource)
	event := p.to.event(e.after)
	event.Action, event.Before, event.After = Update, Manifest{e.before.Resource, from}, event.Before
	event.Reason = p.whyNotApplied(e.after)
	if isEdited && event.Reason == "" {
		e = r.compare(p, event.Before, e)
		if !e.differs {
			event.Reason = DifferenceIgnored
		}
	}
	event.applied = e.applied
	decided := p.stays(e)
	// A Job that is a hook is meant to run again, and would be a row in every report.
	isNoise := e.before.IsHook() && !r.protects(e.before.Resource)
	switch passwords := r.passwordsLost(from, p.to, e.after); {
	case decided.action != 0 && !isNoise:
		return []Event{event.decide(decided, e)}, isEdited && event.Reason == ""
	case from.Render().MayBeRandom && r.protects(e.before.Resource) && p.leaves(e.before).deletes() && r.hasRandomName(event.After):
		return []Event{event.with(destroy(RandomName))}, true
	case len(passwords) > 0: // even if it is ignored, the next sync writes it
		return withLosses(event, passwords), true
	case e.differs:
		return withLosses(event, r.lossesOf(event, e)), true
	}
	isNewlyExcluded := event.Reason == KindExcluded && !r.start.Settings.Excludes(e.after.Group, e.after.Kind, from.Address.Server)
	return []Event{event}, isEdited || isNewlyExcluded
}

// decide is with for an update. It points at the field for which that is refused.
func (e Event) decide(r ruling, compared edit) Event {
	if compared.refusal != nil {
		e.Edit = &Edit{e.After, compared.refusal.Field}
	}
	return e.with(r)
}

// differ is exact, since both sides are rendered with one seed. Many clusters get the same render.
func (r *run) differ(before, after *kube.Resource) bool {
	return r.differences.Get([2]kube.ContentID{before.ContentID(), after.ContentID()}, func() bool {
		return !object.Equal(before.WithoutNamespace(), after.WithoutNamespace())
	})
}

// compare fills in whether an edit changes more than the ignored fields, what a sync writes, and why that is refused.
func (r *run) compare(p pruning, old Manifest, e edit) edit {
	e.differs, e.applied = true, e.after.Resource
	if e.after.IsHook() {
		return e
	}
	if ignored := ignoredBy(p.to.application, p.settings, e.after.Key); len(ignored) > 0 {
		compared := r.keepIgnoredOf(ignored, e.before.Resource, e.after.Resource)
		e.differs = p.appliesIgnored || !object.Equal(e.before.WithoutNamespace(), compared)
		if p.has(argocd.RespectIgnoreDifferences) {
			e.applied = kube.ResourceOf(compared, e.after.From)
		}
	}
	if e.differs && p.isForced(e) {
		if refusals := r.refusals(old, p.to, e.applied, true); len(refusals) > 0 {
			e.refusal = &refusals[0]
		}
	}
	return e
}

// hasRandomName reports a resource of a chart that each sync replaces, although one seed gives it one name.
func (r *run) hasRandomName(m Manifest) bool {
	again, err := m.Again(r.ctx)
	r.Fail(err)
	return again == nil
}

func (r *run) protects(resource *kube.Resource) bool {
	return resource.IsProtected(r.head.Fleet.Protect)
}

// adoptions turns a creation into an update where another Application leaves that object behind, as after a rename
// under preserveResourcesOnDeletion. It returns the new events.
func (p *pass) adoptions() (adopted []*Event) {
	isLeft := func(e *Event) bool { return e.Action == Keep && e.Before.Resource != nil && !e.IsInternal }
	left := lists.KeyBy(lists.Filter(p.events, isLeft), func(e *Event) Place { return e.Place })
	replaced := map[*Event]bool{}
	for _, created := range p.events {
		old := left[created.Place]
		if old == nil || created.Action != Create {
			continue
		}
		to := created.After.Source
		before := kube.Placed{Key: old.ResourceKey, Resource: old.Before.Resource}
		after := kube.Placed{Key: old.ResourceKey, Resource: created.After.Resource}
		own := p.syncPolicyOf(to)
		// The new tracking annotation is an edit.
		own.appliesIgnored = true
		e := p.compare(own, old.Before, edit{before: before, after: after})
		update := *created
		update.Action, update.Before, update.applied = Update, old.Before, e.applied
		events := withLosses(update, p.lossesOf(update, e))
		if decided := own.stays(e); decided.deletes() && (!before.IsHook() || p.protects(before.Resource)) {
			events = []Event{update.decide(decided, e)}
		}
		adopted, replaced[old], replaced[created] = append(adopted, copyOf(events)...), true, true
	}
	p.events = slices.DeleteFunc(p.events, func(e *Event) bool { return replaced[e] })
	return adopted
}
