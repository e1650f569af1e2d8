package reconcile

import (
	"math"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/admit"
)

// This file has the rules for one resource. docs/checks.md has the same tables.

// pruning is one sync of an Application, with all that decides what it deletes.
type pruning struct {
	policy
	to                 *Source
	appliesIgnored     bool // the sync starts whatever differences are ignored
	refusesEmptySource bool
	waitsFrom          *int // the order of the first resource that waits for a confirmation, or nil
}

// syncPolicyOf returns the rules under which a source is synced at the end, apart from what it prunes.
func (r *run) syncPolicyOf(s *Source) pruning {
	return pruning{policy: r.policyOf(s.application, r.head.Settings), to: s}
}

// newPruning takes the resources that are in the source, and those that leave it.
func (r *run) newPruning(own policy, to *Source, wanted, leaving []kube.Placed) pruning {
	p := pruning{policy: own, to: to}
	isResource := func(each kube.Placed) bool { return !each.IsHook() && !p.excludes(each, to.Location) }
	isEmpty := !to.isRoster && !to.Render().LacksResources && !slices.ContainsFunc(wanted, isResource) && !slices.ContainsFunc(leaving, p.managesNamespace)
	p.refusesEmptySource = p.guardsEmpty && isEmpty
	for _, each := range leaving {
		isPruned := each.Role == argocd.Ordinary && isResource(each) && p.tracks(each) && !p.managesNamespace(each)
		waits := isPruned && p.option("Prune", each.Resource) == "confirm" && !r.mayBeAdopted(to, each)
		if order := p.order(each); waits && (p.waitsFrom == nil || order < *p.waitsFrom) {
			p.waitsFrom = &order
		}
	}
	return p
}

// leaves rules on a resource that leaves the source. Its annotations are those of the live object. Delete=false and
// Helm's resource policy do not stop a prune.
func (p pruning) leaves(r kube.Placed) ruling {
	switch {
	case p.excludes(r, p.to.Location):
		return keep(KindExcluded)
	case r.IsHook():
		return keep(HookNotPruned)
	case !p.tracks(r):
		return keep(NeverTracked)
	case p.managesNamespace(r):
		return keep(NamespaceManaged)
	case p.option("Prune", r.Resource) == "false":
		return keep(PruneDisabled)
	case !p.prunes:
		return keep(NoAutomatedPruning)
	case p.refusesEmptySource:
		return keep(EmptySourceRefused)
	case p.option("Prune", r.Resource) == "confirm" || p.waitsFrom != nil && *p.waitsFrom <= p.order(r):
		return keep(WaitsForConfirmation)
	case r.Role == argocd.Skipped:
		return risk(SyncedBeforeSkip)
	case r.IsLeftover:
		return destroy(LeftoverPruned)
	}
	return destroy(Pruned)
}

// tracks is false for most CRDs, since Argo CD does not mark those as an Application's.
func (p pruning) tracks(r kube.Placed) bool {
	if r.GroupKind != kube.CustomResourceDefinition {
		return true
	}
	if label := p.settings.TrackingLabel(); label != "" {
		return p.to.isNamed(r.Labels[label])
	}
	return r.Namespace != "" && argocd.AnnotationTracking.In(p.settings.Release)
}

// managesNamespace reports the destination's Namespace, while managedNamespaceMetadata keeps it among the resources.
func (p pruning) managesNamespace(r kube.Placed) bool {
	return r.GroupKind == kube.Namespace && r.Name == p.to.Namespace && p.to.application.Spec().SyncPolicy.ManagedNamespace != nil
}

// order is lower for a resource that is pruned earlier. Waves are pruned in reverse.
func (p pruning) order(r kube.Placed) int {
	if slices.Contains(r.SyncOptions, "PruneLast=true") || p.has("PruneLast=true") {
		return math.MaxInt
	}
	return -r.Wave
}

// edit is a resource that is on the cluster, and in the source.
type edit struct {
	before, after kube.Placed
	differs       bool           // in a field that is not ignored
	applied       *kube.Resource // the new manifest, with the old values in the fields that a sync leaves alone
	refusal       *kube.Problem  // worked out only where a sync is forced
}

// options has those of the live object too.
func (e edit) options() []string { return slices.Concat(e.before.SyncOptions, e.after.SyncOptions) }

