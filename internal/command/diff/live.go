package diff

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// compareWithHub is compare, starting from the live hub.
func compareWithHub(ctx context.Context, change tree.Change, state *live.State, o options) (*Plan, error) {
	differing, err := tree.Refresh(ctx, change.Base, change.Head, state)
	if err != nil {
		return nil, err
	}
	o.Live, o.liveApplications = true, map[hub.ID]*live.Object{}
	for _, a := range state.Applications {
		o.liveApplications[hub.ID{Kind: argocd.KindApplication, Namespace: a.Namespace, Name: a.Name}] = a
	}
	p, err := compare(ctx, change.Base, change.Head, o)
	if err == nil && len(differing) > 0 {
		var names []string
		for _, id := range differing {
			names = append(names, id.Kind+" "+id.Name)
		}
		p.Notes = append(p.Notes, Note{Kind: HubNotAtBase, Subject: lists.FirstFew(names)})
	}
	return p, err
}

// differsOnHub compares clusters whose manifests are the same, since the live Secret may be another.
func (c *comparison) differsOnHub(before, after *hub.Cluster) bool {
	return c.Live && len(changedCluster(before, after).Details) > 0
}

// followLiveState adds what only the status of a live Application shows: a deletion that waits for the end of
// a pause, and resources that earlier changes left behind.
func (c *comparison) followLiveState() {
	onHub := slices.DeleteFunc(slices.Clone(c.transitions), func(t *transition) bool {
		return t.before == nil || t.before.Opaque || c.liveApplications[t.before.ID] == nil
	})
	parallel.Map(onHub, func(t *transition) struct{} {
		actual := c.liveApplications[t.before.ID]
		if actual.DeletionTimestamp != nil && actual.HasFinalizer() && c.endsPause(t, actual) {
			t.outcome = c.outcomeWithFinalizer(t.before, destroyed(DeletionResumes))
			c.cascade(t)
		}
		if t.outcome.Harms() || t.outcome.Reason == ResourcesSpared {
			c.cascadeToLeftovers(t, actual)
		}
		if t.after != nil && !t.after.Opaque {
			c.pruneLeftovers(t, actual)
		}
		return struct{}{}
	})
}

// endsPause reports whether Argo CD skips an Application now, and reconciles it after the merge.
func (c *comparison) endsPause(t *transition, actual *live.Object) bool {
	cluster := c.base.Registry.DeploysTo(t.before)
	isSkipped := actual.Annotations[argocd.SkipReconcileAnnotation] == "true"
	staysSkipped := isSkipped
	if t.after != nil {
		staysSkipped = isPaused(t.after)
	}
	staysPaused := tree.IsPaused(c.head.Registry.DeploysTo(t.before))
	return (isSkipped || tree.IsPaused(cluster)) && !staysSkipped && !staysPaused
}

// cascadeToLeftovers deletes the leftovers of an Application along with it.
func (c *comparison) cascadeToLeftovers(t *transition, actual *live.Object) {
	before := c.render(c.base, t.before)
	application := t.outcome
	if !application.Harms() { // what the source holds is spared, and a leftover may not be
		application = atRisk(OutcomeUnknown)
	}
	for _, tracked := range leftovers(actual, before) {
		placed := standInFor(tracked)
		deletion := before.change(Delete, placed).with(cascadeOutcome(application, placed.Resource, nil, false))
		if deletion.Harms() {
			t.worsen(deletion)
		}
	}
}

// pruneLeftovers finds the leftovers that an Application starts to prune.
func (c *comparison) pruneLeftovers(t *transition, actual *live.Object) {
	awaitsPruning := slices.ContainsFunc(actual.Status.Resources, func(r live.Resource) bool { return r.RequiresPruning })
	prunesNow := c.newPruning(t.before, nil).prunes
	if !c.newPruning(t.after, nil).prunes || prunesNow && !awaitsPruning || !c.policyOf(t.after.ApplicationSet).Updates() {
		return
	}
	before, after := c.render(c.base, t.before), c.render(c.head, t.after)
	if before.address != after.address || after.Failure != nil {
		return
	}
	now, then := c.newPruning(t.before, ifRendered(before)), c.newPruning(t.after, ifRendered(after))
	stays := keysOf(after)
	for _, tracked := range leftovers(actual, before) {
		placed := standInFor(tracked)
		// What survives the pruning of today has Prune=false, which the Application's status does not show.
		isSpared := tracked.RequiresPruning && now.outcome(placed.Resource).Harms()
		if !isSpared && !stays[placed.Key] && then.outcome(placed.Resource).Harms() {
			t.worsen(before.change(Delete, placed).with(destroyed(LeftoverPruned)))
		}
	}
}

func ifRendered(s *side) *side {
	if !s.HasResources() {
		return nil
	}
	return s
}

// leftovers returns the resources that an Application tracks, and that its render lacks. If the render is
// unknown, Argo CD's own comparison decides.
func leftovers(actual *live.Object, s *side) []live.Resource {
	rendered := keysOf(s)
	isKnown := s.HasResources() && !s.Partial
	return slices.DeleteFunc(slices.Clone(actual.Status.Resources), func(r live.Resource) bool {
		return r.Hook || rendered[r.ResourceKey] || !isKnown && !r.RequiresPruning
	})
}

// keysOf also has each key without its namespace, since only the cluster knows which kinds are cluster-scoped.
func keysOf(s *side) map[hub.ResourceKey]bool {
	keys := map[hub.ResourceKey]bool{}
	for _, placed := range s.placed(nil) {
		keys[placed.Key] = true
		keys[hub.ResourceKey{GroupKind: placed.Key.GroupKind, Name: placed.Key.Name}] = true
	}
	return keys
}

// standInFor returns a resource of which only the identity is known. A Service may be a LoadBalancer.
func standInFor(tracked live.Resource) hub.Placed {
	resource := hub.ResourceOf(object.Object{"kind": tracked.Kind, "metadata": object.Object{"name": tracked.Name}}, diag.Position{})
	resource.ResourceKey = tracked.ResourceKey
	resource.LoadBalancer = tracked.GroupKind == hub.GroupKind{Kind: "Service"}
	return hub.Placed{Key: tracked.ResourceKey, Resource: resource}
}
