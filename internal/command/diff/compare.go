package diff

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/preflight"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// options say how to compare two revisions.
type options struct {
	// Live says that the base is what the hub has now, with all that earlier changes left there.
	Live bool

	files            []plan.File      // that the change edits
	revisions        []*tree.Revision // of the change under every description of the hub
	liveApplications map[hub.ID]*live.Object
}

// comparison is the state of one call of compare.
type comparison struct {
	options
	ctx        context.Context
	base, head *tree.Revision
	headNodes  func() map[hub.ID]*hub.Node
	ownEdits   func() []ownEdit

	ignoresPolicies bool // as a controller does that has a policy of its own

	clusterChanges map[*hub.Cluster]*Cluster     // by the cluster on either side
	counterparts   map[*hub.Cluster]*hub.Cluster // the head's cluster for each of the base's that it still has
	added          []*hub.Cluster
	sets           map[*hub.ApplicationSet]*applicationSetChange // by the ApplicationSet on either side
	transitions    []*transition
	byID           map[hub.ID]*transition
	roots          *transition
	differences    parallel.Memo[[2]*hub.Resource, bool]
	patches        parallel.Memo[[2]*hub.Resource, string]
	checkers       parallel.Memo[*tree.Revision, *preflight.Checker]

	mutex sync.Mutex
	err   error // the first failure of a worker
}

// compare works out the plan from one evaluated revision to another, under one description of the hub.
func compare(ctx context.Context, base, head *tree.Revision, o options) (*Plan, error) {
	c := &comparison{options: o, ctx: ctx, base: base, head: head}
	p := c.changes()
	p.Broken, p.Rollouts = c.broken(), c.rollouts(p)
	p.Unknown = slices.Concat(c.restsOnPolicy(p), c.unknowns())
	p.Notes = slices.Concat(c.clusterNotes(), c.secondCopies())
	if !c.Live && c.addsSafeguard(p) {
		p.Notes = append(p.Notes, Note{Kind: WaitForHub})
	}
	c.addValues(p)
	return p, c.err
}

// changes works out what happens to the manifests, the clusters, the Applications and their resources.
func (c *comparison) changes() *Plan {
	c.headNodes = sync.OnceValue(c.indexHeadNodes)
	c.ownEdits = sync.OnceValue(c.findOwnEdits)
	p := &Plan{Objects: c.manifests(), changes: []tree.Change{{Base: c.base, Head: c.head}}}
	if c.head.Fleet != nil {
		p.rosterFile = c.head.Fleet.File
	}
	c.pairClusters(p.Objects)
	c.pairApplicationSets()
	c.pairApplications()
	c.settleAll()
	c.followLiveState()
	c.followAdoptions()
	c.followDamage()

	p.Objects = append(p.Objects, c.releases()...)
	p.Clusters = c.clusters()
	p.Applications = c.applications()
	p.Resources = c.resources()
	return p
}

func (c *comparison) fail(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.err = cmp.Or(c.err, err)
}

func (c *comparison) withRoots() []*transition { return append(slices.Clip(c.transitions), c.roots) }

func (c *comparison) clusterNotes() []Note {
	var notes []Note
	for _, before := range c.base.Registry.Clusters {
		after := c.counterparts[before]
		if after == nil || before.Entry == nil || after.Entry == nil {
			continue
		}
		standsDown := before.Entry.Active && !after.Entry.Active
		if standsDown && slices.Contains(c.head.Fleet.SingleActive, before.Entry.Purpose) {
			notes = append(notes, Note{Kind: NoLongerActive, Subject: before.Key})
		}
		if !before.Entry.Unmanaged && after.Entry.Unmanaged && c.secretReplacement(before) != nil {
			notes = append(notes, Note{Kind: RegistrationPruned, Subject: before.Key})
		}
	}
	return notes
}
