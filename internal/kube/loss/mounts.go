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
			losses = append(losses, droppedMount(was, old, updated)...)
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

// droppedMount takes a mount whose path is no longer mounted. It is no loss if the data only gets another path, if a
// sidecar leaves it to another writer, or if the container goes too.
func droppedMount(was mount, old, updated kube.Placed) []Loss {
	before, after := kube.PodsOf(old.Resource), kube.PodsOf(updated.Resource)
	if after == nil {
		return nil
	}
	isSidecar := was.container != before.Spec.Containers[0].Name
	oldMounts := mountsOf(old)
	keepsData := func(m mount) bool {
		hasData := m.store == was.store && (m.subPath == was.subPath || m.subPath == ".") && !m.isInit && !m.isReadOnly
		isOld := slices.ContainsFunc(oldMounts, func(had mount) bool { return had.store == m.store && had.path == m.path })
		return hasData && (!isOld || isSidecar || m.container == was.container)
	}
	successor := successorOf(was.container, before, after)
	if successor < 0 || slices.ContainsFunc(mountsOf(updated), keepsData) {
		return nil
	}
	return []Loss{{
		Cause: MountMoves, Subject: fmt.Sprintf("%s moves from the PVC %s to the container's own files", was.path, was.claim),
		Field: kube.Field(after.Field.Child("containers").Index(successor).String()), IsUncertain: true,
	}}
}

// successorOf returns the index of the container with a name, or else of a new one that may be it renamed, or -1.
func successorOf(name string, before, after *kube.Pods) int {
	indexIn := func(pods *kube.Pods, name string) int {
		return slices.IndexFunc(pods.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
	}
	if same := indexIn(after, name); same >= 0 {
		return same
	}
	return slices.IndexFunc(after.Spec.Containers, func(c corev1.Container) bool { return indexIn(before, c.Name) < 0 })
}
