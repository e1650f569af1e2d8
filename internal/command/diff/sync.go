package diff

import (
	"bytes"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// sync compares an Application's resources in the base with those that it has after the merge. Applied is
// the Application as it is on the hub by then.
func (c *comparison) sync(t *transition, applied *hub.Application) {
	hasSameSpec := !t.isEdited || object.Equal(t.before.Object["spec"], applied.Object["spec"])
	if hasSameSpec {
		applied.ShareSpec(t.before)
	}
	before, after := c.prepare(c.base, t.before), c.prepare(c.head, applied)
	movesCluster := before.address != after.address && c.head.Registry.DeploysTo(applied) != nil
	movesNamespace := before.namespace != after.namespace
	if before.job.Key == after.job.Key && !movesCluster && !movesNamespace {
		if !hasSameSpec {
			c.checkEditOfUnknown(t, after)
		}
		return
	}
	c.finish(before)
	c.finish(after)
	// What is unknown on both sides stays untouched by a file that only lies beside a chart, such as its README.
	editsOnlyUnused := before.job.UsedKey == after.job.UsedKey && hasSameSpec && !movesCluster
	if !editsOnlyUnused || before.isExact() || after.isExact() {
		c.checkRenders(t, before, after)
	}
	t.releasesBefore, t.releasesAfter = before.Releases, after.Releases
	switch {
	case !before.HasResources() || !after.HasResources():
		if movesNamespace && !movesCluster && t.outcome.Fate == "" && applied.Spec().SyncPolicy.Prunes() {
			t.outcome = atRisk(MovesToOtherNamespace)
		}
	case movesCluster && c.mayStayOnServer(t.before, applied):
		t.resources = c.compareResources(before, after, c.newPruning(applied, after))
		c.syncWithOldSpec(t, applied, before)
		for _, r := range t.resources {
			if r.Fate == Destroyed {
				r.Outcome = atRisk(ServerMayBeTheSame)
			}
		}
	case movesCluster:
		t.moveToOtherCluster(before, after)
	default:
		t.resources = c.compareResources(before, after, c.newPruning(applied, after))
		c.syncWithOldSpec(t, applied, before)
	}
}

// checkEditOfUnknown is for an Application whose render has the same input on both sides. An edit elsewhere in
// its spec still touches a source that cannot be rendered.
func (c *comparison) checkEditOfUnknown(t *transition, after *side) {
	if c.finish(after).Unknown != nil {
		t.touches(*after.Unknown)
	}
}

// mayStayOnServer reports whether two destinations with different addresses may be one server, because the secret
// store holds at least one of the addresses. Two clusters that are both still registered are taken to differ.
func (c *comparison) mayStayOnServer(before, after *hub.Application) bool {
	from, to := c.base.Registry.DeploysTo(before), c.head.Registry.DeploysTo(after)
	if from == nil || from.Server.IsKnown() && to.Server.IsKnown() {
		return false
	}
	counterpart := c.counterparts[from]
	return counterpart == nil || counterpart == to
}

// moveToOtherCluster leaves the old copy running, since Argo CD looks only at the new destination.
func (t *transition) moveToOtherCluster(before, after *side) {
	for _, placed := range before.placed(after) {
		t.resources = append(t.resources, before.change(Delete, placed).with(kept(LeftOnOldCluster)))
	}
	for _, placed := range after.placed(before) {
		t.resources = append(t.resources, after.change(Create, placed))
	}
}

func (c *comparison) compareResources(before, after *side, pruning *pruning) []*Resource {
	olds, news := before.placed(after), after.placed(before)
	leaving := make(map[hub.ResourceKey]hub.Placed, len(olds))
	for _, old := range olds {
		leaving[old.Key] = old
	}
	var changes, replacedAtAnySync []*Resource
	for _, placed := range news {
		old, existed := leaving[placed.Key]
		delete(leaving, placed.Key)
		if !existed {
			changes = append(changes, after.change(Create, placed))
			continue
		}
		r := after.change(Update, placed)
		r.before = version{old.Resource, before}
		differs := !bytes.Equal(old.JSON, placed.JSON) && c.differs(r)
		recreation := pruning.recreation(old.Resource, placed.Resource, differs)
		if differs {
			r.immutableField = c.changedImmutableField(r)
		}
		if r.immutableField != "" && recreation.Fate == "" && pruning.forcesApply(old.Resource, placed.Resource) {
			recreation = destroyed(ForceRecreated).naming(r.immutableField)
		}
		if recreation.Fate == "" && pruning.outcome(old.Resource).Harms() && c.protects(r) && c.hasRandomName(r.after) {
			recreation = destroyed(RandomName)
		}
		if recreation.Fate != "" {
			r.Change, r.Outcome = Delete, recreation
		}
		if differs || recreation.Reason == RandomName {
			changes = append(changes, r)
		} else if recreation.Fate != "" {
			replacedAtAnySync = append(replacedAtAnySync, r)
		}
	}
	olds = slices.DeleteFunc(olds, func(old hub.Placed) bool { return leaving[old.Key].Resource != old.Resource })
	pruning.needConfirmation = lists.Filter(olds, pruning.needsConfirmation)
	for _, old := range olds {
		changes = append(changes, before.change(Delete, old).with(pruning.outcome(old.Resource)))
	}
	if len(changes) > 0 {
		changes = append(changes, replacedAtAnySync...)
	}
	return changes
}

// syncWithOldSpec is for a change to both an Application and its files. The Application may sync the new files
// before its own update arrives, and so delete by the old sources or the old sync policy.
func (c *comparison) syncWithOldSpec(t *transition, applied *hub.Application, before *side) {
	if object.Equal(t.before.Object["spec"], applied.Object["spec"]) || t.before.Spec().SyncPolicy.Automated == nil {
		return
	}
	between := c.prepare(c.head, t.before)
	if between.job.Key == before.job.Key || !c.finish(between).HasResources() {
		return
	}
	for _, early := range c.compareResources(before, between, c.newPruning(t.before, between)) {
		if early.Harms() {
			t.worsen(early.with(atRisk(SyncsBeforeUpdate)))
		}
	}
}

// worsen records a deletion, in place of any other change to the resource, unless that is a worse deletion.
func (t *transition) worsen(deletion *Resource) {
	i := slices.IndexFunc(t.resources, func(r *Resource) bool { return r.ResourceKey == deletion.ResourceKey && r.address == deletion.address })
	switch {
	case i < 0:
		t.resources = append(t.resources, deletion)
	case deletion.Harms() && deletion.Fate.worseThan(t.resources[i].Fate):
		t.resources[i].Change, t.resources[i].Outcome = Delete, deletion.Outcome
	}
}

// settleRoots compares the objects under roots, which are taken to be pruned when they leave.
func (c *comparison) settleRoots() {
	c.roots = &transition{done: true}
	if c.base.Fleet == nil {
		return
	}
	at := location{application: tree.RootsName, cluster: hub.Local.Key, address: hub.Local.Address(), onHub: true}
	if cluster := c.head.Registry.At(at.address); cluster != nil {
		at.cluster = cluster.Key
	}
	before, after := &side{Render: c.base.Roots, location: at}, &side{Render: c.head.Roots, location: at}
	before.namespace, after.namespace = c.base.Fleet.Namespace, c.head.Fleet.Namespace
	if !before.SameUnknown(after.Render) {
		c.checkRenders(c.roots, before, after)
	}
	policy := argocd.SyncPolicy{Automated: &argocd.Automated{Prune: true, AllowEmpty: true}}
	c.roots.resources = c.compareResources(before, after, &pruning{policy: policy, prunes: true})
}
