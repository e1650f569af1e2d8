package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// place is one object on one cluster.
type place struct {
	cluster hub.Address
	key     hub.ResourceKey
}

func (r *Resource) place() place { return place{r.address, r.ResourceKey} }

// followAdoptions is for a resource that one Application leaves behind and another starts to sync, as after a
// rename under preserveResourcesOnDeletion. The object stays the same one, so that is an update.
func (c *comparison) followAdoptions() {
	left := map[place]*Resource{}
	for _, t := range c.withRoots() {
		for _, r := range t.resources {
			if r.Fate == Kept {
				left[r.place()] = r
			}
		}
	}
	adopted := map[*Resource]bool{}
	for _, t := range c.withRoots() {
		for _, r := range t.resources {
			if old := left[r.place()]; old != nil && r.Change == Create {
				r.Change, r.before = Update, old.before
				adopted[old] = true
				if t.after == nil {
					continue
				}
				r.immutableField = c.changedImmutableField(r)
				if recreation := c.newPruning(t.after, nil).recreation(old.before.Resource, r.after.Resource, true); recreation.Harms() {
					r.Change, r.Outcome = Delete, recreation
				}
			}
		}
	}
	for _, t := range c.withRoots() {
		for _, r := range t.resources {
			if adopted[r] {
				t.handedOver = append(t.handedOver, r.ResourceKey)
			}
		}
		t.resources = slices.DeleteFunc(t.resources, func(r *Resource) bool { return adopted[r] })
	}
}

// deletion is a deleted resource with the outcome that it had before the damage to others was looked for.
type deletion struct {
	resource *Resource
	Outcome
}

// followDamage finds what a deletion does to other Applications: the contents of a Namespace go with it, and
// so does a resource that they hold too. It renders the Applications of the clusters where that can matter.
func (c *comparison) followDamage() {
	deleted, clusters := map[place]*deletion{}, map[hub.Address]bool{}
	for _, t := range c.withRoots() {
		for _, r := range t.resources {
			if r.Harms() && (r.GroupKind == hub.Namespace || c.protects(r)) {
				deleted[r.place()], clusters[r.address] = &deletion{r, r.Outcome}, true
			}
		}
	}
	if len(deleted) == 0 {
		return
	}
	moved := parallel.Map(c.transitions, func(t *transition) []*Resource {
		if t.before == nil || t.before.Opaque || !clusters[locate(c.base, t.before).address] {
			return t.takesOver(deleted)
		}
		return append(c.damageTo(t, c.render(c.base, t.before), deleted), t.takesOver(deleted)...)
	})
	// A prune leaves alone what another Application has taken over by then.
	for _, r := range slices.Concat(moved...) {
		if r.Fate == Destroyed && r.Reason == Pruned {
			r.Outcome = atRisk(HeldByOtherApplication)
		}
	}
}

// takesOver returns the deletions of the resources that the Application starts to sync.
func (t *transition) takesOver(deleted map[place]*deletion) []*Resource {
	var all []*Resource
	for _, r := range t.resources {
		if other := deleted[r.place()]; other != nil && r.Change == Create {
			all = append(all, other.resource)
		}
	}
	return all
}

// damageTo records what other deletions do to one Application, and returns those of resources that it goes on holding.
func (c *comparison) damageTo(t *transition, before *side, deleted map[place]*deletion) (shared []*Resource) {
	inNamespace := func(name string) *deletion {
		return deleted[place{before.address, hub.ResourceKey{GroupKind: hub.Namespace, Name: name}}]
	}
	if before.Unknown != nil && inNamespace(before.namespace) != nil {
		t.touches(*before.Unknown)
	}
	leaves := map[hub.ResourceKey]bool{}
	for _, r := range t.resources {
		leaves[r.ResourceKey] = r.Change == Delete
	}
	for _, key := range t.handedOver {
		leaves[key] = true
	}
	for _, placed := range before.placed(nil) {
		if placed.Role == argocd.DeleteHook {
			continue
		}
		if namespace := inNamespace(placed.Key.Namespace); namespace != nil {
			outcome := Outcome{Fate: namespace.Fate, Reason: NamespaceDeleted, Subject: namespace.resource.Name}
			t.worsen(before.change(Delete, placed).with(outcome))
		}
		other := deleted[place{before.address, placed.Key}]
		if other == nil || other.resource.Application == before.application || leaves[placed.Key] {
			continue
		}
		outcome := Outcome{Fate: other.Fate, Reason: DeletedByOtherApplication, Subject: other.resource.Application}
		if other.Reason == Pruned {
			outcome.Fate = AtRisk
		}
		t.worsen(before.change(Delete, placed).with(outcome))
		shared = append(shared, other.resource)
	}
	return shared
}

// secondCopies finds each Helm release that starts under a new name, while the old one goes on running.
func (c *comparison) secondCopies() []Note {
	type chartAt struct {
		cluster            hub.Address
		namespace, sources string
	}
	keyOf := func(a *hub.Application, at location) chartAt {
		key := chartAt{cluster: at.address, namespace: at.namespace}
		for _, from := range a.Spec().AllSources() {
			key.sources += from.RepoURL + " " + from.Path + " " + from.Chart + " " + from.Plugin.Parameter("chart") + "\n"
		}
		return key
	}
	left := map[chartAt][]string{}
	for _, t := range c.transitions {
		leavesWorkload := slices.ContainsFunc(t.resources, func(r *Resource) bool { return r.Fate == Kept && c.protects(r) })
		if leavesWorkload && len(t.releasesBefore) > 0 {
			left[keyOf(t.before, locate(c.base, t.before))] = t.releasesBefore
		}
	}
	var notes []Note
	for _, t := range c.transitions {
		if len(left) == 0 || t.after == nil || len(t.releasesAfter) == 0 || slices.Equal(t.releasesBefore, t.releasesAfter) {
			continue
		}
		at := locate(c.head, t.after)
		if old := left[keyOf(t.after, at)]; old != nil && !slices.Equal(old, t.releasesAfter) {
			notes = append(notes, Note{Kind: SecondCopy, Subject: t.after.Name, From: old[0], To: t.releasesAfter[0], Cluster: at.cluster})
		}
	}
	return notes
}
