package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// This file guesses the edits that make a move safe. Only a trial shows whether they do. docs/diff.md has the same table.

// proposal is some edits that may keep the workloads of one Application.
type proposal struct {
	first, then []Edit
	avoids      []harm     // what must be gone for the proposal to hold
	saves       []string   // the Application, as a remedy names it
	involves    []nodeName // it, and the one that takes its place
}

func (p *proposal) add(other proposal) {
	p.first, p.then = append(p.first, other.first...), append(p.then, other.then...)
	p.avoids, p.involves = append(p.avoids, other.avoids...), append(p.involves, other.involves...)
	p.saves = append(p.saves, other.saves...)
}

// choices returns the proposals for each Application that a move harms, or gives a second copy. The better one is first.
func (m *moves) choices() (all [][]proposal) {
	copied := lists.SetOf(lists.Map(m.secondCopies(), func(n Note) string { return n.Subject }))
	for _, a := range m.trace.Applications {
		losses := lists.Filter(m.events[a.ID], (*reconcile.Event).Loses)
		isHarmed := a.Loss != nil || slices.ContainsFunc(losses, m.protects)
		if a.Start == nil || !isHarmed && len(copied) == 0 {
			continue
		}
		successor := m.successorOf(a)
		if !isHarmed && (successor == nil || !copied[successor.Name]) {
			continue
		}
		own := []proposal{m.propose(a, successor, losses, true), m.propose(a, successor, losses, false)}
		own = slices.CompactFunc(own, func(a, b proposal) bool { return slices.EqualFunc(a.first, b.first, Edit.Equal) })
		own = lists.Filter(own, func(p proposal) bool { return len(p.first)+len(p.then) > 0 })
		if len(own) > 0 {
			all = append(all, own)
		}
	}
	return all
}

// propose takes the Application's successor, or nil. Edits that stop a deletion at its start keep the Application too.
// The others keep only its workloads.
func (m *moves) propose(a, successor *reconcile.Application, losses []*reconcile.Event, stopsAtStart bool) (p proposal) {
	p.saves, p.involves = onHub(m.hub, a.Name)[:1], []nodeName{{hub: m.hub, name: a.Name}}
	if successor != nil {
		p.add(m.pinReleases(a, successor))
		p.involves = append(p.involves, nodeName{hub: m.hub, name: successor.Name})
	}
	isPinned := len(p.then) > 0
	isRelabelled := stopsAtStart && len(m.widen(a).first) > 0
	if a.Loss != nil && (successor != nil || isRelabelled) {
		p.add(m.keepApplication(a, stopsAtStart))
		p.avoids = append(p.avoids, harm{hub: m.hub, application: a.Name})
		for _, e := range lists.Filter(losses, m.isWanted) {
			p.avoids = append(p.avoids, m.harmOf(e))
		}
		return p
	}
	var guards []Edit
	for _, e := range losses {
		guard := m.keepResource(e)
		if m.protects(e) && (isPinned || len(guard) > 0) {
			p.avoids = append(p.avoids, m.harmOf(e))
		}
		guards = append(guards, guard...)
	}
	if !isPinned && len(p.avoids) > 0 { // what is not protected moves along
		p.first = guards
	}
	return p
}

func (m *moves) harmOf(e *reconcile.Event) harm {
	return harm{hub: m.hub, application: e.Application.Name, kind: e.Kind, name: e.Name}
}

// keepResource returns nothing for a resource that the head does not have.
func (m *moves) keepResource(e *reconcile.Event) []Edit {
	if first := e.Root(); e.By != nil && e.By.Action != reconcile.Finalize && first.Before.Resource != nil {
		e = first // it goes with its Namespace or its CRD
	}
	if e.Action != reconcile.Delete || !m.isWanted(e) || e.Application.Kind != argocd.KindApplication || e.Before.Emitted {
		return nil
	}
	kind := DisablePrune
	if e.By != nil {
		kind = DisableDelete
	}
	return []Edit{m.newEdit(kind, m.resourceTarget(e))}
}

