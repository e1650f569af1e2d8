package loss

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// store is where the files below a mount are kept. The zero value is any other type of volume.
type store struct {
	claim      string
	isTemplate bool // claim names one of a StatefulSet's templates
	isScratch  bool // it goes with the pod
}

type mount struct {
	store
	container, path, subPath string
	isReadOnly, isInit       bool
	at, volumeAt             *field.Path
}

func mountsOf(r kube.Placed) (mounts []mount) {
	pods := kube.PodsOf(r.Resource)
	if pods == nil {
		return nil
	}
	volumes := map[string]mount{}
	for i, volume := range pods.Spec.Volumes {
		m := mount{volumeAt: pods.Field.Child("volumes").Index(i)}
		m.isScratch = volume.EmptyDir != nil || volume.Ephemeral != nil || volume.VolumeSource == corev1.VolumeSource{}
		if claim := volume.PersistentVolumeClaim; claim != nil {
			m.claim, m.isReadOnly = claim.ClaimName, claim.ReadOnly
		}
		volumes[volume.Name] = m
	}
	if r.GroupKind == kube.StatefulSet {
		for _, template := range readStatefulSet(r).templates {
			volumes[template.Name] = mount{store: store{claim: template.Name, isTemplate: true}}
		}
	}
	pods.EachContainer(func(container *corev1.Container, at *field.Path) {
		for i, written := range container.VolumeMounts {
			m := volumes[written.Name]
			m.container = container.Name
			m.path, m.subPath = path.Clean(written.MountPath), path.Clean(cmp.Or(written.SubPath, written.SubPathExpr))
			m.isReadOnly, m.at = m.isReadOnly || written.ReadOnly, at.Child("volumeMounts").Index(i)
			m.isInit = strings.Contains(at.String(), "initContainers")
			mounts = append(mounts, m)
		}
	})
	return mounts
}

// movedMounts finds a path at which a workload wrote to a claim, and now starts empty. The old data is still there,
// and someone may have copied it, so the loss is uncertain.
func movedMounts(old, updated kube.Placed, cluster Cluster) (losses []Loss) {
	if old.IsHook() || old.GroupKind == kube.Job || old.GroupKind == kube.CustomResourceDefinition {
		return nil
	}
	if !bytes.Contains(old.JSON, []byte(`"claimName"`)) && !bytes.Contains(old.JSON, []byte(`"volumeClaimTemplates"`)) {
		return nil
	}
	mounts := mountsOf(updated)
	for _, was := range mountsOf(old) {
		atPath := lists.Filter(mounts, func(m mount) bool { return m.path == was.path && !m.isInit })
		isKept := slices.ContainsFunc(atPath, func(m mount) bool { return m.store == was.store && m.subPath == was.subPath })
		if was.claim == "" || was.isReadOnly || was.isInit || isKept {
			continue
		}
		if len(atPath) == 0 {
			losses = append(losses, droppedMount(was, updated, mounts)...)
			continue
		}
		now := atPath[0]
		claim := kube.ResourceKey{GroupKind: kube.PVC, Namespace: updated.Key.Namespace, Name: now.claim}
		add := func(at *field.Path, format string, args ...any) {
			subject := fmt.Sprintf("%s moves from the PVC %s to ", was.path, was.claim) + fmt.Sprintf(format, args...)
			losses = append(losses, Loss{Cause: MountMoves, Subject: subject, Field: kube.Field(cmp.Or(at, now.at).String()), IsUncertain: true})
		}
		switch {
		case now.store == was.store:
			add(now.at, "another subPath of it")
		case now.isScratch:
			add(now.volumeAt, "a volume that goes with the pod")
		case now.claim != "" && (now.isTemplate || isNewAndEmpty(claim, cluster)):
			add(now.volumeAt, "the new PVC %s", now.claim)
		}
	}
	return losses
}

// droppedMount takes a mount whose path is no longer mounted. It is no loss if the PVC only gets another path, or if the
// container that wrote to it goes too.
func droppedMount(was mount, updated kube.Placed, mounts []mount) (losses []Loss) {
	pods := kube.PodsOf(updated.Resource)
	if pods == nil || slices.ContainsFunc(mounts, func(m mount) bool { return m.store == was.store && !m.isInit }) {
		return nil
	}
	pods.EachContainer(func(container *corev1.Container, at *field.Path) {
		if container.Name == was.container {
			subject := fmt.Sprintf("%s moves from the PVC %s to the container's own files", was.path, was.claim)
			losses = append(losses, Loss{Cause: MountMoves, Subject: subject, Field: kube.Field(at.String()), IsUncertain: true})
		}
	})
	return losses
}
