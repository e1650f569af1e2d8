package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Where names a cluster among those of all hubs. The hub is "" in a plan for only one.
func Where(hubName, cluster string) string {
	if hubName == "" || cluster == "" {
		return hubName + cluster
	}
	return hubName + "/" + cluster
}

// Where names the Application's cluster.
func (a *Application) Where() string { return Where(a.Hub, a.Cluster) }

// Where names the resource's cluster.
func (r *Resource) Where() string { return Where(r.Hub, r.Cluster) }

// Where names the cluster on which something breaks, or else its hub.
func (b Breakage) Where() string { return Where(b.Hub, b.Cluster) }

// Where names the cluster.
func (c *Cluster) Where() string { return Where(c.Hub, c.Name) }

// joinHubs returns one plan for all, in which each row names its hub.
func joinHubs(plans []*Plan) *Plan {
	if len(plans) == 1 {
		return plans[0]
	}
	all := &Plan{Objects: plans[0].Objects, RosterFile: plans[0].RosterFile}
	for _, p := range plans {
		run := p.hubs[0]
		run.name = run.changes[0].Head.Fleet.HubName
		all.hubs, all.Notes = append(all.hubs, run), union(all.Notes, p.Notes, func(n Note) (Note, int) { return n, 0 })
		for _, a := range p.Applications {
			a.Hub, all.Applications = run.name, append(all.Applications, a)
		}
		for _, r := range p.Resources {
			r.Hub, all.Resources = run.name, append(all.Resources, r)
		}
		for _, o := range p.Objects {
			o.hub = run.name
		}
		for _, c := range p.Clusters {
			c.Hub, all.Clusters = run.name, append(all.Clusters, c)
		}
		for _, b := range p.Broken {
			b.Hub = run.name
			all.Broken = append(all.Broken, b)
		}
		for _, rollout := range p.Rollouts {
			rollout.Hub = run.name
			all.Rollouts = append(all.Rollouts, rollout)
		}
		for _, u := range p.Unknown {
			u.Hub = run.name
			all.Unknown = append(all.Unknown, u)
		}
	}
	slices.SortStableFunc(all.Applications, func(a, b *Application) int { return cmp.Compare(a.rank(), b.rank()) })
	slices.SortStableFunc(all.Resources, func(a, b *Resource) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

func (p *Plan) revisions() []*tree.Revision {
	return lists.FlatMap(p.hubs, func(h hubRun) []*tree.Revision { return revisionsOf(h.changes) })
}
