package reconcile

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/admit"
	"github.com/argocd-roster/roster/internal/kube/needs"
)

// unmetNeeds checks the whole of each cluster on which the change may take away what something needs.
func (t *Trace) unmetNeeds() [][]Problem {
	p := t.end
	isDeletion := func(e *Event) bool { return e.Action == Delete && e.Before.Resource != nil && !e.Before.Emitted }
	events := slices.Concat(lists.Filter(p.events, (*Event).isApplied), lists.Filter(t.Resources, isDeletion))
	byCluster, clusters := lists.GroupBy(events, func(e *Event) hub.Address { return e.Cluster })
	mayBreak := func(e *Event) bool { return p.graph.MayBreak(e.Before.Resource, e.After.Resource) }
	return parallel.Map(clusters, func(cluster hub.Address) []Problem {
		if len(p.targetsAt[cluster]) == 0 || !slices.ContainsFunc(byCluster[cluster], mayBreak) {
			return nil
		}
		deleted := lists.SetOf(lists.Map(lists.Filter(byCluster[cluster], isDeletion), func(e *Event) kube.ResourceKey { return e.ResourceKey }))
		return p.checkCluster(p.residentsOf(cluster), p.targetsAt[cluster], deleted, p.unknownNamespaces(cluster))
	})
}

// unknownNamespaces returns where the change edits a source that cannot be rendered. That may start to provide what is
// missing there, and the verdict is incomplete.
func (p *pass) unknownNamespaces(cluster hub.Address) map[string]bool {
	unknown := lists.Filter(renderAll(p.targetsAt[cluster]), func(to *Source) bool {
		from := p.syncs[to.ID][0].from
		return to.job != nil && to.Render().Unknown != nil && !to.hasSameInput(from) && !to.hasSameGap(from)
	})
	return lists.SetOf(lists.Map(unknown, func(s *Source) string { return s.Namespace }))
}

// checkCluster returns the problems that only a cluster's objects together show. What is neither deleted nor in one of
// the targets stays as it is.
func (r *run) checkCluster(residents, targets []*Source, deleted map[kube.ResourceKey]bool, unknown map[string]bool) (all []Problem) {
	var before, after []needs.Object
	holders := map[kube.ResourceKey]*Source{}
	for i, s := range renderAll(targets) {
		own := r.syncPolicyOf(s)
		for _, placed := range s.placed(nil) {
			isCreated := own.has(argocd.CreateNamespace) && placed.Key.Namespace == s.Namespace
			o := needs.Object{Placed: placed, Sync: i + 1, HasNamespace: isCreated || s.OnHub && placed.Key.Namespace == r.head.Fleet.Namespace}
			o.IsReplaced = admit.MethodOf(placed.SyncOptions, own.options) == admit.Replace
			if own.whyNotApplied(placed) == "" {
				after, holders[placed.Key] = append(after, o), s
			}
		}
	}
	for _, s := range residents {
		for _, placed := range s.tracked(r.start.Settings, nil) {
			before = append(before, needs.Object{Placed: placed})
			if holders[placed.Key] == nil && !deleted[placed.Key] && !placed.Emitted {
				after, holders[placed.Key] = append(after, needs.Object{Placed: placed}), s
			}
		}
	}
	for _, p := range slices.Concat(r.graph.Check(before, after), r.secondOfKind(before, after)) {
		if s := holders[p.Key]; s.Render().HasRightResources() && !unknown[p.Key.Namespace] {
			all = append(all, r.problem(s, p.Placed, p.Problem))
		}
	}
	return all
}

// secondOfKind finds a new object of a kind that its operator allows once in a namespace.
func (r *run) secondOfKind(before, after []needs.Object) (problems []needs.Problem) {
	keyOf := func(o needs.Object) kube.ResourceKey { return o.Key }
	slotOf := func(o needs.Object) kube.ResourceKey {
		return kube.ResourceKey{GroupKind: o.GroupKind, Namespace: o.Key.Namespace}
	}
	existed := lists.SetOf(lists.Map(before, keyOf))
	inSlot, slots := lists.GroupBy(after, slotOf)
	for _, slot := range slots {
		problem := r.operators.Singleton(slot.GroupKind)
		if problem == nil || len(lists.KeyBy(inSlot[slot], keyOf)) < 2 {
			continue
		}
		if added := lists.Filter(inSlot[slot], func(o needs.Object) bool { return !existed[o.Key] }); len(added) > 0 {
			problems = append(problems, needs.Problem{Object: added[len(added)-1], Problem: *problem})
		}
	}
	return problems
}

// IsReplacedStore reports the deletion of a secret store that another replaces, and that nothing on its cluster uses
// any more. With a source that is not known, something may.
func (t *Trace) IsReplacedStore(e *Event) bool {
	isReplacement := func(other *Event) bool {
		return other.Action == Create && other.Cluster == e.Cluster && needs.IsSecretStore(other.GroupKind)
	}
	if e.Action != Delete || !needs.IsSecretStore(e.GroupKind) || !slices.ContainsFunc(t.end.events, isReplacement) {
		return false
	}
	usesIt := func(user kube.Placed) bool { return t.end.graph.Uses(user, e.ResourceKey) }
	return !slices.ContainsFunc(renderAll(t.end.targetsAt[e.Cluster]), func(s *Source) bool {
		return !s.Render().HasAllResources() || slices.ContainsFunc(s.placed(nil), usesIt)
	})
}
