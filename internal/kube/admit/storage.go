package admit

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// dataKeys holds the keys of a ConfigMap or a Secret to their rule. It takes the size of each value.
func (c *checker) dataKeys(sizes map[string]int, at *field.Path) {
	total := 0
	for key, size := range sizes {
		c.required(key, at.Key(key), validation.IsConfigMapKey)
		total += size
	}
	c.assert(total <= corev1.MaxSecretSize, at, "may hold at most %d bytes", corev1.MaxSecretSize)
}

func sizesOf[T string | []byte](data map[string]T) map[string]int {
	return lists.MapValues(data, func(value T) int { return len(value) })
}

func (c *checker) configMap(o *corev1.ConfigMap) {
	c.dataKeys(sizesOf(o.Data), field.NewPath("data"))
	c.dataKeys(sizesOf(o.BinaryData), field.NewPath("binaryData"))
}

var secretKeys = map[corev1.SecretType][]string{
	corev1.SecretTypeTLS:              {"tls.crt", "tls.key"},
	corev1.SecretTypeDockerConfigJson: {".dockerconfigjson"},
	corev1.SecretTypeDockercfg:        {".dockercfg"},
	corev1.SecretTypeSSHAuth:          {"ssh-privatekey"},
}

func (c *checker) secret(o *corev1.Secret) {
	sizes := sizesOf(o.Data)
	c.dataKeys(sizes, field.NewPath("data"))
	c.dataKeys(sizesOf(o.StringData), field.NewPath("stringData"))
	maps.Copy(sizes, sizesOf(o.StringData))
	if c.Old != nil { // an apply does not remove what it wrote as stringData
		maps.Copy(sizes, sizesOf(kube.As[corev1.Secret](c.Old).StringData))
	}
	// A manifest may add a label to a Secret that something else fills.
	if len(sizes) == 0 {
		return
	}
	for _, key := range secretKeys[o.Type] {
		_, hasKey := sizes[key]
		c.assert(hasKey, field.NewPath("type"), "is %s, which needs the key %s", o.Type, key)
	}
}

func (c *checker) accessModes(modes []corev1.PersistentVolumeAccessMode, at *field.Path) {
	c.require(len(modes) > 0, at)
	for i, mode := range modes {
		oneOfIfSet(c, &mode, at.Index(i), "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
	}
}

func (c *checker) size(amounts corev1.ResourceList, at *field.Path) {
	c.assert(amounts.Storage().Sign() > 0, at.Child("storage"), "is required, and must be above 0")
}

// isResize reports a claim with nothing but a size. That is how people grow one that a controller has made.
func isResize(claim *kube.Resource) bool {
	spec := object.Get[object.Object](claim.Object(), "spec")
	return len(spec) == 1 && spec["resources"] != nil
}

func (c *checker) claim(spec *corev1.PersistentVolumeClaimSpec, at *field.Path) {
	c.accessModes(spec.AccessModes, at.Child("accessModes"))
	c.size(spec.Resources.Requests, at.Child("resources", "requests"))
	c.selector(spec.Selector, at.Child("selector"))
	oneOfIfSet(c, spec.VolumeMode, at.Child("volumeMode"), "Filesystem", "Block")
	if spec.StorageClassName != nil {
		c.optional(*spec.StorageClassName, at.Child("storageClassName"), validation.IsDNS1123Subdomain)
	}
}

func (c *checker) persistentVolume(spec *corev1.PersistentVolumeSpec) {
	c.accessModes(spec.AccessModes, specField.Child("accessModes"))
	c.size(spec.Capacity, specField.Child("capacity"))
	c.optional(spec.StorageClassName, specField.Child("storageClassName"), validation.IsDNS1123Subdomain)
	oneOf(c, spec.PersistentVolumeReclaimPolicy, specField.Child("persistentVolumeReclaimPolicy"), "Retain", "Delete", "Recycle")
	oneOfIfSet(c, spec.VolumeMode, specField.Child("volumeMode"), "Filesystem", "Block")
	c.assert(chosen(spec.PersistentVolumeSource) == 1, specField, "needs exactly one type of volume")
	switch {
	case spec.NFS != nil:
		c.require(spec.NFS.Server != "", specField.Child("nfs", "server"))
		c.assert(strings.HasPrefix(spec.NFS.Path, "/"), specField.Child("nfs", "path"), "must start with /")
	case spec.HostPath != nil:
		c.required(spec.HostPath.Path, specField.Child("hostPath", "path"), hasNoBackstep)
	case spec.CSI != nil:
		c.require(spec.CSI.Driver != "", specField.Child("csi", "driver"))
		c.require(spec.CSI.VolumeHandle != "", specField.Child("csi", "volumeHandle"))
	case spec.Local != nil:
		c.assert(spec.NodeAffinity != nil, specField.Child("nodeAffinity"), "is required for a local volume")
	}
	if spec.NodeAffinity != nil {
		c.nodeSelector(spec.NodeAffinity.Required, specField.Child("nodeAffinity", "required"))
	}
}

func (c *checker) storageClass(o *storagev1.StorageClass) {
	c.required(strings.ToLower(o.Provisioner), field.NewPath("provisioner"), content.IsLabelKey)
	if o.ReclaimPolicy != nil {
		oneOf(c, *o.ReclaimPolicy, field.NewPath("reclaimPolicy"), "Delete", "Retain")
	}
	oneOfIfSet(c, o.VolumeBindingMode, field.NewPath("volumeBindingMode"), "Immediate", "WaitForFirstConsumer")
}
