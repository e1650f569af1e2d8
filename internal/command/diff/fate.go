package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/hub"
)

// outcomeOfDeletion follows what the controllers do with an Application that the head does not have. One merge
// reaches the hub as several changes in no fixed order. Where the order decides, the workloads are at risk.
func (c *comparison) outcomeOfDeletion(a *hub.Application) Outcome {
	if a.ApplicationSet == nil {
		return c.outcomeOfLeavingParent(a)
	}
	set := c.sets[a.ApplicationSet]
	clusterChanges := c.clusterChanges[a.GeneratedFor] != nil
	racing := clusterChanges && set.changed && set.after != nil
	oldPolicyDeletes := c.policyOf(set.before).Deletes()
	newPolicy := c.policyOf(set.after)
	newPolicyKeeps := set.after != nil && !newPolicy.Deletes()
	oldPolicyMayDestroy := racing && oldPolicyDeletes && a.HasFinalizer
	removal := set.removal()

	switch {
	case set.removedButNotPruned() && (!oldPolicyDeletes || set.withNewClustersOnly(a)):
		return kept(ApplicationSetNotPruned)
	case c.registrationStays(a.GeneratedFor) && (!set.changed || set.removedButNotPruned()):
		return kept(RegistrationNotPruned)
	case set.after != nil && set.after.Failed && !removal.Harms():
		return kept(ApplicationSetFails)
	case newPolicyKeeps && !oldPolicyMayDestroy && !removal.Harms():
		return kept(PolicyForbidsDeletion).naming(string(newPolicy))
	case !a.HasFinalizer && racing && set.headHasFinalizer:
		return atRisk(FinalizerMayArriveFirst)
	case !a.HasFinalizer:
		return kept(NoFinalizer)
	case newPolicyKeeps:
		return c.outcomeWithFinalizer(a, atRisk(PolicyMayArriveLate))
	case set.after == nil && removal.Fate == AtRisk:
		return c.outcomeWithFinalizer(a, atRisk(ParentMayDelete))
	case set.after == nil && !set.removedButNotPruned() && !oldPolicyDeletes:
		return c.outcomeWithFinalizer(a, atRisk(PolicyEndsWithApplicationSet))
	case a.Opaque:
		return c.outcomeWithFinalizer(a, atRisk(ApplicationsUnknown))
	case set.headHasUnknown:
		return c.outcomeWithFinalizer(a, atRisk(OutcomeUnknown))
	case a.AbsentUnder != 0:
		return c.outcomeWithFinalizer(a, atRisk(RegistrationsDiffer))
	}
	return c.outcomeWithFinalizer(a, destroyed(HasFinalizer))
}

// outcomeOfLeavingParent is for a plain Application. Its parent's sync policy decides whether it is deleted,
// and its own finalizer what that takes along.
func (c *comparison) outcomeOfLeavingParent(a *hub.Application) Outcome {
	switch removal := c.removal(&a.Node); {
	case removal.Reason == ParentNotRendered:
		return removal
	case !removal.Harms():
		return kept(ApplicationNotPruned)
	case !a.HasFinalizer:
		return kept(NoFinalizer)
	case removal.Fate == AtRisk:
		return c.outcomeWithFinalizer(a, atRisk(ParentMayDelete))
	}
	return c.outcomeWithFinalizer(a, destroyed(HasFinalizer))
}

// outcomeWithFinalizer says what a change to the Application's cluster makes of the outcome that it would
// otherwise have.
func (c *comparison) outcomeWithFinalizer(a *hub.Application, otherwise Outcome) Outcome {
	target := c.base.Registry.DeploysTo(a)
	var change Change
	if cluster := c.clusterChanges[target]; cluster != nil {
		change = cluster.Change
	}
	switch {
	case change == Renamed:
		return atRisk(ClusterRenamed)
	case change == Removed && !c.stillResolves(a, target):
		return c.outcomeWithoutCluster(a, target)
	case otherwise.Fate == AtRisk:
		return otherwise
	case target == nil:
		return atRisk(OutcomeUnknown)
	case change == Removed && target.IsHub():
		return destroyed(InClusterReachable)
	case change == Repointed && !c.stillResolves(a, target):
		return c.outcomeWithoutCluster(a, target)
	}
	return otherwise
}

