package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// This file guesses the edits that make a move safe. Only a trial shows whether they do. docs/report.md has the same table.

// proposal is some edits, with the harm that they are to avoid.
type proposal struct {
	first, then []Edit
	avoids      []harm
}

func (p *proposal) add(other proposal) {
	p.first, p.then = append(p.first, other.first...), append(p.then, other.then...)
	p.avoids = append(p.avoids, other.avoids...)
}

// propose returns the edits for all that one hub loses in a move. Those that stop a deletion at its start keep the
// Applications too. Otherwise, only the workloads stay.
func (m *moves) propose(stopsAtStart bool) (all proposal) {
	for _, a := range m.trace.Applications {
		losses := lists.Filter(m.events[a.ID], (*reconcile.Event).Loses)
		if a.Start == nil || a.Loss == nil && !slices.ContainsFunc(losses, m.protects) {
			continue
		}
		successor := m.successorOf(a)
		var own proposal
		if successor != nil {
			own = m.pinReleases(a, successor)
		}
		isRenamed := len(own.then) > 0
		isRelabelled := stopsAtStart && len(m.widen(a).first) > 0
		if a.Loss != nil && (successor != nil || isRelabelled) {
			own.add(m.keepApplication(a, stopsAtStart))
			own.avoids = append(own.avoids, harm{hub: m.hub, application: a.Name})
		}
		keepsAll := len(own.avoids) > 0 || isRenamed
		for _, e := range losses {
			guard := m.keepResource(e)
			if !keepsAll {
				own.first = append(own.first, guard...)
			}
			if m.protects(e) && (keepsAll || len(guard) > 0) {
				own.avoids = append(own.avoids, harm{hub: m.hub, application: a.Name, kind: e.Kind, name: e.Name})
			}
		}
		if len(own.avoids) > 0 {
			all.add(own)
		}
	}
	return all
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
	return []Edit{m.newEdit(kind, resourceTarget(m.base, e))}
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
	return m.newEdit(kind, clusterTarget(m.base, change.before))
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

// pinReleases keeps the names of an Application's Helm releases, which are in the names of its resources.
func (m *moves) pinReleases(a, successor *reconcile.Application) (all proposal) {
	before, after := a.From.Job().Releases(), successor.To.Job().Releases()
	if len(before) != len(after) {
		return all
	}
	for i, release := range before {
		if release.Name == after[i].Name {
			continue
		}
		pin := Edit{Kind: PinRelease, source: release.Source, Value: m.releaseName(a.Start, successor.End, release.Source, release.Name)}
		old, _ := m.hubTargets(writtenAs(a.Start))
		_, updated := m.hubTargets(writtenAs(successor.End))
		// In the first pull request, a rebase brings it into the change.
		if a.Name != successor.Name && writtenAs(a.Start).Kind == writtenAs(successor.End).Kind {
			all.first = append(all.first, m.ifNeeded(pin, old)...)
		}
		pin.source = after[i].Source
		all.then = append(all.then, m.ifNeeded(pin, updated)...)
	}
	return all
}

// writtenAs returns the ApplicationSet that generates an Application, or else the Application.
func writtenAs(a *hub.Application) hub.ID {
	if a.ApplicationSet != nil {
		return a.ApplicationSet.ID
	}
	return a.ID
}

var clusterNameTag = lazy.Regexp(`\{\{-?\s*\.name(Normalized)?\s*-?\}\}`)

// releaseName returns what the head must write for a release to keep its name. In an ApplicationSet, that is a template.
func (m *moves) releaseName(old, updated *hub.Application, source int, name string) string {
	if updated.ApplicationSet == nil {
		return name
	}
	isGoTemplate := func(a *hub.Application) bool { return object.Get[bool](a.ApplicationSet.Object, "spec", "goTemplate") }
	switch {
	case old.ApplicationSet != nil && isGoTemplate(old) == isGoTemplate(updated):
		template := object.Get[object.Object](old.ApplicationSet.Object, "spec", "template")
		written, _ := object.Lookup(template, append(old.Spec().SourcePath(source), "helm", "releaseName")).(string)
		name = cmp.Or(written, object.Get[string](template, "metadata", "name"))
	case updated.GeneratedFor != nil && isGoTemplate(updated):
		name = argocd.ReplaceName(name, updated.GeneratedFor.Key, "{{ .name }}", "")
	case updated.GeneratedFor != nil:
		name = argocd.ReplaceName(name, updated.GeneratedFor.Key, "{{name}}", "")
	}
	if !isGoTemplate(updated) || !clusterNameTag().MatchString(name) {
		return name
	}
	var exceptions []string
	for _, key := range lists.KeysOfBoth(m.clusterChanges, nil) {
		if change := m.clusterChanges[key]; change.Was == key {
			exceptions = append(exceptions, fmt.Sprintf("if eq .name %q }}%s", change.Name, clusterNameTag().ReplaceAllLiteralString(name, change.Was)))
		}
	}
	if len(exceptions) == 0 {
		return name
	}
	return "{{ " + strings.Join(exceptions, "{{ else ") + "{{ else }}" + name + "{{ end }}"
}
