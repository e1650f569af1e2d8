package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
)

// cascade gives a fate to each resource of an Application that is deleted, or may be on the way to the head.
func (c *comparison) cascade(t *transition) {
	before := c.render(c.base, t.before)
	c.checkRenders(t, before, nil)
	if t.after == nil {
		t.releasesBefore = before.Releases
	}
	resources := before.placed(nil)
	options := t.before.Spec().SyncPolicy.PruneDefaults(c.base.Fleet.ArgoCD)
	waits := slices.ContainsFunc(resources, func(r hub.Placed) bool {
		wouldBeDeleted := r.Role == argocd.Ordinary && cascadeOutcome(t.outcome, r.Resource, options, false).Harms()
		return wouldBeDeleted && argocd.SyncOption("Delete", r.SyncOptions, options) == "confirm"
	})

	var deletions []*Resource
	var hook *hub.Placed
	for _, placed := range resources {
		if placed.Role == argocd.DeleteHook {
			hook = &placed
			continue
		}
		outcome := cascadeOutcome(t.outcome, placed.Resource, options, waits)
		deletions = append(deletions, before.change(Delete, placed).with(outcome))
	}
	if t.after == nil {
		t.resources = deletions
	}
	for _, deletion := range deletions {
		if t.after != nil && deletion.Harms() {
			t.worsen(deletion)
		}
	}

	isKnown := before.HasResources() && !before.Partial && len(deletions) > 0
	if t.outcome.Harms() && isKnown && !slices.ContainsFunc(deletions, (*Resource).Harms) {
		t.outcome = kept(ResourcesSpared)
	}
	if hook != nil && !t.outcome.Harms() && c.reachesCluster(t.before) {
		t.outcome = atRisk(DeleteHookRuns).naming(hook.Kind + " " + hook.Name)
	}
}

// cascadeOutcome is the fate of one resource when its Application is deleted. Prune=false does not spare it.
func cascadeOutcome(application Outcome, r *hub.Resource, options []string, waitsForConfirmation bool) Outcome {
	switch {
	case application.Reason == ClusterUnregistered:
		return application
	case !application.Harms():
		return kept(Orphaned)
	case r.GroupKind == hub.CustomResourceDefinition:
		return kept(NeverTracked)
	case r.HelmKeep:
		return kept(HelmKeeps)
	case argocd.SyncOption("Delete", r.SyncOptions, options) == "false":
		return kept(DeleteDisabled)
	case waitsForConfirmation:
		return kept(WaitsForConfirmation)
	case application.Fate == AtRisk:
		return atRisk(ApplicationMayBeDeleted)
	}
	return destroyed(ApplicationDeleted)
}

// reachesCluster reports whether Argo CD can still reach an Application's cluster when it deletes the Application.
func (c *comparison) reachesCluster(a *hub.Application) bool {
	target := c.base.Registry.DeploysTo(a)
	change := c.clusterChanges[target]
	if change == nil || change.Change != Removed || c.stillResolves(a, target) {
		return true
	}
	return c.outcomeWithoutCluster(a, target).Harms()
}
