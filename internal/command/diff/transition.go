package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// transition is one Application on its way from the base to the head. It may be absent from either.
type transition struct {
	before, after *hub.Application
	isEdited      bool // both revisions have it, and differently
	started, done bool

	outcome   Outcome // for its workloads as a whole
	resources []*Resource
	unknown   []hub.Unknown
	failure   *diag.Finding // that the change introduces

	handedOver                    []hub.ResourceKey // left behind, and adopted by another Application
	releasesBefore, releasesAfter []string
}

// pairApplications pairs the Applications of the two revisions by identity.
func (c *comparison) pairApplications() {
	c.transitions = make([]*transition, 0, len(c.head.Applications))
	c.byID = make(map[hub.ID]*transition, len(c.head.Applications))
	of := func(a *hub.Application) *transition {
		if c.byID[a.ID] == nil {
			c.byID[a.ID] = &transition{}
			c.transitions = append(c.transitions, c.byID[a.ID])
		}
		return c.byID[a.ID]
	}
	for _, a := range c.base.Applications {
		// An invalid Application was never written, or cannot be told from another of its name.
		if !a.Invalid && of(a).before == nil {
			of(a).before = a
		}
	}
	for _, a := range c.head.Applications {
		if of(a).after == nil {
			of(a).after = a
		}
	}
	parallel.Map(c.transitions, func(t *transition) struct{} {
		t.isEdited = t.before != nil && t.after != nil && !object.Equal(t.before.Object, t.after.Object)
		return struct{}{}
	})
}

// settleAll works out every transition. What happens to a child depends on its parent, so the parents go first,
// one by one. The others then only read those results, and run on all cores.
func (c *comparison) settleAll() {
	c.settleRoots()
	for _, node := range c.baseNodes() {
		if node.Parent != nil && node.Parent.Kind == argocd.KindApplication {
			c.settle(c.byID[node.Parent.ID])
		}
		for _, id := range c.base.OtherParents[node.ID] {
			c.settle(c.byID[id])
		}
	}
	counter := c.head.Session.Progress.Count("Comparing Applications", len(c.transitions))
	defer counter.Finish()
	parallel.Map(c.transitions, func(t *transition) struct{} {
		c.settle(t)
		counter.Add()
		return struct{}{}
	})
}

func (c *comparison) baseNodes() []*hub.Node {
	var nodes []*hub.Node
	for _, cluster := range c.base.Registry.Clusters {
		nodes = append(nodes, &cluster.Node)
	}
	for _, second := range c.base.SecondRegistrations {
		nodes = append(nodes, &second.InTree.Node)
	}
	for _, set := range c.base.ApplicationSets {
		nodes = append(nodes, &set.Node)
	}
	for _, a := range c.base.Applications {
		nodes = append(nodes, &a.Node)
	}
	return nodes
}

func (c *comparison) settle(t *transition) {
	if t == nil || t.started {
		return
	}
	t.started = true
	switch {
	case t.before == nil:
		c.settleCreation(t)
	case t.after == nil:
		c.settleDeletion(t)
	default:
		c.settleUpdate(t)
	}
	t.done = true
}

func (c *comparison) settleCreation(t *transition) {
	if t.after.Opaque || t.after.Invalid {
		return
	}
	after := c.render(c.head, t.after)
	c.checkRenders(t, nil, after)
	t.releasesAfter = after.Releases
	for _, placed := range after.placed(nil) {
		t.resources = append(t.resources, after.change(Create, placed))
	}
}

func (c *comparison) settleDeletion(t *transition) {
	t.outcome = c.outcomeOfDeletion(t.before)
	switch {
	case t.before.Opaque:
	case t.outcome.Stays():
		// It goes on syncing, with the spec that it has and the files of the head.
		c.sync(t, t.before)
		t.failure = nil // its source usually goes with it, and Argo CD then leaves everything as it is
	default:
		c.cascade(t)
	}
}

