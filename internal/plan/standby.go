package plan

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// newStandbys returns the standby hubs that the change adds, unless the roster states a release that can pause
// clusters. A failover adds none.
func (c *comparison) newStandbys() (all []hub.Unknown) {
	head := c.head.Fleet
	// Where the base states no release, the change may state it.
	statesOne := func(r *tree.Revision) bool { return r.Fleet != nil && r.Fleet.ArgoCDIsStated }
	if slices.ContainsFunc(revisionsOf(c.Changes), statesOne) && argocd.SkipReconcile.In(head.ArgoCD) {
		return nil
	}
	var earlierHubs []*fleet.Cluster
	if len(argocd.Standbys(c.base.Fleet)) > 0 {
		earlierHubs = argocd.Hubs(c.base.Fleet)
	}
	for _, standby := range argocd.Standbys(head) {
		if !slices.ContainsFunc(earlierHubs, func(old *fleet.Cluster) bool { return old.Name == standby.Name }) {
			all = append(all, hub.Unknown{Subject: hub.AStandby, Name: standby.Name, Reason: hub.StandbyNeedsVersion, Touched: true})
		}
	}
	return all
}

// pendingOnStandby finds the Applications that a failover may destroy. The active hub has applied every earlier
// change, so all that a standby can have left to do is a deletion that waits for the resources finalizer.
func (c *comparison) pendingOnStandby() (all []hub.Unknown) {
	next := argocd.ActiveHub(c.head.Fleet)
	wasStandby := func(old *fleet.Cluster) bool { return old.Name == next.Name }
	if next == nil || !slices.ContainsFunc(argocd.Standbys(c.base.Fleet), wasStandby) {
		return nil
	}
	if argocd.HasInClusterEntry(c.base.Fleet) && !c.base.HasSeveralInstallations() {
		return nil // one Argo CD syncs both, so nothing was paused
	}
	isNextHubRead := c.Live != nil && c.head.Fleet.Hub == next.Name
	isListed := map[hub.ID]bool{}
	for _, a := range c.base.Applications {
		if !c.mayBePendingOn(next.Name, a) || isNextHubRead && a.Namespace == c.base.Fleet.Namespace {
			continue
		}
		switch {
		case a.ApplicationSet == nil:
			all = append(all, touchedUnknown(c.base, a, hub.Leftovers, hub.StandbyTakesOver))
		case !isListed[a.ApplicationSet.ID]:
			isListed[a.ApplicationSet.ID] = true
			all = append(all, hub.Unknown{
				Subject: hub.Leftovers, Reason: hub.StandbyTakesOver, ApplicationSet: a.ApplicationSet.Name, Touched: true,
			})
		}
	}
	return all
}

// mayBePendingOn reports an Application whose deletion a standby would start, and not finish.
func (c *comparison) mayBePendingOn(standby string, a *hub.Application) bool {
	cluster := c.base.Registry.DeploysTo(a)
	isOnEveryHub := a.Destination.NamesInCluster() && a.GeneratedFor != cluster
	isOnStandby := cluster != nil && cluster.Key == standby || isOnEveryHub
	isNeverDeleted := a.ApplicationSet != nil && !c.base.Settings.Policy(a.ApplicationSet.Policy()).Deletes()
	return a.HasFinalizer && !isOnStandby && !isNeverDeleted
}
