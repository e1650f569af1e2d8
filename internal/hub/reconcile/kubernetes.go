package reconcile

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/loss"
)

// This file turns what Kubernetes and its operators do after a sync into events.

// lossesOf returns the harm of an edit that a sync applies.
func (r *run) lossesOf(update Event, e edit) []loss.Loss {
	if e.before.IsStub() || e.after.Emitted {
		return nil
	}
	cluster := loss.Cluster{
		Before: func() []kube.Placed { return objectsOf(r.residentsOf(update.Cluster)) },
		After:  func() []kube.Placed { return objectsOf(r.wantedOn(update.Cluster)) },
	}
	applied := kube.Placed{Key: e.after.Key, Resource: e.applied}
	return slices.Concat(loss.OfEdit(e.before, applied, cluster), r.operators.Losses(e.before.Resource, e.applied))
}

// lossesOfCreation returns the harm of a new manifest: it can tell an operator to delete what that finds, or take the
// place of a fixed password. A new cluster of an ApplicationSet has nothing to lose.
func (r *run) lossesOfCreation(from, to *Source, created kube.Placed) []loss.Loss {
	set := to.application.ApplicationSet
	isOnNewCluster := from == nil && set != nil && r.objects[set.ID] != nil && r.objects[set.ID].start.exists()
	if created.Emitted || isOnNewCluster {
		return nil
	}
	return slices.Concat(r.operators.Losses(nil, created.Resource), r.passwordsLost(from, to, created))
}

// withLosses returns the event of a write, as a loss if it is one itself, and then the deletions of other objects.
func withLosses(write Event, losses []loss.Loss) []Event {
	events := []Event{write}
	for _, each := range losses {
		decided := ruling{action: Delete, reason: Reason(each.Cause), subject: each.Subject}
		if each.IsUncertain {
			decided.doubt = decided.reason
		}
		harm := write
		switch {
		case each.Deletes == nil:
			decided.action = Detach
		case each.Deletes.Key != write.ResourceKey:
			harm = write.Before.Source.event(*each.Deletes)
		}
		harm = harm.with(decided)
		harm.Edit = &Edit{write.After, each.Field}
		if harm.ResourceKey != write.ResourceKey {
			events = append(events, harm)
		} else if !events[0].Loses() {
			events[0] = harm
		}
	}
	return events
}

// dependant is an object whose life depends on another's.
type dependant struct {
	kube.Placed
	source *Source
	owners []metav1.OwnerReference
}

// dependantsOn returns a cluster's PersistentVolumes, and its objects with an owner reference.
func (r *run) dependantsOn(cluster hub.Address) []dependant {
	return r.dependants.Get(cluster, func() (all []dependant) {
		for _, s := range r.residentsOf(cluster) {
			for _, placed := range s.placed(nil) {
				if owners := loss.OwnersOf(placed.Resource); len(owners) > 0 || placed.GroupKind == kube.PersistentVolume {
					all = append(all, dependant{placed, s, owners})
				}
			}
		}
		return all
	})
}

// collect is the garbage collector and the volume controller, when an object is deleted.
func (p *pass) collect(deletion *Event) (events []*Event) {
	if deletion.Before.Resource == nil || deletion.Before.Emitted {
		return nil
	}
	deleted := kube.Placed{Key: deletion.ResourceKey, Resource: deletion.Before.Resource}
	add := func(s *Source, placed kube.Placed, cause loss.Cause, isCertain bool) {
		decided := risk(Reason(cause))
		if isCertain {
			decided = destroy(Reason(cause))
		}
		e := s.event(placed).with(decided.naming(deletion.Describe()))
		e.By, events = deletion, append(events, &e)
	}
	if deleted.GroupKind == kube.StatefulSet && !deletion.orphans {
		for _, claim := range loss.ClaimsDeletedWith(deleted) {
			add(deletion.Before.Source, claim, loss.StatefulSetDeleted, true)
		}
	}
	for _, d := range p.dependantsOn(deletion.Cluster) {
		isOwner := func(reference metav1.OwnerReference) bool { return loss.IsOwnedBy(d.Placed, reference, deleted.Key) }
		switch {
		case slices.ContainsFunc(d.owners, isOwner) && !deletion.orphans:
			// It stays if another owner does, or if the same change drops the reference in time.
			keepsOwners := len(loss.OwnersOf(p.lastVersionOf(d))) > 0
			add(d.source, d.Placed, loss.OwnerDeleted, len(d.owners) == 1 && keepsOwners)
		case d.GroupKind == kube.PersistentVolume && deleted.GroupKind == kube.PVC:
			binding := loss.BindingOf(deleted, d.Placed)
			if binding == loss.NotBound {
				continue
			}
			erasedBefore, erasedAfter := loss.ErasesData(d.Resource), loss.ErasesData(p.lastVersionOf(d))
			if erasedBefore || erasedAfter {
				add(d.source, d.Placed, loss.ClaimDeleted, binding == loss.Bound && erasedAfter)
			}
		}
	}
	return events
}

// lastVersionOf returns an object as the head has it, or else as it is.
func (r *run) lastVersionOf(d dependant) *kube.Resource {
	wanted := lists.Find(objectsOf(r.wantedOn(d.source.Address)), func(placed kube.Placed) bool { return placed.Key == d.Key })
	if wanted.Resource == nil {
		return d.Resource
	}
	return wanted.Resource
}
