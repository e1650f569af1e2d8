package tree

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

func (r *Revision) join(m *member) { r.walk.static = append(r.walk.static, m) }

func liveMember(id hub.ID, actual *live.Object) *member {
	if id.Kind == argocd.KindApplicationSet {
		set := hub.NewApplicationSet(actual.Manifest(id.Kind), id.Namespace, onHub())
		return &member{Node: &set.Node, applicationSet: set}
	}
	a := hub.NewApplication(actual.Manifest(id.Kind), id.Namespace, onHub(), nil)
	return &member{Node: &a.Node, application: a}
}

// joinLeftovers adds the ApplicationSets and plain Applications that the base does not have, and counts them.
// Each joins the head too, unless the head has it or prunes it.
func (f *refresh) joinLeftovers(parentsFirst bool) (count int) {
	inBase, inHead := f.base.nodes(), f.head.nodes()
	for _, id := range f.ids() {
		actual := f.objects[id]
		parent, isTracked := f.trackers[id]
		isGenerated := f.objects[ownerOf(actual)] != nil
		if inBase[id] != nil || isGenerated || parentsFirst && isTracked && inBase[parent.application] == nil {
			continue
		}
		count++
		before := liveMember(id, actual)
		f.refreshed[before.Node] = true
		f.base.join(before)
		switch after := inHead[id]; {
		case isTracked && f.headDeletes(parent, before.Node, after):
			f.differing[id] = true
		case after != nil:
			before.Origin.Kind = after.Origin.Kind // the head takes it over where it is
		default:
			f.head.join(liveMember(id, actual))
		}
	}
	return count
}

// headDeletes reports whether the Application that tracks a leftover deletes it after the merge. The head's
// version of the leftover is nil if it has none.
func (f *refresh) headDeletes(parent tracker, leftover, inHead *hub.Node) bool {
	isParent := func(a *hub.Application) bool { return a.ID == parent.application }
	i := slices.IndexFunc(f.head.Applications, isParent)
	if i < 0 {
		isDeleted := slices.ContainsFunc(f.base.Applications, isParent) && f.objects[parent.application].HasFinalizer()
		return isDeleted && argocd.SyncOption("Delete", leftover.SyncOptions, nil) != "false"
	}
	a := f.head.Applications[i]
	if inHead != nil {
		isHeld := inHead.Parent != nil && inHead.Parent.ID == a.ID
		if isHeld || inHead.Origin.Kind == hub.FromRoster && f.head.SyncsRoster(f.ctx, a) {
			return false
		}
	}
	render := f.head.walk.renders[a]
	leftTheSource := parent.requiresPruning || render != nil && render.Failure == nil && render.Unknown == nil
	return leftTheSource && f.head.prunes(a, leftover)
}

// prunes reports whether an Application's automated sync deletes a child that is no longer in its source.
func (r *Revision) prunes(parent *hub.Application, child *hub.Node) bool {
	policy := parent.Spec().SyncPolicy
	option := argocd.SyncOption("Prune", child.SyncOptions, policy.PruneDefaults(r.Fleet.ArgoCD))
	return policy.Prunes() && option != "false" && option != "confirm"
}

// joinGeneratedLeftovers adds the Applications that an ApplicationSet owns, and no longer generates. Each joins
// the head too, if the head's ApplicationSet leaves it as it is.
func (f *refresh) joinGeneratedLeftovers() {
	inBase, inHead := f.base.nodes(), f.head.nodes()
	baseSets, headSets := f.base.applicationSetsByID(), f.head.applicationSetsByID()
	hasStandIns := setsWithUnknownNames(f.base.Applications, nil)
	for _, id := range f.ids() {
		actual := f.objects[id]
		before, after := baseSets[ownerOf(actual)], headSets[ownerOf(actual)]
		if inBase[id] != nil || before == nil || id.Kind != argocd.KindApplication {
			continue
		}
		keeps := after != nil && (after.Failed || !f.head.Settings().Policy(after.Policy).Deletes())
		startsDeleting := !keeps && !f.base.Settings().Policy(before.Policy).Deletes()
		if hasStandIns[before.Name] && !startsDeleting { // a stand-in is judged in its place
			continue
		}
		f.base.addGenerated(id, actual, before)
		if inHead[id] == nil && after != nil && (keeps || actual.DeletionTimestamp != nil) {
			f.head.addGenerated(id, actual, after)
		} else {
			f.differing[id] = true
		}
	}
}

func (r *Revision) applicationSetsByID() map[hub.ID]*hub.ApplicationSet {
	sets := map[hub.ID]*hub.ApplicationSet{}
	for _, set := range r.ApplicationSets {
		sets[set.ID] = set
	}
	return sets
}

func (r *Revision) addGenerated(id hub.ID, actual *live.Object, set *hub.ApplicationSet) {
	a := liveMember(id, actual).application
	a.Parent, a.ApplicationSet, a.GeneratedFor = &set.Node, set, r.Registry.DeploysTo(a)
	i, _ := slices.BinarySearchFunc(r.Applications, id, func(other *hub.Application, id hub.ID) int { return compareIDs(other.ID, id) })
	r.Applications = slices.Insert(r.Applications, i, a)
}
