package plan

import (
	"cmp"
	"context"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/preflight"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// comparison turns one run of the reconciler into the rows of a plan.
type comparison struct {
	Request
	ctx        context.Context
	base, head *tree.Revision
	trace      *reconcile.Trace

	applications   map[hub.ID]*reconcile.Application
	events         map[hub.ID][]*reconcile.Event // about the resources of each Application
	clusterChanges map[string]*Cluster           // by the cluster's name on either side
	checkers       parallel.Memo[*tree.Revision, *preflight.Checker]
	patches        parallel.Memo[[2]*hub.Resource, string]
	sets           parallel.Memo[hub.ID, CauseKind]

	parallel.FirstError // of a worker
}

func (r Request) newComparison(ctx context.Context, change tree.Change, trace *reconcile.Trace) *comparison {
	c := &comparison{Request: r, ctx: ctx, base: change.Base, head: change.Head, trace: trace, clusterChanges: map[string]*Cluster{}}
	c.applications = lists.KeyBy(trace.Applications, func(a *reconcile.Application) hub.ID { return a.ID })
	c.events, _ = lists.GroupBy(trace.Resources, func(e *reconcile.Event) hub.ID { return e.Application })
	return c
}

// compare works out the plan from one evaluated revision to another, under one description of the hub.
func (r Request) compare(ctx context.Context, change tree.Change) (*Plan, error) {
	trace, err := reconcile.Run(ctx, reconcile.StateOf(change.Base, r.Now), change.Head)
	if err != nil {
		return nil, err
	}
	c := r.newComparison(ctx, change, trace)
	p := &Plan{Objects: c.manifests(), RosterFile: c.head.Fleet.File, changes: []tree.Change{change}, trace: trace}
	p.Clusters = c.pairClusters(p.Objects)
	c.indexClusters(p.Clusters)
	p.Objects = append(p.Objects, c.releases()...)
	p.Applications, p.Resources = c.applicationRows(), c.resourceRows()
	p.Broken, p.Rollouts = c.broken(), c.rollouts(p)
	p.Unknown, p.Notes = c.unknowns(), c.notes(p)
	c.addValues(p)
	return p, c.Err()
}

func (c *comparison) indexClusters(changes []*Cluster) {
	for _, change := range changes {
		c.clusterChanges[change.Name], c.clusterChanges[cmp.Or(change.Was, change.Name)] = change, change
	}
}

// changeOf returns the change to a cluster, or nil. The cluster may be nil.
func (c *comparison) changeOf(cluster *hub.Cluster) *Cluster {
	if cluster == nil || cluster == hub.Local {
		return nil
	}
	return c.clusterChanges[cluster.Key]
}
