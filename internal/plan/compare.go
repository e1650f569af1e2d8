package plan

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/preflight"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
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

	sets parallel.Memo[hub.ID, CauseKind]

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
	objects := sync.OnceValue(func() []*Object { return compareManifests(change.Base, change.Head) })
	go objects() // the reconciler leaves cores idle
	trace, err := reconcile.Run(ctx, reconcile.StateOf(change.Base, r.Now), change.Head)
	if err != nil {
		return nil, err
	}
	c := r.newComparison(ctx, change, trace)
	p := &Plan{Objects: objects(), RosterFile: c.head.Fleet.File, hubs: []hubRun{{changes: []tree.Change{change}, last: c}}}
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

// Request is a change whose revisions have been evaluated.
type Request struct {
	Changes   []tree.Change   // under each description of the hub, with the base's last
	OtherHubs [][]tree.Change // the same for each further hub
	Files     []File          // from ChangedFiles
	Now       time.Time
	Live      *live.State // nil unless the plan starts from the live hub
	LiveHub   int         // which that is: 0, or a place in OtherHubs from 1

	isTrial bool // only the verdict and its rows are needed
}

// Make compares a change on each hub, and accounts for every changed file.
func Make(ctx context.Context, r Request) (*Plan, error) {
	var requests []Request
	for i, changes := range append([][]tree.Change{r.Changes}, r.OtherHubs...) {
		requests = append(requests, Request{Changes: changes, Files: r.Files, Now: r.Now, isTrial: r.isTrial})
		if i == r.LiveHub {
			requests[i].Live = r.Live
		}
	}
	plans, err := parallel.Try(requests, func(one Request) (*Plan, error) { return one.compareEach(ctx) })
	if err != nil {
		return nil, err
	}
	p := joinHubs(plans)
	p.Files = r.Files
	if err := cover(ctx, p); err != nil {
		return nil, err
	}
	if r.isTrial {
		return p, nil
	}
	p.maskUnknowns()
	edited := newOrigins(p)
	edited.addFiles(p)
	p.Summary, err = summarize(ctx, p, edited)
	if err != nil {
		return nil, err
	}
	p.Remedies, err = r.remedies(ctx, p)
	return p, err
}

// compareEach compares a change under each description of one hub, and keeps the worse of both.
func (r Request) compareEach(ctx context.Context) (p *Plan, _ error) {
	compare := r.compare
	if r.Live != nil {
		compare = r.compareOnLiveHub
	}
	for _, change := range r.Changes {
		one, err := compare(ctx, change)
		if err != nil {
			return nil, err
		}
		p = worseOf(p, one)
	}
	return p, nil
}

// WithNewErrors is the plan for a change that gives a root an error, after which the head cannot be compared.
func WithNewErrors(change tree.Change, files []File, errors []diag.Finding) *Plan {
	p := &Plan{hubs: []hubRun{{changes: []tree.Change{change}}}, RosterFile: change.Head.Fleet.File}
	p.Broken = lists.Map(errors, func(f diag.Finding) Breakage { return Breakage{Finding: f, Files: []string{f.Position.File}} })
	everything := hub.Unknown{Subject: hub.EveryChange, Reason: hub.FileHasError, Detail: errors[0].Position.File, Touched: true}
	everything.Remedy = "fix it, and run again"
	p.Unknown, p.Files = []hub.Unknown{everything}, inBlindSpot(files, everything)
	return p
}

func inBlindSpot(files []File, spot hub.Unknown) []File {
	return lists.Map(files, func(file File) File {
		file.Account, file.Why, file.Subject = MayBeRead, InBlindSpot, spot.Why()
		return file
	})
}

// WithoutBase is the plan for a base that cannot be compared, because of an error.
func WithoutBase(ctx context.Context, head *tree.Revision, files []File, cause string) (*Plan, error) {
	unchanged := []tree.Change{{Base: head, Head: head}}
	p := &Plan{hubs: []hubRun{{changes: unchanged}}}
	if head.Fleet != nil {
		var err error
		p, err = Request{Changes: unchanged}.compare(ctx, unchanged[0])
		if err != nil {
			return nil, err
		}
	}
	p.maskUnknowns()
	everything := hub.Unknown{Subject: hub.EveryChange, Reason: hub.BaseInvalid, Detail: cause, Touched: true}
	p.BaseInvalid, p.Unknown = true, slices.Insert(p.Unknown, 0, everything)
	p.Files = inBlindSpot(files, everything)
	return p, nil
}

// worseOf has all that either plan has, so that acknowledging the problems of one does not pass those of the other.
// The first may be nil.
func worseOf(p, other *Plan) *Plan {
	if p == nil {
		return other
	}
	type resourceKey struct {
		application, cluster string
		kube.ResourceKey
	}
	both := *p
	if len(other.hubs) > 0 {
		both.hubs = []hubRun{{changes: slices.Concat(p.hubs[0].changes, other.hubs[0].changes), last: other.hubs[0].last}}
	}
	both.Applications = union(p.Applications, other.Applications, func(a *Application) (string, int) { return a.Name, a.rank() })
	both.Resources = union(p.Resources, other.Resources, func(r *Resource) (resourceKey, int) {
		return resourceKey{r.Application, r.Cluster, r.ResourceKey}, r.rank()
	})
	both.Clusters = union(p.Clusters, other.Clusters, func(c *Cluster) (string, int) { return c.Name, 0 })
	both.Broken = union(p.Broken, other.Broken, func(b Breakage) ([3]string, int) {
		return [3]string{b.Application, b.Finding.Rule, b.Finding.Message}, 0
	})
	both.Unknown = union(p.Unknown, other.Unknown, func(u hub.Unknown) ([4]string, int) {
		key := [4]string{u.Application, u.ApplicationSet, u.What(), string(u.Reason)}
		if u.Touched {
			return key, 0
		}
		return key, 1
	})
	both.Notes = union(p.Notes, other.Notes, func(n Note) (Note, int) { return n, 0 })
	return &both
}

// union keeps, of two items with one key, the one of the lower rank. The result is sorted by rank.
func union[T any, K comparable](first, second []T, describe func(T) (key K, rank int)) []T {
	rankOf := func(item T) int {
		_, rank := describe(item)
		return rank
	}
	all, indexes := slices.Clone(first), map[K]int{}
	for i, item := range first {
		key, _ := describe(item)
		indexes[key] = i
	}
	for _, item := range second {
		key, rank := describe(item)
		if i, isKnown := indexes[key]; !isKnown {
			all = append(all, item)
		} else if rank < rankOf(all[i]) {
			all[i] = item
		}
	}
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return all
}
