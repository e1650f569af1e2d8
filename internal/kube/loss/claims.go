package loss

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// statefulSet is one with its defaults filled in.
type statefulSet struct {
	kube.Placed
	first, end int // the ordinals of its pods
	policy     appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy
	templates  []corev1.PersistentVolumeClaim
}

func readStatefulSet(r kube.Placed) statefulSet {
	spec := kube.As[appsv1.StatefulSet](r.Resource).Spec
	first := int(ptr.Deref(spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	return statefulSet{
		Placed: r, first: first, end: first + int(ptr.Deref(spec.Replicas, 1)), templates: spec.VolumeClaimTemplates,
		policy: ptr.Deref(spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{}),
	}
}

// claims returns those of the pods from one ordinal up to another, as far as the StatefulSet has those pods.
func (s statefulSet) claims(from, to int) (all []kube.Placed) {
	for ordinal := max(from, s.first); ordinal < min(to, s.end) && len(all) < limit.Claims && len(s.templates) > 0; ordinal++ {
		for _, template := range s.templates {
			name := fmt.Sprintf("%s-%s-%d", template.Name, s.Name, ordinal)
			claim := kube.ResourceOf(object.Object{
				"apiVersion": "v1", "kind": kube.PVC.Kind, "metadata": object.Object{"name": name}, "spec": object.From(&template.Spec),
			}, s.From)
			all = append(all, kube.Placed{Key: kube.ResourceKey{GroupKind: kube.PVC, Namespace: s.Key.Namespace, Name: name}, Resource: claim})
		}
	}
	return all
}

// scaledDown goes by the new policy, since the controller sees the whole edit at once.
func scaledDown(old, updated kube.Placed) []Loss {
	before, after := readStatefulSet(old), readStatefulSet(updated)
	if after.policy.WhenScaled != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return nil
	}
	if _, isText := object.Get[any](updated.Object(), "spec", "replicas").(string); isText || after.end < after.first {
		return nil // the API server refuses it
	}
	at := kube.Field("spec.replicas")
	if before.first != after.first {
		at = "spec.ordinals.start"
	}
	left := slices.Concat(before.claims(before.first, after.first), before.claims(after.end, before.end))
	return lists.Map(left, func(claim kube.Placed) Loss {
		return Loss{Cause: ScaledDown, Subject: old.Name, Field: at, Deletes: &claim}
	})
}

// autoscaledDown is for a HorizontalPodAutoscaler with a lower maximum. Only the cluster knows how many pods run.
func autoscaledDown(old, updated kube.Placed, cluster Cluster) []Loss {
	before := kube.As[autoscalingv2.HorizontalPodAutoscaler](old.Resource).Spec
	after := kube.As[autoscalingv2.HorizontalPodAutoscaler](updated.Resource).Spec
	if after.ScaleTargetRef.Kind != kube.StatefulSet.Kind || after.MaxReplicas < 1 || after.MaxReplicas >= before.MaxReplicas {
		return nil
	}
	key := kube.ResourceKey{GroupKind: kube.StatefulSet, Namespace: updated.Key.Namespace, Name: after.ScaleTargetRef.Name}
	target := lists.Find(cluster.After(), func(r kube.Placed) bool { return r.Key == key })
	if target.Resource == nil {
		return nil
	}
	s := readStatefulSet(target)
	if s.policy.WhenScaled != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return nil
	}
	s.end = s.first + int(before.MaxReplicas)
	return lists.Map(s.claims(s.first+int(after.MaxReplicas), s.end), func(claim kube.Placed) Loss {
		return Loss{Cause: ScaledDown, Subject: s.Name, Field: "spec.maxReplicas", Deletes: &claim, IsUncertain: true}
	})
}

// ClaimsDeletedWith returns the claims that the garbage collector deletes along with a StatefulSet.
func ClaimsDeletedWith(r kube.Placed) []kube.Placed {
	s := readStatefulSet(r)
	if s.policy.WhenDeleted != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return nil
	}
	return s.claims(s.first, s.end)
}

// ErasesData reports a PersistentVolume that does not outlive its claim. One from a manifest is retained by default.
func ErasesData(volume *kube.Resource) bool {
	policy := kube.As[corev1.PersistentVolume](volume).Spec.PersistentVolumeReclaimPolicy
	return policy == corev1.PersistentVolumeReclaimDelete || policy == corev1.PersistentVolumeReclaimRecycle
}

// Binding says whether a claim is bound to a volume.
type Binding int

// The bindings.
const (
	NotBound   Binding = iota
	MayBeBound         // neither names the other, and they have one storage class
	Bound
)

// BindingOf compares a PersistentVolumeClaim with a PersistentVolume.
func BindingOf(claim, volume kube.Placed) Binding {
	wants, offers := kube.As[corev1.PersistentVolumeClaim](claim.Resource).Spec, kube.As[corev1.PersistentVolume](volume.Resource).Spec
	reserved := offers.ClaimRef
	switch {
	case wants.VolumeName == volume.Name, reserved != nil && reserved.Namespace == claim.Key.Namespace && reserved.Name == claim.Name:
		return Bound
	case wants.VolumeName == "" && reserved == nil && wants.StorageClassName != nil && *wants.StorageClassName == offers.StorageClassName:
		return MayBeBound
	}
	return NotBound
}

// erasedWhenReleased is for a volume that stops being retained. Without a claim it is Released, and is erased at once.
func erasedWhenReleased(old, updated kube.Placed, cluster Cluster) []Loss {
	if ErasesData(old.Resource) || !ErasesData(updated.Resource) {
		return nil
	}
	for _, r := range cluster.After() {
		var claims []kube.Placed
		switch r.GroupKind {
		case kube.PVC:
			claims = []kube.Placed{r}
		case kube.StatefulSet:
			s := readStatefulSet(r)
			claims = s.claims(s.first, s.end)
		}
		if slices.ContainsFunc(claims, func(claim kube.Placed) bool { return BindingOf(claim, updated) != NotBound }) {
			return nil
		}
	}
	return []Loss{{Cause: VolumeReleased, Field: "spec.persistentVolumeReclaimPolicy", Deletes: &old, IsUncertain: true}}
}

// isNewAndEmpty reports a claim that the change creates, and that starts without data. One that git does not have
// was made by someone who knows what is in it.
func isNewAndEmpty(claim kube.ResourceKey, cluster Cluster) bool {
	isClaim := func(r kube.Placed) bool { return r.Key == claim }
	created := lists.Find(cluster.After(), isClaim)
	if created.Resource == nil || slices.ContainsFunc(cluster.Before(), isClaim) {
		return false
	}
	spec := kube.As[corev1.PersistentVolumeClaim](created.Resource).Spec
	isOfStatefulSet := func(r kube.Placed) bool {
		return r.GroupKind == kube.StatefulSet && r.Key.Namespace == claim.Namespace && strings.Contains(claim.Name, "-"+r.Name+"-")
	}
	isReserved := func(r kube.Placed) bool {
		return r.GroupKind == kube.PersistentVolume && BindingOf(created, r) == Bound
	}
	hasData := spec.VolumeName != "" || spec.DataSource != nil || spec.DataSourceRef != nil
	return !hasData && !slices.ContainsFunc(cluster.Before(), isOfStatefulSet) && !slices.ContainsFunc(cluster.After(), isReserved)
}
