package reconcile

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Trace is what happens to a hub.
type Trace struct {
	Applications []*Application
	// Resources has one event for each resource that changes, under each Application that holds it.
	Resources []*Event
	// Unverified are the losses that only an assumption about the hub prevents.
	Unverified []*Event
	// Unknown is what the change touches, and what the reconciler could not follow.
	Unknown []hub.Unknown
	// AddsSafeguard is set if a later change may rely on this one to keep a workload.
	AddsSafeguard bool

	end, way *pass
}

// Application is what happens to one Application.
type Application struct {
	hub.ID
	// Start, InHead and End are its versions. End differs from InHead where Argo CD does not follow git. Any may be nil.
	Start, InHead, End *hub.Application
	Outcome            // for its workloads, or why an update is not applied
	// Loss is the deletion of its workloads as a whole, or nil.
	Loss *Event
	// Stays is set if the head does not have it, and Argo CD leaves it on the hub.
	Stays bool
	// IsEdited is set if the start and the head both have it, and differently.
	IsEdited bool

	From, To *Source       // its resources at the start and at the end; either may be nil
	Failure  *diag.Finding // of its source, if the change brings that about
	// Syncs is set if its source has other input than at the start.
	Syncs bool
}

// Deletes reports whether the hub deletes an Application or an ApplicationSet, at the end or on the way.
func (t *Trace) Deletes(id hub.ID) bool {
	h := t.end.objects[id]
	return h != nil && (isReal(t.end.deletions[h]) || isReal(t.way.deletions[h]))
}

// Unregisters reports whether the hub deletes a cluster's Secret, at the end or on the way.
func (t *Trace) Unregisters(cluster string) bool {
	return isReal(t.end.unregistrations[cluster]) || isReal(t.way.unregistrations[cluster])
}

// Clusters returns those that are registered at the end.
func (t *Trace) Clusters() *hub.Registry { return t.end.lastClusters() }

// ApplicationSet returns one as the start has it, and as the head has it. Either may be nil.
func (t *Trace) ApplicationSet(id hub.ID) (start, inHead *hub.ApplicationSet) {
	if h := t.end.objects[id]; h != nil {
		return h.start.set, h.inHead.set
	}
	return nil, nil
}

// HarmBeyond returns the losses that another trace does not have, or has only as less certain ones.
func (t *Trace) HarmBeyond(other *Trace) *Trace {
	known := lists.KeyBy(lists.Filter(slices.Concat(other.Unverified, other.Resources), (*Event).Loses), (*Event).row)
	others := lists.KeyBy(other.Applications, func(a *Application) hub.ID { return a.ID })
	isNew := func(e *Event) bool { return e.Loses() && e.isSurerThan(known[e.row()]) }
	beyond := &Trace{Resources: lists.Filter(t.Resources, isNew), Unverified: lists.Filter(t.Unverified, isNew), end: t.end, way: t.way}
	for _, a := range t.Applications {
		own := *a
		if same := others[a.ID]; same != nil && (same.Fate == a.Fate || same.Fate == Destroyed) {
			own.Outcome = Outcome{}
		}
		beyond.Applications = append(beyond.Applications, &own)
	}
	return beyond
}

// row is equal for the events about one resource of one Application, or about its workloads as a whole.
func (e *Event) row() lossKey { return lossKey{Place: e.Place, application: e.Application} }

func isReal(e *Event) bool { return e != nil && e.Certainty != Unverified }

func (r *run) trace(end, way *pass) *Trace {
	t := &Trace{end: end, way: way}
	workloads := map[hub.ID]*Event{}
	for _, e := range t.merge(slices.Concat(end.events, way.events)) {
		if e.Kind == "" {
			workloads[e.Application] = e
		} else {
			t.Resources = append(t.Resources, e)
		}
	}
	for _, h := range r.order {
		if h.Kind == argocd.KindApplication {
			t.Applications = append(t.Applications, t.application(h, workloads[h.ID]))
		}
	}
	t.Applications = slices.DeleteFunc(t.Applications, func(a *Application) bool { return a.Start == nil && a.End == nil })
	t.Unknown = slices.Concat(t.unrendered(), t.leftovers(), t.overLimit())
	for i := range t.Unknown {
		t.Unknown[i].Touched = true
	}
	t.AddsSafeguard = t.addsSafeguard()
	return t
}