func (c *comparison) settleUpdate(t *transition) {
	risk := c.riskOfDeletion(t.before, t.after)
	if risk.Fate == "" && t.before.Opaque {
		risk = c.riskToUnknownApplications(t.before)
	}
	if risk.Fate != "" && (t.before.HasFinalizer || t.after.HasFinalizer) { // a new finalizer may arrive first
		t.outcome = risk
	}
	if t.before.Opaque || t.after.Opaque {
		return
	}
	applied := t.after
	if policy := c.policyOf(t.after.ApplicationSet); !policy.Updates() || t.after.Invalid {
		applied = t.before
		if t.outcome.Fate == "" && !t.after.Invalid {
			t.outcome = Outcome{Reason: PolicyForbidsUpdate, Subject: string(policy)}
		}
	}
	c.sync(t, applied)
	if risk.Fate != "" {
		c.cascade(t)
	}
}

// removal says whether the hub deletes one of the base's own objects. Destroyed means that it does. It is
// Kept for one that is left in place, and has no fate for one that its parent still holds.
func (c *comparison) removal(node *hub.Node) Outcome {
	outcome := c.removalByParent(node)
	for _, id := range c.base.OtherParents[node.ID] {
		// Of two parents, the one that applied the object last is the one that can prune it.
		other := c.byID[id]
		c.settle(other)
		if other != nil && !outcome.Harms() && deletionOf(node, other).Harms() {
			outcome = atRisk(HeldByOtherApplication)
		}
	}
	if !outcome.Harms() && c.mayLeavePartition(node) {
		return atRisk(MovesToOtherParent)
	}
	return outcome
}

func (c *comparison) removalByParent(node *hub.Node) Outcome {
	var parent *transition
	if node.Parent != nil {
		parent = c.byID[node.Parent.ID]
		c.settle(parent)
	}
	switch {
	case node.Origin.Kind == hub.FromRoot:
		return deletionOf(node, c.roots)
	case parent == nil || !parent.done: // not done in a cycle, as of an Application that manages itself
		return c.removalWithoutParent(node)
	case node.Origin.Kind == hub.FromRoster && parent.after != nil && c.head.SyncsRoster(c.ctx, parent.after):
		if c.stillHeld(node) {
			return Outcome{}
		}
		return c.newPruning(parent.after, nil).outcome(&hub.Resource{SyncOptions: node.SyncOptions})
	case parent.failure != nil || len(parent.unknown) > 0 && len(parent.resources) == 0:
		if c.headNode(node) == nil {
			return kept(ParentNotRendered).naming(parent.before.Name)
		}
	}
	return deletionOf(node, parent)
}

func deletionOf(node *hub.Node, parent *transition) Outcome {
	i := slices.IndexFunc(parent.resources, func(r *Resource) bool {
		return r.Change == Delete && r.Kind == node.Kind && r.Name == node.Name && r.Namespace == node.Namespace
	})
	if i < 0 {
		return Outcome{}
	}
	return parent.resources[i].Outcome
}

// removalWithoutParent takes an object to be pruned when it leaves the place where Roster sees it.
func (c *comparison) removalWithoutParent(node *hub.Node) Outcome {
	switch {
	case c.stillHeld(node):
		return Outcome{}
	case node.HasSyncOption(argocd.PruneFalse):
		return kept(PruneDisabled)
	}
	return destroyed(Pruned)
}

// stillHeld reports whether the head has the object in the same place: in the roster, or in a hand-written file.
func (c *comparison) stillHeld(node *hub.Node) bool {
	after := c.headNode(node)
	if after == nil {
		return false
	}
	return after.Origin.Kind == node.Origin.Kind || node.Origin.Kind == hub.FromFile && after.Locate().File == node.Locate().File
}

func (c *comparison) headNode(node *hub.Node) *hub.Node { return c.headNodes()[node.ID] }

func (c *comparison) indexHeadNodes() map[hub.ID]*hub.Node {
	nodes := map[hub.ID]*hub.Node{}
	for _, cluster := range c.head.Registry.Clusters {
		nodes[cluster.ID] = &cluster.Node
	}
	for _, set := range c.head.ApplicationSets {
		nodes[set.ID] = &set.Node
	}
	for _, a := range c.head.Applications {
		nodes[a.ID] = &a.Node
	}
	return nodes
}

// parentName names what syncs an object, for a report.
func parentName(node *hub.Node) string {
	if node.Parent == nil {
		return ""
	}
	return node.Parent.Name
}
