package needs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// outOfOrder finds each object that holds up its sync, because it needs a new object that comes later in that sync.
func (c *change) outOfOrder() (problems []Problem) {
	homes := c.newHomes()
	reported := map[kube.ResourceKey]bool{}
	add := func(o Object, at kube.Field, providers []Object) {
		isLater := func(p Object) bool { return p.Sync == o.Sync && isEarlier(o, p) }
		if len(providers) == 0 || len(lists.Filter(providers, isLater)) < len(providers) || reported[providers[0].Key] {
			return
		}
		later := providers[0]
		reported[later.Key] = true
		problems = append(problems, Problem{o, kube.Problem{
			Rule: finding.WaitsForLater, Field: at,
			Detail: fmt.Sprintf("it is in %s, and needs %s, which is created only in %s", stepOf(o), later.Key.Describe(), stepOf(later)),
			Hint:   "the first sync never gets that far: move what it needs to the same phase and wave",
		}})
	}
	for _, o := range lists.Filter(c.after, func(o Object) bool { return o.Sync != 0 && o.Phase <= argocd.PostSync }) {
		if !o.HasNamespace {
			add(o, "metadata.namespace", homes[kube.ResourceKey{GroupKind: kube.Namespace, Name: o.Key.Namespace}])
		}
		add(o, "kind", homes[kube.ResourceKey{GroupKind: o.GroupKind}])
		for _, u := range c.awaitedBy(o) {
			add(o, kube.Field(u.at.String()), lists.Map(c.has.of(o.Placed, u), func(p provider) Object { return p.Object }))
		}
	}
	return problems
}

// awaitedBy returns what is new, and keeps an object from becoming healthy until it is there.
func (c *change) awaitedBy(o Object) []use {
	isAwaited := o.Group == "apps" || o.GroupKind == kube.Job || o.GroupKind == kube.Pod || o.GroupKind == externalSecret
	if !isAwaited {
		return nil
	}
	return lists.Filter(c.usesOf(o), func(u use) bool {
		isAlwaysThere := u.kind == kube.ServiceAccount && u.name == "default"
		return len(c.had.of(o.Placed, u)) == 0 && !isAlwaysThere && !c.wasUsed(o, u)
	})
}

// wasUsed reports an object that the old version needed too, and so is on the cluster although git did not have it.
func (c *change) wasUsed(o Object, u use) bool {
	old := c.old[o.Key]
	return old != nil && slices.ContainsFunc(c.node(old).uses, func(had use) bool {
		return had.target(o.Placed) == u.target(o.Placed) && had.key == u.key
	})
}

// newHomes returns the Namespaces and the CRDs that the cluster is not known to have. A CRD's key is the kind that it
// defines, without a name. A cluster is often prepared by other tools, so without objects before, there are none.
func (c *change) newHomes() map[kube.ResourceKey][]Object {
	homes := map[kube.ResourceKey][]Object{}
	keyOf := func(o Object) kube.ResourceKey {
		if o.GroupKind == kube.CustomResourceDefinition {
			return kube.ResourceKey{GroupKind: o.Defines}
		}
		return o.Key
	}
	for _, o := range c.edited {
		if len(c.before) > 0 && (o.GroupKind == kube.Namespace || o.GroupKind == kube.CustomResourceDefinition) {
			homes[keyOf(o)] = append(homes[keyOf(o)], o)
		}
	}
	for _, o := range c.before {
		delete(homes, keyOf(o))
		delete(homes, kube.ResourceKey{GroupKind: o.GroupKind})
		delete(homes, kube.ResourceKey{GroupKind: kube.Namespace, Name: o.Key.Namespace})
	}
	return homes
}

// isEarlier compares the places of two objects in one sync.
func isEarlier(a, b Object) bool {
	return cmp.Or(cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Wave, b.Wave)) < 0
}

func stepOf(o Object) string {
	switch o.Phase {
	case argocd.PreSync:
		return fmt.Sprintf("PreSync wave %d", o.Wave)
	case argocd.InSync:
		return fmt.Sprintf("wave %d", o.Wave)
	case argocd.PostSync:
		return fmt.Sprintf("PostSync wave %d", o.Wave)
	}
	return "a hook that a sync does not reach"
}
