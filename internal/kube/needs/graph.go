// Package needs is the graph of what uses what on one cluster. It reports an edge that resolved before a change and
// does not after it, so an object that is made outside git raises no alarm.
package needs

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/kube"
)

// Object is a resource on a cluster.
type Object struct {
	kube.Placed
	// Sync is equal for the objects that one sync applies. It is 0 for one that is only left on the cluster.
	Sync int
	// HasNamespace is set if its namespace is there before the sync starts, whatever the manifests say.
	HasNamespace bool
	IsReplaced   bool // a sync writes it whole, under Replace=true
}

// Problem is an object that does not get what it needs.
type Problem struct {
	Object
	kube.Problem
}

// Graph reads each resource once, however many clusters have it. The zero value is ready, and safe for concurrent use.
type Graph struct {
	nodes parallel.Memo[kube.ContentID, *node]
}

// node is what one resource offers and uses.
type node struct {
	offer *offer
	uses  []use

	hasPods, isIdle bool
	account         string            // of its pods
	podLabels       map[string]string // of its pods
	selector        map[string]string // of a Service
}

func (g *Graph) node(r *kube.Resource) *node {
	return g.nodes.Get(r.ContentID(), func() *node {
		pods := kube.PodsOf(r)
		n := &node{offer: offerOf(r), uses: usesOf(r, pods)}
		if pods != nil {
			n.hasPods, n.isIdle, n.account, n.podLabels = true, pods.IsIdle, accountOf(pods), pods.Labels
		}
		if r.GroupKind == kube.Service {
			n.selector = kube.As[corev1.Service](r).Spec.Selector
		}
		return n
	})
}

// target returns the identity of an object that another offers or uses.
func target(kind kube.GroupKind, namespace, name string) kube.ResourceKey {
	if kind.IsClusterScoped() {
		namespace = ""
	}
	return kube.ResourceKey{GroupKind: kind, Namespace: namespace, Name: name}
}

func (u use) target(user kube.Placed) kube.ResourceKey {
	return target(u.kind, cmp.Or(u.namespace, user.Key.Namespace), u.name)
}

// provider is an object with what it offers.
type provider struct {
	Object
	*offer
}

// providers has all that offers each object of a cluster.
type providers map[kube.ResourceKey][]provider

func (g *Graph) providersAmong(objects []Object) providers {
	all := providers{}
	for _, o := range objects {
		if offered := g.node(o.Resource).offer; offered != nil {
			key := target(offered.kind, o.Key.Namespace, offered.name)
			all[key] = append(all[key], provider{o, offered})
		}
	}
	return all
}

// of returns those that have what a user needs.
func (all providers) of(user kube.Placed, u use) []provider {
	return lists.Filter(all[u.target(user)], func(p provider) bool {
		isGone := p.IsDeletedAfter && !user.IsHook()
		return p.has(u.key) && !isGone
	})
}

// Uses reports whether a resource needs an object.
func (g *Graph) Uses(user kube.Placed, used kube.ResourceKey) bool {
	return slices.ContainsFunc(g.node(user.Resource).uses, func(u use) bool { return u.target(user) == used })
}

// MayBreak reports whether one change calls for a look at the whole cluster. The old resource is nil for a creation,
// and the new one for a deletion.
func (g *Graph) MayBreak(old, updated *kube.Resource) bool {
	if old == nil {
		return true
	}
	before, after := g.node(old), &node{}
	if updated != nil {
		after = g.node(updated)
	}
	isNew := func(u use) bool {
		return !slices.ContainsFunc(before.uses, func(had use) bool {
			had.at = u.at
			return had == u
		})
	}
	hasSamePods := maps.Equal(before.selector, after.selector) && before.isIdle == after.isIdle && hasAll(after.podLabels, before.podLabels)
	becomesHook := updated != nil && updated.Hook != old.Hook
	return becomesHook || !hasSamePods || !after.offer.covers(before.offer) || slices.ContainsFunc(after.uses, isNew)
}

// covers reports whether an offer has all that another has. Either may be nil.
func (o *offer) covers(other *offer) bool {
	if o == nil || other == nil {
		return other == nil
	}
	lacksKey := other.hasAnyKey && !o.hasAnyKey || slices.ContainsFunc(other.keys, func(key string) bool { return !o.has(key) })
	return o.name == other.name && !lacksKey
}

func hasAll(have, wanted map[string]string) bool {
	return labels.ValidatedSetSelector(wanted).Matches(labels.Set(have))
}
