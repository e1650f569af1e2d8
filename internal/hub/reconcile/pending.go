package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Difference is an object that is not yet on the hub as a revision has it.
type Difference struct {
	Kind   string           `json:"kind"`
	Name   string           `json:"name"`
	Reason DifferenceReason `json:"reason"`
}

// DifferenceReason says how an object differs. Its values are promised to scripts.
type DifferenceReason string

// The ways in which an object can differ.
const (
	NotOnHub         DifferenceReason = "missing"
	NotDeleted       DifferenceReason = "not-deleted"
	Terminating      DifferenceReason = "terminating"
	SpecDiffers      DifferenceReason = "spec-differs"
	LabelsDiffer     DifferenceReason = "labels-differ"
	FinalizerPresent DifferenceReason = "finalizer-present"
	FinalizerMissing DifferenceReason = "finalizer-missing"
	NotSynced        DifferenceReason = "not-synced"
)

// Pending lists what a hub has yet to apply of a revision. The trace is from the live state to that revision. It
// leaves out what cannot be worked out offline, and what is outside Argo CD's namespace.
func (t *Trace) Pending(actual *live.State) (all []Difference) {
	p := t.end
	for _, c := range p.head.Registry.Clusters {
		onHub := p.start.Clusters.Get(c.Key)
		switch {
		case actual.SecretOf(c) == nil:
			all = append(all, Difference{"Secret", c.SecretName, NotOnHub})
		case !maps.Equal(c.Labels.UsersOwn().Texts(), onHub.Labels.UsersOwn().Texts()):
			all = append(all, Difference{"Secret", c.SecretName, LabelsDiffer})
		case c.IsPaused() != onHub.IsPaused() || c.Address() != onHub.Address():
			all = append(all, Difference{"Secret", c.SecretName, SpecDiffers})
		}
	}
	for _, h := range p.order {
		isListed := h.Namespace == p.head.Fleet.Namespace && (h.Kind == argocd.KindApplication || actual.HasApplicationSets)
		if reason := p.difference(h); isListed && reason != "" {
			all = append(all, Difference{h.Kind, h.Name, reason})
		}
	}
	return all
}

// difference is "" for an object that the hub has as it will be at the end.
func (p *pass) difference(h *history) DifferenceReason {
	actual, wanted := p.start.live[h.ID], h.inHead
	if deletion := p.deletions[h]; !wanted.exists() {
		isOurs := deletion != nil && deletion.Certainty == Certain && deletion.Reason != DeletionResumes
		if actual != nil && isOurs {
			return NotDeleted
		}
		return ""
	}
	if wanted.set != nil {
		return differenceOfApplicationSet(h, actual)
	}
	a, onHub := wanted.application, h.start.application
	if onHub == nil || a.Invalid || a.ApplicationSet != nil && a.ApplicationSet.Failed {
		return ""
	}
	// A source that is ignored may differ for good, as under an image updater. What guards the workloads may not.
	last := cmp.Or(p.last(h).application, a)
	hasSamePolicy := live.SameSpec(object.Get[any](a.Object, "spec", "syncPolicy"), object.Get[any](onHub.Object, "spec", "syncPolicy"))
	switch isCertain := a.NameIsKnown() && !p.isUndecided(a); {
	case actual == nil && isCertain:
		return NotOnHub
	case actual != nil && actual.DeletionTimestamp != nil:
		return Terminating
	case onHub.HasFinalizer && !a.HasFinalizer:
		return FinalizerPresent
	case !onHub.HasFinalizer && a.HasFinalizer:
		return FinalizerMissing
	case actual == nil:
		return ""
	case !hasSamePolicy || onHub != a && liveApplication(last, actual) != last:
		return SpecDiffers
	case p.hasGuardToSync(h, actual):
		return NotSynced
	}
	return ""
}

func differenceOfApplicationSet(h *history, actual *live.Object) DifferenceReason {
	switch {
	case actual == nil:
		return NotOnHub
	case h.start != h.inHead:
		return SpecDiffers
	}
	return ""
}

// isUndecided reports an Application of which it is unknown whether its ApplicationSet generates it.
func (p *pass) isUndecided(a *hub.Application) bool {
	return slices.ContainsFunc(p.head.Unknown, func(u hub.Unknown) bool {
		return u.ApplicationSet == a.ApplicationSetName() && u.DecidesMembership()
	})
}

// hasGuardToSync reports an Application with an annotation such as Prune=false on a resource that may not have it yet.
func (p *pass) hasGuardToSync(h *history, actual *live.Object) bool {
	held := p.held(h)
	if held.application.IsPaused() || held.registered.IsPaused() {
		return false
	}
	guarded := guardedIn(held.Render(), held.Location)
	if len(guarded) == 0 {
		return false
	}
	isOutOfSync := func(r live.Resource) bool { return guarded[r.ResourceKey] != "" && r.Status == "OutOfSync" }
	// The Application is Synced to the commit that it has seen, which may be an earlier one.
	isEarlier := func(commit string) bool {
		earlier := p.head.RenderAtAncestor(p.ctx, held.application, commit)
		return earlier != nil && earlier.HasResources() && !maps.Equal(guardedIn(earlier, held.Location), guarded)
	}
	compared := append([]string{actual.Status.Sync.Revision}, actual.Status.Sync.Revisions...)
	return slices.ContainsFunc(actual.Status.Resources, isOutOfSync) || slices.ContainsFunc(compared, isEarlier)
}

// guardedIn returns what keeps each resource from being deleted, for those that have anything.
func guardedIn(render *tree.Render, at Location) map[kube.ResourceKey]string {
	guarded := map[kube.ResourceKey]string{}
	for _, placed := range kube.Place(render.Resources, at.Namespace) {
		if own := guards(placed.SyncOptions); placed.Role == argocd.Ordinary && (len(own) > 0 || placed.HelmKeep) {
			guarded[placed.Key] = fmt.Sprint(own, placed.HelmKeep)
		}
	}
	return guarded
}
