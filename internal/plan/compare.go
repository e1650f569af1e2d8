package plan

import (
	"cmp"
	"context"
	"sync"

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

	mutex sync.Mutex
	err   error // the first failure of a worker
}

func (r Request) newComparison(ctx context.Context, change tree.Change, trace *reconcile.Trace) *comparison {
	c := &comparison{
		Request: r, ctx: ctx, base: change.Base, head: change.Head, trace: trace, clusterChanges: map[string]*Cluster{},
		applications: make(map[hub.ID]*reconcile.Application, len(trace.Applications)), events: map[hub.ID][]*reconcile.Event{},
	}
	for _, a := range trace.Applications {
		c.applications[a.ID] = a
	}
	for _, e := range trace.Resources {
		c.events[e.Application] = append(c.events[e.Application], e)
	}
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
	return p, c.err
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

func (c *comparison) fail(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.err = cmp.Or(c.err, err)
}
