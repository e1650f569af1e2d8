package tree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// onHub is the origin of an object that only the live hub shows.
func onHub() hub.Origin {
	return hub.Origin{Kind: hub.FromElsewhere, Locator: &source.Node{Pos: diag.Position{File: "the hub"}}}
}

// refresh is the state of one call of Refresh.
type refresh struct {
	ctx        context.Context
	base, head *Revision
	*liveIndex
	refreshed map[*hub.Node]bool // the base's clusters and ApplicationSets that have their live form
	differing map[hub.ID]bool
}

// Refresh makes an evaluated base what the hub has now. What git does not know, and the merge will leave alone,
// joins the head too. An object of the base that is not on the hub stays, since the hub may be about to get it.
// It returns the objects in which the hub differs from the base.
func Refresh(ctx context.Context, base, head *Revision, state *live.State) ([]hub.ID, error) {
	if base.walk == nil {
		return nil, errors.New("--live needs a base that Roster can evaluate")
	}
	f := &refresh{
		ctx: ctx, base: base, head: head, liveIndex: newLiveIndex(state),
		refreshed: map[*hub.Node]bool{}, differing: map[hub.ID]bool{},
	}
	if f.isAnotherHub() {
		return nil, errors.New("the hub has none of the base's clusters, ApplicationSets and Applications; " +
			"check --context, or leave out --live until the hub has synced once")
	}
	finalizersInGit := map[hub.ID]bool{}
	for _, a := range base.Applications {
		finalizersInGit[a.ID] = a.HasFinalizer
	}
	if err := f.overlay(); err != nil {
		return nil, err
	}
	f.joinGeneratedLeftovers()
	f.refreshApplications(finalizersInGit)
	for _, set := range slices.Concat(base.ApplicationSets, head.ApplicationSets) {
		set.SelectsNoCluster = false // the hub has shown all its clusters
	}
	return slices.SortedFunc(maps.Keys(f.differing), compareIDs), nil
}

// overlay goes round until every live object is in the base. An Application that joins may render more objects,
// so parents join a round before their children.
func (f *refresh) overlay() error {
	for range 2 * limit.TreeDepth {
		changes := f.refreshClusters() + f.refreshApplicationSets() + f.joinLeftovers(true)
		if changes == 0 {
			changes = f.joinUnknownClusters()
		}
		if changes == 0 && f.joinLeftovers(false) == 0 {
			return nil
		}
		if err := errors.Join(f.base.walkAgain(f.ctx), f.head.walkAgain(f.ctx)); err != nil {
			return err
		}
	}
	return fmt.Errorf("the hub's Applications create one another more than %d levels deep", limit.TreeDepth)
}

// walkAgain evaluates the members again after they were changed. The findings stay those of what is in git.
func (r *Revision) walkAgain(ctx context.Context) error {
	found, treeFindings, w := r.found, r.TreeFindings, r.walk
	defer func() { r.found, r.TreeFindings = found, treeFindings }()
	r.found, r.TreeFindings, r.Unknown, r.SecondRegistrations = nil, nil, nil, nil
	w.ctx, w.treeClusters = ctx, nil
	clear(w.generated)
	return w.run()
}

// isAnotherHub keeps a wrong context from passing for a hub on which nothing is left over.
func (f *refresh) isAnotherHub() bool {
	nodes := f.base.nodes()
	for id := range nodes {
		if f.objects[id] != nil {
			return false
		}
	}
	clusters := f.base.Registry.Clusters
	isRegistered := func(c *hub.Cluster) bool { return f.secretOf(c) != nil }
	return len(nodes)+len(clusters) > 0 && !slices.ContainsFunc(clusters, isRegistered)
}

// nodes indexes the revision's Applications and ApplicationSets.
func (r *Revision) nodes() map[hub.ID]*hub.Node {
	nodes := map[hub.ID]*hub.Node{}
	for _, set := range r.ApplicationSets {
		nodes[set.ID] = &set.Node
	}
	for _, a := range r.Applications {
		nodes[a.ID] = &a.Node
	}
	return nodes
}

// refreshApplicationSets gives the base's ApplicationSets their live specs, and counts those that differed.
func (f *refresh) refreshApplicationSets() (changed int) {
	for _, set := range f.base.ApplicationSets {
		actual := f.objects[set.ID]
		if actual == nil || f.refreshed[&set.Node] {
			continue
		}
		f.refreshed[&set.Node] = true
		onTheHub := hub.NewApplicationSet(actual.Manifest(set.Kind), set.Namespace, set.Origin)
		f.refreshSyncOptions(&set.Node, &onTheHub.Node)
		if !live.SameSpec(set.Object["spec"], actual.Spec) {
			set.Object, set.Policy = onTheHub.Object, onTheHub.Policy
			f.differing[set.ID] = true
			changed++
		}
	}
	return changed
}

// refreshSyncOptions takes away a Prune=false that has not reached the hub.
func (f *refresh) refreshSyncOptions(inGit, onTheHub *hub.Node) {
	if inGit.HasSyncOption(argocd.PruneFalse) && !onTheHub.HasSyncOption(argocd.PruneFalse) {
		inGit.SyncOptions = onTheHub.SyncOptions
		f.differing[inGit.ID] = true
	}
}

// refreshApplications gives the base's Applications their live specs and finalizers. A finalizer that only git
// has counts too, because the hub may apply the base before the merge.
func (f *refresh) refreshApplications(finalizersInGit map[hub.ID]bool) {
	setsWithFinalizer := map[string]bool{}
	for _, actual := range f.state.Applications {
		setsWithFinalizer[actual.Owner()] = setsWithFinalizer[actual.Owner()] || actual.HasFinalizer()
	}
	for _, a := range f.base.Applications {
		a.HasFinalizer = a.HasFinalizer || finalizersInGit[a.ID]
		if !a.NameIsKnown() && a.ApplicationSet != nil {
			a.HasFinalizer = a.HasFinalizer || setsWithFinalizer[a.ApplicationSet.Name]
		}
		actual := f.objects[a.ID]
		if actual == nil || a.Opaque {
			continue
		}
		if actual.HasFinalizer() && !a.HasFinalizer {
			a.HasFinalizer, f.differing[a.ID] = true, true
		}
		if a.Origin.Kind != hub.FromElsewhere && takeLiveSpec(a, actual) {
			f.differing[a.ID] = true
		}
	}
}

// takeLiveSpec replaces the fields of an Application's spec that differ on the hub, and reports whether any did.
// A field with an unknown value stays, or a value from the secret store would show in the report.
func takeLiveSpec(a *hub.Application, actual *live.Object) (changed bool) {
	inGit := object.Get[object.Object](a.Object, "spec")
	onTheHub := object.Get[object.Object](actual.Manifest(a.Kind), "spec")
	spec := object.Object{}
	maps.Copy(spec, inGit)
	for _, key := range []string{"source", "sources", "destination", "syncPolicy"} {
		isKnown := a.UnknownPatch == nil
		object.Walk(inGit[key], nil, func(_ []string, text string) { isKnown = isKnown && a.Placeholders.Value(text).IsKnown() })
		if !isKnown || live.SameSpec(inGit[key], onTheHub[key]) {
			continue
		}
		spec[key], changed = onTheHub[key], true
		if onTheHub[key] == nil {
			delete(spec, key)
		}
	}
	if changed {
		a.SetSpec(spec)
	}
	return changed
}
