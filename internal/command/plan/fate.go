package plan

import (
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// stays ends the reason where Argo CD leaves the Application in place, although no set makes it any more.
const stays = "the Application itself stays"

// fateOfDeleted follows what the controllers do with an Application that its set no longer makes.
// One merge reaches the hub as several changes in no fixed order, and where the order decides, the fate is at-risk.
func (c *comparison) fateOfDeleted(a *appset.Application, set *setChange) (Fate, string) {
	origin := c.changes[a.Cluster]
	racing := origin != nil && set.changed && set.after != nil
	switch {
	case set.lingers && (!set.before.Deletes() || origin == nil || set.oldOnNew(a)):
		return Kept, "the set has Prune=false, so it stays on the hub, and " + stays
	case set.after != nil && !set.after.Deletes() && (!racing || !set.before.Deletes() || !a.Destroys()):
		return Kept, "under applicationsSync: " + set.after.Policy() + " " + stays
	case !a.Destroys() && racing && set.finalizes:
		return AtRisk, "the same change gives the set a resources finalizer, which may arrive first"
	case !a.Destroys():
		return Kept, "it has no resources finalizer"
	}

	target, change := c.destinationOf(a)
	switch {
	case change != nil && change.Change == Renamed:
		return AtRisk, "the same server is registered under another name, so the deletion may reach it"
	case change != nil && change.Change == Removed && !c.reachable(a, target):
		return c.fateWithoutCluster(a, target, set)
	case set.after != nil && !set.after.Deletes():
		return AtRisk, "the cluster's change may arrive before the set's applicationsSync"
	case set.after == nil && !set.lingers && !set.before.Deletes():
		return AtRisk, "applicationsSync does not outlive its set, and the garbage collector may reach the Application first"
	case a.Opaque:
		return AtRisk, "any Applications that it stands for have the resources finalizer"
	case set.moreUnknown || target == nil:
		return AtRisk, "it has the resources finalizer, and what becomes of it cannot be worked out offline"
	case change != nil && change.Change == Removed:
		return Destroyed, "it has the resources finalizer, and the in-cluster address stays reachable without its Secret"
	case change != nil && change.Change == Repointed && !c.reachable(a, target):
		return c.fateWithoutCluster(a, target, set)
	}
	return Destroyed, "it has the resources finalizer, and its cluster is still registered"
}

// destinationOf is the cluster that an Application deploys to in the base, with what happens to that cluster.
func (c *comparison) destinationOf(a *appset.Application) (*registry.Cluster, *Cluster) {
	server, name, _ := a.Destination()
	target, _ := c.base.Registry.Find(server, name)
	if a.Opaque {
		target = a.Cluster
	}
	return target, c.changes[target]
}

// reachable reports whether the Application's destination, as it stands on the hub, still resolves after the change.
func (c *comparison) reachable(a *appset.Application, target *registry.Cluster) bool {
	server, name, _ := a.Destination()
	if name != "" {
		found, _ := c.head.Registry.Find("", name)
		return found != nil
	}
	return server == fleet.InClusterServer || target.Server == fleet.InClusterServer ||
		slices.ContainsFunc(c.head.Registry.Clusters, func(other *registry.Cluster) bool { return other.Address() == target.Address() })
}

// fateWithoutCluster is for a destination that no longer resolves: the controller then strips the finalizer.
func (c *comparison) fateWithoutCluster(a *appset.Application, target *registry.Cluster, set *setChange) (Fate, string) {
	repointed := c.changes[target].after
	mayBeSame := func(other *registry.Cluster) bool {
		return other != nil && target.Server != fleet.InClusterServer && (unknown.In(other.Server) || unknown.In(target.Server))
	}
	switch {
	case mayBeSame(repointed) || slices.ContainsFunc(c.added, mayBeSame):
		return AtRisk, "a server is held in the secret store, so this may be a rename, and the deletion may reach it"
	case repointed == nil && registry.HasSyncOption(target.Manifest.Object(), "Prune=false") && !set.changed:
		return Kept, "the registration has Prune=false, so it stays on the hub, and " + stays
	case !set.lingers && (set.after == nil || set.changed && !set.newOnOld(a)):
		return AtRisk, "the set's change may arrive while the cluster is still registered"
	}
	return Kept, "its cluster is no longer registered, so the workloads stay behind, unmanaged"
}

// fateOfUpdated is "" unless an Application that both revisions make could lose its workloads on the way.
func (c *comparison) fateOfUpdated(p pair, set *setChange) (Fate, string) {
	deletes := p.before.Destroys() && (set.after == nil || set.after.Deletes())
	change := c.changes[p.before.Cluster]
	_, _, oldNamespace := p.before.Destination()
	_, _, newNamespace := p.after.Destination()
	switch {
	case deletes && p.before.Set.Name != p.after.Set.Name:
		return AtRisk, "it moves to set " + p.after.Set.Name + ", and its old set deletes it first"
	case deletes && change != nil && change.replaced != "":
		return AtRisk, "its cluster's Secret is replaced, and meanwhile the set may delete it"
	case p.before.Destroys() && change != nil && set.changed && set.after != nil &&
		(set.after.Deletes() && !set.newOnOld(p.before) || set.before.Deletes() && !set.oldOnNew(p.before)):
		return AtRisk, "its cluster and its set change at different moments, and in between the set deletes it"
	case oldNamespace != newNamespace && document.Get[bool](p.after.Object, "spec", "syncPolicy", "automated", "prune"):
		return AtRisk, "it moves to another namespace, and automated pruning deletes what it leaves"
	}
	return "", ""
}

// halfway tells which Applications a set makes while only a part of the change has arrived: one
// revision's set, over the other's clusters. It is worked out when first asked.
func halfway(set *appset.Set, own, other *preview.Revision) func(*appset.Application) bool {
	names := sync.OnceValue(func() map[string]bool {
		again, names := *set, map[string]bool{}
		hub := appset.Hub{Fleet: own.Fleet, Registry: other.Registry, Repository: own.Repository}
		for _, made := range appset.Evaluate(hub, []*appset.Set{&again}).Applications {
			names[made.Name] = true
		}
		return names
	})
	return func(a *appset.Application) bool { return names()[a.Name] }
}
