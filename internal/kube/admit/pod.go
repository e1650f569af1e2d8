package admit

import (
	"path"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// podSpec takes the names of a StatefulSet's claim templates, which replace volumes of the same name.
func (c *checker) podSpec(spec *corev1.PodSpec, at *field.Path, claims []string) {
	volumes := lists.SetOf(claims)
	for i := range spec.Volumes {
		if volume := &spec.Volumes[i]; !slices.Contains(claims, volume.Name) {
			c.volume(volume, at.Child("volumes").Index(i))
			c.assert(!volumes[volume.Name] || c.mergesItems(), at.Child("volumes").Index(i), "has the name of an earlier item")
			volumes[volume.Name] = true
		}
	}
	c.require(len(spec.Containers) > 0, at.Child("containers"))
	names, pods := map[string]bool{}, kube.Pods{PodTemplateSpec: corev1.PodTemplateSpec{Spec: *spec}, Field: at}
	pods.EachContainer(func(container *corev1.Container, at *field.Path) {
		c.container(container, at)
		c.mounts(container.VolumeMounts, at.Child("volumeMounts"), volumes)
		c.assert(!names[container.Name] || c.mergesItems(), at, "has the name of an earlier container")
		names[container.Name] = true
	})
	oneOf(c, spec.RestartPolicy, at.Child("restartPolicy"), "Always", "OnFailure", "Never")
	oneOf(c, spec.DNSPolicy, at.Child("dnsPolicy"), "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	c.optional(spec.ServiceAccountName, at.Child("serviceAccountName"), validation.IsDNS1123Subdomain)
	c.optional(spec.PriorityClassName, at.Child("priorityClassName"), validation.IsDNS1123Subdomain)
	c.optional(spec.Hostname, at.Child("hostname"), validation.IsDNS1123Label)
	c.optional(spec.Subdomain, at.Child("subdomain"), validation.IsDNS1123Label)
	if security := spec.SecurityContext; security != nil {
		at := at.Child("securityContext")
		atLeast(c, 0, security.RunAsUser, at.Child("runAsUser"))
		atLeast(c, 0, security.RunAsGroup, at.Child("runAsGroup"))
		atLeast(c, 0, security.FSGroup, at.Child("fsGroup"))
		oneOfIfSet(c, security.FSGroupChangePolicy, at.Child("fsGroupChangePolicy"), "OnRootMismatch", "Always")
		c.seccomp(security.SeccompProfile, at)
	}
	c.scheduling(spec, at)
}

func (c *checker) seccomp(profile *corev1.SeccompProfile, context *field.Path) {
	if profile != nil {
		oneOfIfSet(c, &profile.Type, context.Child("seccompProfile", "type"), "RuntimeDefault", "Unconfined", "Localhost")
	}
}

// chosen counts the fields of a union that are set. They are all pointers.
func chosen(union any) (count int) {
	for _, member := range reflect.ValueOf(union).Fields() {
		if !member.IsNil() {
			count++
		}
	}
	return count
}

func (c *checker) volume(volume *corev1.Volume, at *field.Path) {
	c.required(volume.Name, at.Child("name"), validation.IsDNS1123Label)
	c.assert(chosen(volume.VolumeSource) <= 1, at, "has more than one type of volume")
	switch {
	case volume.PersistentVolumeClaim != nil:
		c.require(volume.PersistentVolumeClaim.ClaimName != "", at.Child("persistentVolumeClaim", "claimName"))
	case volume.ConfigMap != nil:
		c.require(volume.ConfigMap.Name != "", at.Child("configMap", "name"))
		c.files(volume.ConfigMap.Items, volume.ConfigMap.DefaultMode, at.Child("configMap"))
	case volume.Secret != nil:
		c.require(volume.Secret.SecretName != "", at.Child("secret", "secretName"))
		c.files(volume.Secret.Items, volume.Secret.DefaultMode, at.Child("secret"))
	case volume.HostPath != nil:
		c.required(volume.HostPath.Path, at.Child("hostPath", "path"), hasNoBackstep)
	case volume.EmptyDir != nil && volume.EmptyDir.SizeLimit != nil:
		c.assert(volume.EmptyDir.SizeLimit.Sign() >= 0, at.Child("emptyDir", "sizeLimit"), "must be 0 or more")
	}
}

func (c *checker) files(items []corev1.KeyToPath, mode *int32, at *field.Path) {
	c.assert(mode == nil || *mode >= 0 && *mode <= 0o777, at.Child("defaultMode"), "must be from 0 to 0777, which is 511 in decimal")
	for i, item := range items {
		c.require(item.Key != "", at.Child("items").Index(i).Child("key"))
		c.required(item.Path, at.Child("items").Index(i).Child("path"), isBelowVolume)
	}
}

func hasNoBackstep(name string) []string {
	if slices.Contains(strings.Split(name, "/"), "..") {
		return []string{"it must not contain .."}
	}
	return nil
}

func isBelowVolume(name string) []string {
	if path.IsAbs(name) {
		return []string{"it must be a relative path"}
	}
	return hasNoBackstep(name)
}

func (c *checker) mounts(mounts []corev1.VolumeMount, at *field.Path, volumes map[string]bool) {
	merged(c, mounts, at, "mountPath", func(mount corev1.VolumeMount) string { return mount.MountPath })
	for i, mount := range mounts {
		at := at.Index(i)
		// A webhook may give a Pod more volumes. A template is validated before that.
		hasVolume := volumes[mount.Name] || c.New.GroupKind == kube.Pod && mount.Name != ""
		c.assert(hasVolume, at.Child("name"), "names the volume %q, which the pod does not have", mount.Name)
		c.require(mount.MountPath != "", at.Child("mountPath"))
		c.optional(mount.SubPath, at.Child("subPath"), isBelowVolume)
	}
}