// merge keeps the worst event for each object, and sets the unverified ones aside.
func (t *Trace) merge(events []*Event) (merged []*Event) {
	indexes := make(map[lossKey]int, len(events))
	var unverified []*Event
	for _, e := range events {
		i, isKnown := indexes[e.row()]
		switch {
		case e.IsInternal:
		case e.Certainty == Unverified:
			unverified = append(unverified, e)
		case !isKnown:
			indexes[e.row()], merged = len(merged), append(merged, e)
		case e.Loses() && (!merged[i].Loses() || e.isSurerThan(merged[i])):
			e.After, merged[i] = merged[i].After, e
		}
	}
	t.Unverified = lists.Filter(unverified, func(e *Event) bool {
		i, isKnown := indexes[e.row()]
		return !isKnown || !merged[i].Loses()
	})
	return merged
}

func (t *Trace) application(h *history, workloads *Event) *Application {
	p := t.end
	a := &Application{ID: h.ID, Start: h.start.application, InHead: h.inHead.application, End: p.last(h).application, From: p.held(h)}
	if len(p.written[h]) == 0 && isReal(p.deletions[h]) {
		a.End = nil
	}
	a.Stays = a.Start != nil && a.InHead == nil && a.End != nil
	a.IsEdited = a.Start != nil && a.InHead != nil && h.first != h.inHead
	if results := p.syncs[h.ID]; len(results) > 0 && a.End != nil {
		a.To, a.Syncs = results[0].to, !results[0].isUnchanged
	}
	// Where an Application stays behind, its source usually goes with it, and Argo CD then leaves everything as it is.
	if a.Syncs && !a.Stays && a.To.Render().Failure != nil && (a.From == nil || a.From.Render().Failure == nil) {
		notSilenced := p.head.Lines.FinishChange(p.start.revision.Lines, []diag.Finding{*a.To.Render().Failure})
		if len(notSilenced) > 0 {
			a.Failure = &notSilenced[0]
		}
	}
	switch {
	case workloads != nil:
		a.Outcome = workloads.Outcome()
		if workloads.Loses() {
			a.Loss = workloads
		}
	case a.Stays:
		a.Outcome = t.whyItStays(a.Start)
	case a.IsEdited && a.End != nil && a.End != a.InHead && !a.InHead.Invalid:
		a.Outcome = t.whyNotUpdated(a.InHead)
	}
	return a
}

func (t *Trace) whyItStays(a *hub.Application) Outcome {
	p := t.end
	because := func(reason Reason, subject string) Outcome { return Outcome{Kept, reason, subject} }
	if a.ApplicationSet == nil {
		isUnrendered := func(s *syncResult) bool { return !s.to.Render().HasResources() || s.to.mayHideWhatLeaves(s.from) }
		if a.Parent != nil && slices.ContainsFunc(p.syncs[a.Parent.ID], isUnrendered) {
			return because(ParentNotRendered, a.Parent.Name)
		}
		return because(ApplicationNotPruned, "")
	}
	set := p.objects[a.ApplicationSet.ID].inHead.set
	switch cluster := a.GeneratedFor; {
	case set == nil:
		return because(ApplicationSetNotPruned, "")
	case set.Failed:
		return because(ApplicationSetFails, "")
	case cluster != nil && p.head.Registry.Get(cluster.Key) == nil && p.lastClusters().Get(cluster.Key) != nil:
		return because(RegistrationNotPruned, "")
	}
	return because(PolicyForbidsDeletion, string(p.head.Settings.Policy(set.Policy())))
}

func (t *Trace) whyNotUpdated(a *hub.Application) Outcome {
	set := a.ApplicationSet
	switch {
	case set != nil && set.Failed:
		return Outcome{}
	case set != nil && !t.end.head.Settings.Policy(set.Policy()).Updates():
		return Outcome{Reason: PolicyForbidsUpdate, Subject: string(t.end.head.Settings.Policy(set.Policy()))}
	}
	return Outcome{Reason: DifferenceIgnored}
}
