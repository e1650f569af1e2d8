package needs

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/kube"
)

// use is an object that a resource cannot do without.
type use struct {
	kind      kube.GroupKind
	namespace string // "" for the resource's own
	name, key string // the key, or the port, may be ""
	at        *field.Path
}

type uses []use

func (u *uses) add(kind kube.GroupKind, name, key string, at *field.Path) {
	if name != "" {
		*u = append(*u, use{kind: kind, name: name, key: key, at: at})
	}
}

// addRequired skips a reference that is marked optional.
func (u *uses) addRequired(optional *bool, kind kube.GroupKind, name, key string, at *field.Path) {
	if !ptr.Deref(optional, false) {
		u.add(kind, name, key, at)
	}
}

var specField = field.NewPath("spec")

// usesOf takes nil for the pods of a resource that runs none.
func usesOf(r *kube.Resource, pods *kube.Pods) (u uses) {
	switch {
	case pods != nil:
		u.addPods(pods)
	case r.GroupKind == kube.Ingress:
		u.addIngress(kube.As[networkingv1.Ingress](r).Spec)
	case r.Group == "gateway.networking.k8s.io":
		u.addGatewayRoute(r)
	case r.GroupKind == kube.GroupKind{Group: "route.openshift.io", Kind: "Route"}:
		u.add(kube.Service, kube.As[struct {
			Spec struct{ To struct{ Name string } }
		}](r).Spec.To.Name, "", specField.Child("to", "name"))
	case r.Group == eso.Group:
		u.addStores(r)
	}
	return u
}

// addPods leaves out imagePullSecrets, without which a pod may still start. A volume counts even if no container
// mounts it, since an injected sidecar may.
func (u *uses) addPods(pods *kube.Pods) {
	u.add(kube.ServiceAccount, accountOf(pods), "", pods.Field.Child("serviceAccountName"))
	pods.EachContainer(u.addEnvironment)
	for i, volume := range pods.Spec.Volumes {
		at := pods.Field.Child("volumes").Index(i)
		switch {
		case volume.PersistentVolumeClaim != nil:
			u.add(kube.PVC, volume.PersistentVolumeClaim.ClaimName, "", at)
		case volume.Secret != nil:
			u.addFiles(volume.Secret.Optional, kube.Secret, volume.Secret.SecretName, volume.Secret.Items, at)
		case volume.ConfigMap != nil:
			u.addFiles(volume.ConfigMap.Optional, kube.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Items, at)
		case volume.Projected != nil:
			u.addProjected(volume.Projected.Sources, at)
		}
	}
}

func accountOf(pods *kube.Pods) string {
	return cmp.Or(pods.Spec.ServiceAccountName, pods.Spec.DeprecatedServiceAccount)
}

func (u *uses) addEnvironment(container *corev1.Container, at *field.Path) {
	for i, variable := range container.Env {
		from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		if ref := from.SecretKeyRef; ref != nil {
			u.addRequired(ref.Optional, kube.Secret, ref.Name, ref.Key, at.Child("env").Index(i))
		}
		if ref := from.ConfigMapKeyRef; ref != nil {
			u.addRequired(ref.Optional, kube.ConfigMap, ref.Name, ref.Key, at.Child("env").Index(i))
		}
	}
	for i, from := range container.EnvFrom {
		if ref := from.SecretRef; ref != nil {
			u.addRequired(ref.Optional, kube.Secret, ref.Name, "", at.Child("envFrom").Index(i))
		}
		if ref := from.ConfigMapRef; ref != nil {
			u.addRequired(ref.Optional, kube.ConfigMap, ref.Name, "", at.Child("envFrom").Index(i))
		}
	}
}

func (u *uses) addProjected(sources []corev1.VolumeProjection, at *field.Path) {
	for _, source := range sources {
		if ref := source.Secret; ref != nil {
			u.addFiles(ref.Optional, kube.Secret, ref.Name, ref.Items, at)
		}
		if ref := source.ConfigMap; ref != nil {
			u.addFiles(ref.Optional, kube.ConfigMap, ref.Name, ref.Items, at)
		}
	}
}

func (u *uses) addFiles(optional *bool, kind kube.GroupKind, name string, items []corev1.KeyToPath, at *field.Path) {
	u.addRequired(optional, kind, name, "", at)
	for _, item := range items {
		u.addRequired(optional, kind, name, item.Key, at)
	}
}

func portKey(name string, number int32) string {
	if number == 0 {
		return name
	}
	return strconv.Itoa(int(number))
}

func (u *uses) addIngress(spec networkingv1.IngressSpec) {
	add := func(backend networkingv1.IngressBackend, at *field.Path) {
		const awsAction = "use-annotation" // the backend then names an annotation, and no Service
		if service := backend.Service; service != nil && service.Port.Name != awsAction {
			u.add(kube.Service, service.Name, portKey(service.Port.Name, service.Port.Number), at.Child("service"))
		}
	}
	add(ptr.Deref(spec.DefaultBackend, networkingv1.IngressBackend{}), specField.Child("defaultBackend"))
	for i, rule := range spec.Rules {
		for j, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			add(path.Backend, specField.Child("rules").Index(i).Child("http", "paths").Index(j).Child("backend"))
		}
	}
}

func (u *uses) addGatewayRoute(r *kube.Resource) {
	type backend struct {
		Group, Kind, Namespace, Name string
		Port                         int32
		Weight                       *int
	}
	route := kube.As[struct {
		Spec struct {
			Rules []struct{ BackendRefs []backend }
		}
	}](r)
	for i, rule := range route.Spec.Rules {
		for j, to := range rule.BackendRefs {
			if isService := to.Group == "" && cmp.Or(to.Kind, "Service") == "Service"; isService && ptr.Deref(to.Weight, 1) > 0 {
				at := specField.Child("rules").Index(i).Child("backendRefs").Index(j)
				*u = append(*u, use{kube.Service, to.Namespace, to.Name, portKey("", to.Port), at})
			}
		}
	}
}

// addStores takes an ExternalSecret, a ClusterExternalSecret or a PushSecret.
func (u *uses) addStores(r *kube.Resource) {
	written := kube.As[struct {
		Spec struct {
			externalSecretSpec
			ExternalSecretSpec *externalSecretSpec
			SecretStoreRefs    []storeRef
		}
	}](r).Spec
	add := func(store storeRef, at *field.Path) {
		u.add(kube.GroupKind{Group: eso.Group, Kind: cmp.Or(store.Kind, "SecretStore")}, store.Name, "", at)
	}
	for i, store := range written.SecretStoreRefs {
		add(store, specField.Child("secretStoreRefs").Index(i))
	}
	spec, at := written.externalSecretSpec, specField
	if written.ExternalSecretSpec != nil {
		spec, at = *written.ExternalSecretSpec, at.Child("externalSecretSpec")
	}
	add(spec.SecretStoreRef, at.Child("secretStoreRef"))
	for i, entry := range spec.Data {
		add(entry.SourceRef.StoreRef, at.Child("data").Index(i).Child("sourceRef"))
	}
	for i, entry := range spec.DataFrom {
		add(entry.SourceRef.StoreRef, at.Child("dataFrom").Index(i).Child("sourceRef"))
	}
}
