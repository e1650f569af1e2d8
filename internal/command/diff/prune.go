package diff

import (
	"math"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// pruning is one sync of an Application, with all that decides whether it deletes a resource.
type pruning struct {
	policy             argocd.SyncPolicy
	options            []string // those of the Application's sync options that are defaults for its resources
	prunes             bool
	refusesEmptySource bool
	needConfirmation   []hub.Placed // of the resources that leave the source
}

// newPruning describes the sync of the applied Application to a render. Without one, the render is not empty.
func (c *comparison) newPruning(applied *hub.Application, render *side) *pruning {
	p := &pruning{policy: applied.Spec().SyncPolicy}
	p.prunes = p.policy.Prunes()
	p.options = p.policy.PruneDefaults(c.head.Fleet.ArgoCD)
	isOrdinary := func(r *hub.Resource) bool { return r.Role == argocd.Ordinary }
	isEmpty := render != nil && !slices.ContainsFunc(render.Resources, isOrdinary)
	p.refusesEmptySource = isEmpty && p.prunes && !p.policy.Automated.AllowEmpty

	// RollingSync turns automation off, and starts the syncs itself. It passes prune on, and has no guard.
	if set := applied.ApplicationSet; set != nil && object.Get[string](set.Object, "spec", "strategy", "type") == "RollingSync" {
		p.prunes, p.refusesEmptySource = p.policy.Automated != nil && p.policy.Automated.Prune, false
	}
	return p
}

// outcome is the fate of a resource that leaves the source. The annotations that count are those of the live
// object, and so of the base. Delete=false and Helm's resource policy do not stop a prune.
func (p *pruning) outcome(r *hub.Resource) Outcome {
	switch option := argocd.SyncOption("Prune", r.SyncOptions, p.options); {
	case r.GroupKind == hub.CustomResourceDefinition:
		return kept(NeverTracked)
	case r.Role != argocd.Ordinary:
		return kept(HookNotPruned)
	case option == "false":
		return kept(PruneDisabled)
	case !p.prunes:
		return kept(NoAutomatedPruning)
	case p.refusesEmptySource:
		return kept(EmptySourceRefused)
	case option == "confirm" || p.waitsForConfirmation(r):
		return kept(WaitsForConfirmation)
	}
	return destroyed(Pruned)
}

// waitsForConfirmation reports whether the sync stops at another resource before it prunes this one.
func (p *pruning) waitsForConfirmation(r *hub.Resource) bool {
	return slices.ContainsFunc(p.needConfirmation, func(other hub.Placed) bool { return p.pruneOrder(other.Resource) <= p.pruneOrder(r) })
}

// pruneOrder is lower for a resource that is pruned earlier. Waves are pruned in reverse.
func (p *pruning) pruneOrder(r *hub.Resource) int {
	if argocd.SyncOption("PruneLast", r.SyncOptions, p.policy.SyncOptions) == "true" {
		return math.MaxInt
	}
	return -r.Wave
}

// needsConfirmation reports a resource that holds up the sync when it leaves the source.
func (p *pruning) needsConfirmation(r hub.Placed) bool {
	isPruned := r.Role == argocd.Ordinary && r.GroupKind != hub.CustomResourceDefinition
	return isPruned && argocd.SyncOption("Prune", r.SyncOptions, p.options) == "confirm"
}

// forcesApply reports whether a sync deletes a resource and creates it again when the API server refuses the update.
func (p *pruning) forcesApply(before, after *hub.Resource) bool {
	own := slices.Concat(after.SyncOptions, before.SyncOptions)
	return slices.Contains(own, argocd.ForceTrue) && argocd.SyncOption("ServerSideApply", own, p.policy.SyncOptions) != "true"
}

// recreation is the fate of a resource that stays in the source, if a sync deletes it and creates it again.
func (p *pruning) recreation(before, after *hub.Resource, differs bool) Outcome {
	own := slices.Concat(before.SyncOptions, after.SyncOptions) // the live object's options count too
	options := slices.Concat(own, p.policy.SyncOptions)
	// The controller reads Force from the resource alone, and Replace from the Application too.
	isReplaced := slices.Contains(own, argocd.ForceTrue) && slices.Contains(options, argocd.ReplaceTrue)
	switch {
	case before.Role == argocd.Ordinary && after.Role == argocd.SyncHook:
		return destroyed(BecomesHook)
	case before.Role == argocd.Ordinary && after.Role == argocd.DeleteHook: // it is no longer among what is synced
		return p.outcome(before)
	case before.RecreatedHook && after.RecreatedHook && after.IsProtected(nil):
		return atRisk(HookRecreated)
	case !isReplaced || after.Role != argocd.Ordinary || after.GroupKind == hub.CustomResourceDefinition:
		return Outcome{}
	case differs:
		return destroyed(ForceReplaced)
	case slices.Contains(options, argocd.ApplyOutOfSyncOnly):
		return Outcome{}
	}
	return atRisk(ForceReplaced) // a sync applies the unchanged resources too
}
