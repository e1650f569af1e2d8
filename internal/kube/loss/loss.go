// Package loss finds what Kubernetes itself deletes after a sync, and the edits that part a workload from its data or
// its address.
package loss

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// Cause says why something is lost. Scripts see its values.
type Cause string

// The causes for which an object is deleted.
const (
	ScaledDown         Cause = "scaled-down"
	StatefulSetDeleted Cause = "statefulset-deleted"
	ClaimDeleted       Cause = "claim-deleted"
	VolumeReleased     Cause = "volume-released"
	OwnerDeleted       Cause = "owner-deleted"
	OwnerMayBeMissing  Cause = "owner-may-be-missing"
)

// The causes for which an object stays, and what it stands for does not.
const (
	MountMoves           Cause = "mount-moves"
	LoadBalancerReleased Cause = "load-balancer-released"
	PasswordRandom       Cause = "password-random"
	OperatorDeletes      Cause = "operator-deletes"
)

// Loss is one harm of an edit or of a deletion.
type Loss struct {
	Cause   Cause
	Subject string     // what the cause's sentence names
	Field   kube.Field // of the edited resource
	// Deletes is the object that is deleted. It is nil if the edited resource stays, and loses something.
	Deletes     *kube.Placed
	IsUncertain bool // something that git does not show decides
}

// Cluster has a cluster's objects before and after a change. Either call may render a whole cluster.
type Cluster struct{ Before, After func() []kube.Placed }

// OfEdit returns the losses of an update.
func OfEdit(old, updated kube.Placed, cluster Cluster) []Loss {
	losses := slices.Concat(gainsOwner(old, updated), movedMounts(old, updated, cluster))
	switch updated.GroupKind {
	case kube.Service:
		if old.LoadBalancer && !updated.LoadBalancer {
			losses = append(losses, Loss{Cause: LoadBalancerReleased, Field: "spec.type"})
		}
	case kube.StatefulSet:
		losses = append(losses, scaledDown(old, updated)...)
	case kube.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}:
		losses = append(losses, autoscaledDown(old, updated, cluster)...)
	case kube.PersistentVolume:
		losses = append(losses, erasedWhenReleased(old, updated, cluster)...)
	}
	return losses
}

// OwnersOf returns the owner references of a resource.
func OwnersOf(r *kube.Resource) []metav1.OwnerReference {
	if !r.HasOwners {
		return nil
	}
	return kube.As[metav1.PartialObjectMetadata](r).OwnerReferences
}

// gainsOwner is never certain: the garbage collector goes by the owner's UID, which git cannot vouch for.
func gainsOwner(old, updated kube.Placed) []Loss {
	owners := OwnersOf(updated.Resource)
	if len(owners) == 0 {
		return nil
	}
	had := lists.SetOf(lists.Map(OwnersOf(old.Resource), func(o metav1.OwnerReference) string { return string(o.UID) }))
	// Without a UID, the API server refuses the edit.
	if slices.ContainsFunc(owners, func(o metav1.OwnerReference) bool { return had[string(o.UID)] || o.UID == "" }) {
		return nil
	}
	return []Loss{{
		Cause: OwnerMayBeMissing, Subject: owners[0].Kind + " " + owners[0].Name, Field: "metadata.ownerReferences",
		Deletes: &old, IsUncertain: true,
	}}
}

// IsOwnedBy reports whether a reference of an object names another object.
func IsOwnedBy(dependant kube.Placed, reference metav1.OwnerReference, owner kube.ResourceKey) bool {
	isNear := owner.Namespace == "" || owner.Namespace == dependant.Key.Namespace
	return isNear && reference.Name == owner.Name && kube.GroupKindOf(reference.APIVersion, reference.Kind) == owner.GroupKind
}