func (m *moves) keepApplication(a *reconcile.Application, stopsAtStart bool) proposal {
	if !stopsAtStart {
		return m.withoutFinalizer(a)
	}
	change := m.changeOf(a.Start.GeneratedFor)
	if change != nil && change.replaced && change.Change == Changed && !m.trace.Deletes(change.before.ParentID()) {
		return proposal{first: []Edit{m.keepRegistration(change)}}
	}
	if widened := m.widen(a); len(widened.first) > 0 {
		return widened
	}
	// Nothing prunes a root, so no annotation keeps one.
	if first := a.Loss.Root(); first.Before.Resource != nil && first.Application.Name != tree.RootsName && m.isWanted(first) {
		if moved, _ := m.hubTargets(hub.IDOf(first.ResourceKey)); moved != nil && !moved.isAppliedByHand {
			return proposal{first: []Edit{m.newEdit(DisablePrune, *moved)}}
		}
	}
	outermost := a
	for e := a.Loss; e != nil; e = e.By {
		if e.Action == reconcile.Finalize {
			outermost = cmp.Or(m.applications[e.Application], outermost)
		}
	}
	return m.withoutFinalizer(outermost)
}

// withoutFinalizer edits the head too if that has an Application of the same name, since its version may arrive first.
func (m *moves) withoutFinalizer(a *reconcile.Application) (edits proposal) {
	editOf := func(version *hub.Application) Edit {
		if version.ApplicationSet != nil {
			return Edit{Kind: PreserveResources}
		}
		return Edit{Kind: RemoveFinalizer}
	}
	old := cmp.Or(a.Start, a.End)
	edits = m.onBothSides(editOf(old), writtenAs(old))
	if a.InHead != nil {
		_, updated := m.hubTargets(writtenAs(a.InHead))
		edits.then = append(edits.then, m.ifNeeded(editOf(a.InHead), updated)...)
	}
	return edits
}

// keepRegistration keeps a cluster's Secret. ESO deletes that along with an ExternalSecret that owns it.
func (m *moves) keepRegistration(change *Cluster) Edit {
	kind := OrphanSecret
	if isMoved := change.before.ID == change.after.ID && change.after.Origin.Kind != hub.FromElsewhere; isMoved || change.before.Kind == "Secret" {
		kind = DisablePrune
	}
	return m.newEdit(kind, m.clusterTarget(change.before))
}

// widen makes the selectors of an Application's ApplicationSet match both values of a renamed label.
func (m *moves) widen(a *reconcile.Application) (all proposal) {
	for _, rename := range m.newLabels() {
		if cluster := a.Start.GeneratedFor; cluster != nil && cluster.Labels.Get(rename.key) == rename.from {
			edit := Edit{Kind: WidenSelector, Label: rename.key, Value: rename.from, NewValue: rename.to}
			all.add(m.onBothSides(edit, a.Start.ApplicationSet.ID))
		}
	}
	return all
}

// onBothSides edits an Application or an ApplicationSet in the base, and in the head if that has it too.
func (m *moves) onBothSides(edit Edit, id hub.ID) proposal {
	before, after := m.hubTargets(id)
	return proposal{first: m.ifNeeded(edit, before), then: m.ifNeeded(edit, after)}
}

// ifNeeded returns nothing if there is no object, or the edit would not change it.
func (m *moves) ifNeeded(edit Edit, t *target) []Edit {
	if t == nil {
		return nil
	}
	edit = edit.of(m.hub, *t)
	if len(edit.settings()) == 0 {
		return nil
	}
	return []Edit{edit}
}

func (m *moves) newEdit(kind EditKind, t target) Edit { return Edit{Kind: kind}.of(m.hub, t) }

// writtenAs returns the ApplicationSet that generates an Application, or else the Application.
func writtenAs(a *hub.Application) hub.ID {
	if a.ApplicationSet != nil {
		return a.ApplicationSet.ID
	}
	return a.ID
}
