package plan

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
)

// retirements say how to delete the workloads of the Applications that the change removes and leaves running. There is
// one for those whose clusters go too, and one for the others.
func (m *moves) retirements() (all []Remedy) {
	retired := lists.Filter(m.trace.Applications, m.leavesWorkloads)
	groups, keys := lists.GroupBy(retired, func(a *reconcile.Application) bool { return m.removedClusterOf(a) != "" })
	for _, losesCluster := range keys {
		remedy := Remedy{Kind: Retirement}
		for _, a := range groups[losesCluster] {
			remedy.Applications = append(remedy.Applications, onHub(m.hub, a.Name)[0])
			remedy.First = append(remedy.First, slices.Concat(m.withFinalizer(a), m.withoutGuards(a))...)
			if losesCluster {
				remedy.Clusters = append(remedy.Clusters, Where(m.hub, m.removedClusterOf(a)))
			} else {
				remedy.ByHand = append(remedy.ByHand, m.leftOnHub(a)...)
			}
		}
		remedy.First, remedy.Clusters = distinct(remedy.First), lists.SortedSet(remedy.Clusters)
		remedy.ByHand = lists.Unique(remedy.ByHand)
		if len(remedy.First)+len(remedy.Clusters)+len(remedy.ByHand) > 0 {
			all = append(all, remedy)
		}
	}
	return all
}

func (m *moves) leavesWorkloads(a *reconcile.Application) bool {
	isRemoved := a.Start != nil && a.InHead == nil && a.Fate == reconcile.Kept
	if !isRemoved || a.Start.MayBeSeveral() || m.mayStillExist(a) {
		return false
	}
	isRosters := m.base.RosterPlugin(m.ctx, a.Start) != nil // it has no workloads, and its clusters must stay registered
	return !isRosters && m.successorOf(a) == nil
}

// mayStillExist reports an Application that the head lacks only because Roster could not work out its parent.
func (m *moves) mayStillExist(a *reconcile.Application) bool {
	return slices.Contains([]reconcile.Reason{reconcile.ParentNotRendered, reconcile.ApplicationSetFails}, a.Reason)
}

func (m *moves) removedClusterOf(a *reconcile.Application) string {
	if change := m.changeOf(m.base.Registry.DeploysTo(a.Start)); change != nil && change.Change == Removed {
		return change.Name
	}
	return ""
}

func (m *moves) withFinalizer(a *reconcile.Application) []Edit {
	written, _ := m.hubTargets(writtenAs(a.Start))
	switch {
	case a.Start.HasFinalizer || written == nil:
		return nil
	case a.Start.ApplicationSet != nil:
		return []Edit{m.newEdit(StopPreserving, *written)}
	}
	return []Edit{m.newEdit(AddFinalizer, *written)}
}

// withoutGuards is for the resources whose annotations keep them even from the finalizer.
func (m *moves) withoutGuards(a *reconcile.Application) (edits []Edit) {
	for _, e := range m.events[a.ID] {
		if e.Action == reconcile.Keep && (e.Before.HelmKeep || slices.Contains(e.Before.SyncOptions, argocd.DeleteFalse)) {
			edit := m.newEdit(AllowDelete, m.resourceTarget(e))
			if edit.Position.File != "" { // one template may serve many clusters
				edit.Application = ""
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// leftOnHub returns what someone must delete for an Application to go. One whose parent goes is deleted with that.
func (m *moves) leftOnHub(a *reconcile.Application) []hub.ID {
	id := writtenAs(a.Start)
	written, inHead := m.hubTargets(id)
	parent := m.applications[a.Start.ParentID()]
	switch {
	case !a.Stays || parent != nil && parent.InHead == nil:
		return nil
	case inHead != nil || written == nil: // the ApplicationSet may not delete it
		id = a.ID
	}
	return []hub.ID{id}
}