// registrationStays reports a cluster that the head does not have, and whose registration is not pruned.
func (c *comparison) registrationStays(cluster *hub.Cluster) bool {
	change := c.clusterChanges[cluster]
	if change == nil || change.Change != Removed || cluster.Origin.Kind == hub.FromElsewhere {
		return false
	}
	return !c.removal(&cluster.Node).Harms() || !cluster.OwnsSecret
}

// stillResolves reports whether the Application's destination, as it is on the hub, is a cluster after the change.
func (c *comparison) stillResolves(a *hub.Application, target *hub.Cluster) bool {
	if a.Destination.Name.Text != "" {
		found, _ := c.head.Registry.Find(hub.Destination{Name: a.Destination.Name})
		return found != nil
	}
	return target.IsHub() || c.head.Registry.At(target.Address()) != nil
}

// outcomeWithoutCluster is for a destination that no longer resolves. The controller then removes the finalizer.
func (c *comparison) outcomeWithoutCluster(a *hub.Application, target *hub.Cluster) Outcome {
	repointed := c.clusterChanges[target].after
	mayBeSameServer := func(other *hub.Cluster) bool {
		return other != nil && !target.IsHub() && (!other.Server.IsKnown() || !target.Server.IsKnown())
	}
	switch set := c.sets[a.ApplicationSet]; {
	case mayBeSameServer(repointed) || slices.ContainsFunc(c.added, mayBeSameServer):
		return atRisk(ClusterMayBeRenamed)
	case set == nil || c.registrationStays(target): // nothing makes the deletion wait until the cluster is gone
		return atRisk(DeletionMayArriveFirst)
	case set.removedButNotPruned():
	case set.after == nil || (set.changed || a.GeneratedFor == nil) && !set.withNewSetOnly(a):
		return atRisk(ApplicationSetMayArriveFirst)
	}
	return kept(ClusterUnregistered)
}

// riskOfDeletion has no fate, unless an Application that both revisions have could be deleted on the way.
func (c *comparison) riskOfDeletion(before, after *hub.Application) Outcome {
	if before.ApplicationSet == nil {
		if c.removal(&before.Node).Harms() {
			return atRisk(MovesToOtherParent)
		}
		return Outcome{}
	}
	set := c.sets[before.ApplicationSet]
	setDeletes := c.policyOf(set.after).Deletes()
	switch {
	case before.ApplicationSetName() != after.ApplicationSetName() && (setDeletes || set.after == nil):
		if set.removedButNotPruned() {
			return Outcome{}
		}
		if after.ApplicationSet == nil {
			return atRisk(MovesToOtherParent)
		}
		return atRisk(MovesToOtherApplicationSet).naming(after.ApplicationSet.Name)
	case set.removal().Harms():
		return atRisk(ApplicationSetMoves)
	case setDeletes && c.secretReplacement(before.GeneratedFor) != nil:
		return atRisk(ClusterSecretReplaced)
	case setDeletes && after.AbsentUnder != 0 && after.AbsentUnder != before.AbsentUnder:
		return atRisk(RegistrationsDiffer)
	case c.clusterChanges[before.GeneratedFor] != nil && c.deletesInBetween(set, before):
		return atRisk(DeletedInBetween)
	}
	return Outcome{}
}

// deletesInBetween reports whether the Application is deleted when only the ApplicationSet has changed, or
// only the clusters.
func (c *comparison) deletesInBetween(set *applicationSetChange, a *hub.Application) bool {
	if !set.changed || set.after == nil {
		return false
	}
	return c.policyOf(set.after).Deletes() && !set.withNewSetOnly(a) || c.policyOf(set.before).Deletes() && !set.withNewClustersOnly(a)
}
