package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// leftover stands for any resource that an earlier change has left on a cluster. Git does not show those.
var leftover = kube.Placed{Resource: &kube.Resource{}}

// leftovers finds the safeguards whose end lets Argo CD delete what earlier changes left on the hub.
func (t *Trace) leftovers() (all []hub.Unknown) {
	p := t.way
	for _, a := range t.Applications {
		if reason := p.releasedBy(a); reason != "" {
			unknown := *p.head.UnknownAbout(a.End, hub.Leftovers)
			unknown.Reason, unknown.Namespace = reason, a.Namespace
			all = append(all, unknown)
		}
	}
	for _, before := range p.start.ApplicationSets {
		deletes := func(v version) bool { return p.head.Settings.Policy(v.set.Policy()).Deletes() }
		if !p.start.Settings.Policy(before.Policy()).Deletes() && slices.ContainsFunc(t.end.of(p.objects[before.ID]), deletes) {
			all = append(all, hub.Unknown{
				Subject: hub.Leftovers, Reason: hub.DeletionsStart, ApplicationSet: before.Name, Namespace: before.Namespace,
			})
		}
	}
	for _, before := range p.start.Clusters.Clusters {
		after := cmp.Or(p.lastClusters().Get(before.Key), p.lastClusters().At(before.Address()))
		wasSyncedElsewhere := before.Entry != nil && before.Entry.IsLeftToActiveHub // the plan judges a takeover
		if before.IsPaused() && !wasSyncedElsewhere && after != nil && !after.IsPaused() {
			all = append(all, hub.Unknown{
				Subject: hub.Leftovers, Reason: hub.ReconciliationResumes, Name: after.Key, Clusters: []string{after.Key}, Namespace: after.Namespace,
			})
		}
	}
	if p.head.Settings.MayWatchMoreThan(p.start.Settings) && p.start.Settings.KnowsConfig {
		all = append(all, hub.Unknown{Subject: hub.Leftovers, Reason: hub.ExclusionEnds})
	}
	return all
}

// releasedBy returns the safeguard that an Application loses, or "".
func (p *pass) releasedBy(a *Application) hub.Reason {
	if a.From == nil || a.To == nil || !a.Syncs && len(p.of(p.objects[a.ID])) == 1 && len(p.settings) == 1 {
		return ""
	}
	approval := a.End.Annotation(argocd.DeletionApprovedAnnotation)
	switch {
	case a.Start.IsPaused() && !a.End.IsPaused():
		return hub.ReconciliationResumes
	case approval != "" && approval != a.Start.Annotation(argocd.DeletionApprovedAnnotation):
		return hub.DeletionApproved
	}
	before := p.pruningOf(a.From, p.start.Settings, a.Syncs)
	for _, result := range p.syncs[a.ID] {
		after := p.pruningOf(result.to, p.head.Settings, a.Syncs)
		if before.guardsEmpty != after.guardsEmpty {
			before, after = p.pruningOf(a.From, p.start.Settings, true), p.pruningOf(result.to, p.head.Settings, true)
		}
		switch {
		case before.leaves(leftover).deletes() || !after.leaves(leftover).deletes():
		case before.prunes && before.refusesEmptySource:
			return hub.EmptySourceEnds
		default:
			return hub.PruningStarts
		}
	}
	return ""
}

// pruningOf takes a source not to be empty, unless it is to be rendered.
func (r *run) pruningOf(s *Source, settings *argocd.Settings, renders bool) pruning {
	own := r.policyOf(s.application, settings)
	if renders && s.Render().HasResources() {
		return r.newPruning(own, s, s.placed(nil), nil)
	}
	return pruning{policy: own, to: s}
}

func (t *Trace) addsSafeguard() bool {
	r := t.end.run
	guardsApplication := func(a *Application) bool {
		if !a.IsEdited || a.From == nil || a.To == nil {
			return false
		}
		before, after := r.pruningOf(a.From, r.start.Settings, false), r.pruningOf(a.To, r.head.Settings, false)
		deletes := func(p pruning) bool { return p.hasFinalizer && p.finalizes(leftover, p.to).deletes() }
		return deletes(before) && !deletes(after) || before.leaves(leftover).deletes() && !after.leaves(leftover).deletes()
	}
	changesApplications := slices.ContainsFunc(t.Applications, func(a *Application) bool { return a.IsEdited || a.Start == nil || a.InHead == nil })
	guardsApplicationSet := func(before *hub.ApplicationSet) bool {
		after := r.objects[before.ID].inHead.set
		if after == nil {
			return false
		}
		// A selector that changes, and selects the same clusters, is the first step of renaming a label.
		preparesRelabelling := !changesApplications && selectsOtherwise(before, after)
		stopsDeleting := r.start.Settings.Policy(before.Policy()).Deletes() && !r.head.Settings.Policy(after.Policy()).Deletes()
		return preparesRelabelling || stopsDeleting || !isGuarded(before.SyncOptions) && isGuarded(after.SyncOptions)
	}
	return slices.ContainsFunc(t.Applications, guardsApplication) || slices.ContainsFunc(r.start.ApplicationSets, guardsApplicationSet) ||
		slices.ContainsFunc(t.Resources, (*Event).AddsSafeguard)
}

// AddsSafeguard reports an update that gives a resource an annotation such as Prune=false.
func (e *Event) AddsSafeguard() bool {
	isNew := func(option string) bool { return !slices.Contains(e.Before.SyncOptions, option) }
	isTakeover := e.Action == Update && e.After.Emitted // Roster puts Delete=false on all its objects
	return e.Action == Update && !isTakeover && (slices.ContainsFunc(guards(e.After.SyncOptions), isNew) || !e.Before.HelmKeep && e.After.HelmKeep)
}

// guards returns the sync options that keep an object from being deleted.
func guards(options []string) []string {
	all := []string{argocd.PruneFalse, argocd.PruneConfirm, argocd.DeleteFalse, argocd.DeleteConfirm}
	return lists.Filter(all, func(option string) bool { return slices.Contains(options, option) })
}

func isGuarded(options []string) bool { return len(guards(options)) > 0 }

// selectsOtherwise reports an ApplicationSet that selects a cluster, and whose cluster generators get other selectors.
func selectsOtherwise(before, after *hub.ApplicationSet) bool {
	isSame := func(a, b hub.Selection) bool { return object.Equal(a.Written, b.Written) }
	selectsAny := slices.ContainsFunc(after.Selections, func(s hub.Selection) bool { return len(s.Clusters) > 0 })
	return selectsAny && !slices.EqualFunc(before.Selections, after.Selections, isSame)
}