// isForced reads the resource alone. The controller takes Replace from the Application too, but not Force.
func (p pruning) isForced(e edit) bool {
	return p.forces || slices.Contains(e.options(), argocd.ForceTrue)
}

// stays rules on a resource that stays in the source. It says nothing unless a sync deletes the object.
func (p pruning) stays(e edit) ruling {
	own, isForced := e.options(), p.isForced(e)
	isReplaced := admit.MethodOf(own, p.options) == admit.Replace
	isOnlyUpdated := e.after.GroupKind == kube.Namespace || e.after.GroupKind == kube.CustomResourceDefinition
	isServerSide := argocd.SyncOption("ServerSideApply", own, p.options) == "true"
	wasHook := e.before.IsHook()
	switch {
	case p.excludes(e.after, p.to.Location) || e.after.Role == argocd.Skipped || e.after.HasGeneratedName:
		return ruling{}
	case e.after.Role == argocd.DeleteHook && !wasHook: // it is no longer among what is synced
		return p.leaves(e.before)
	case e.after.Role == argocd.SyncHook && !wasHook:
		return destroy(BecomesHook)
	case e.after.Role == argocd.SyncHook:
		return rerunHook(e)
	case e.after.Role != argocd.Ordinary:
		return ruling{}
	case isForced && isReplaced && !isOnlyUpdated && e.differs:
		return destroy(ForceReplaced)
	case isForced && isReplaced && !isOnlyUpdated && !p.has(argocd.ApplyOutOfSyncOnly) && !slices.Contains(own, argocd.ApplyOutOfSyncOnly):
		return risk(ForceReplaced) // a sync applies the unchanged resources too
	case isForced && !isServerSide && e.refusal != nil:
		return forced(*e.refusal)
	}
	return ruling{}
}

// forced rules on an update that is refused under Force=true. Some operators only ignore an edit.
func forced(refusal kube.Problem) ruling {
	switch {
	case refusal.IsUncertain || refusal.Rule == finding.OperatorRefuses:
		return risk(ForceRefused).naming(refusal.Detail)
	case refusal.Rule == finding.ImmutableField:
		return destroy(ForceRecreated).naming(string(refusal.Field))
	}
	return destroy(ForceRefused).naming(refusal.Detail)
}

// rerunHook rules on a hook that the last sync may have left on the cluster.
func rerunHook(e edit) ruling {
	isLeft := e.before.Role == argocd.SyncHook && !e.before.IsDeletedAfter
	if isLeft && (e.after.IsDeletedFirst || e.after.IsDeletedAfter) {
		return risk(HookRecreated)
	}
	return ruling{}
}

// arrives rules on an object that the Application does not have, and that may be on the cluster all the same.
func (p pruning) arrives(r kube.Placed) ruling {
	deletes := r.IsDeletedFirst || r.IsDeletedAfter
	if r.Role == argocd.SyncHook && deletes && !r.HasGeneratedName && !p.excludes(r, p.to.Location) {
		return destroy(BecomesHook)
	}
	return ruling{}
}

// finalizes rules on a resource whose Application is deleted with the finalizer. Prune=false does not spare it.
func (p policy) finalizes(r kube.Placed, s *Source) ruling {
	switch {
	case p.excludes(r, s.Location):
		return keep(KindExcluded)
	case r.GroupKind == kube.CustomResourceDefinition:
		return keep(NeverTracked)
	case r.HelmKeep:
		return keep(HelmKeeps)
	case p.option("Delete", r.Resource) == "false":
		return keep(DeleteDisabled)
	case r.Role == argocd.Skipped:
		return risk(SyncedBeforeSkip)
	}
	return destroy(ApplicationDeleted)
}

// finalizeAll rules on each resource. One that waits for a confirmation holds up all the others.
func (r *run) finalizeAll(own policy, resources []kube.Placed, s *Source) []ruling {
	waits := func(each kube.Placed) bool {
		return own.finalizes(each, s).deletes() && each.Role == argocd.Ordinary && own.option("Delete", each.Resource) == "confirm"
	}
	allWait := slices.ContainsFunc(resources, func(each kube.Placed) bool { return waits(each) && !r.mayBeAdopted(s, each) })
	return lists.Map(resources, func(each kube.Placed) ruling {
		decided := own.finalizes(each, s)
		if waits(each) || allWait && decided.deletes() {
			return keep(WaitsForConfirmation)
		}
		return decided
	})
}
