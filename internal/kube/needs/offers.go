package needs

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

var (
	externalSecret = kube.GroupKind{Group: eso.Group, Kind: "ExternalSecret"}
	sealedSecret   = kube.GroupKind{Group: "bitnami.com", Kind: "SealedSecret"}
	certificate    = kube.GroupKind{Group: "cert-manager.io", Kind: "Certificate"}
)

// IsSecretStore reports a SecretStore or a ClusterSecretStore.
func IsSecretStore(kind kube.GroupKind) bool {
	return kind.Group == eso.Group && strings.HasSuffix(kind.Kind, "SecretStore")
}

// offer is an object that a resource is, or makes in its own namespace.
type offer struct {
	kind kube.GroupKind
	name string
	keys []string // or the names and numbers of a Service's ports

	hasAnyKey bool // its keys are not in git
	mayGain   bool // a controller may add more
	lingers   bool // it stays when the resource goes
}

func (o *offer) has(key string) bool { return key == "" || o.hasAnyKey || slices.Contains(o.keys, key) }

func keysOf(all ...map[string]json.RawMessage) []string {
	return lists.FlatMap(all, func(data map[string]json.RawMessage) []string { return slices.Sorted(maps.Keys(data)) })
}

// offerOf returns nil for a resource that nothing can need.
func offerOf(r *kube.Resource) *offer {
	switch r.GroupKind {
	case kube.ConfigMap, kube.Secret:
		return offerOfData(r)
	case kube.Service:
		return offerOfService(r)
	case externalSecret:
		return offerOfExternalSecret(r)
	case sealedSecret:
		return offerOfSealedSecret(r)
	case certificate: // by default, cert-manager leaves the Secret
		name := kube.As[struct{ Spec struct{ SecretName string } }](r).Spec.SecretName
		return &offer{kind: kube.Secret, name: name, hasAnyKey: true, lingers: true}
	case kube.ServiceAccount:
		return &offer{kind: r.GroupKind, name: r.Name, lingers: r.Name == "default"}
	case kube.PVC:
		return &offer{kind: r.GroupKind, name: r.Name}
	}
	if IsSecretStore(r.GroupKind) {
		return &offer{kind: r.GroupKind, name: r.Name}
	}
	return nil
}

func offerOfData(r *kube.Resource) *offer {
	written := kube.As[struct {
		Metadata                     metav1.ObjectMeta
		Data, StringData, BinaryData map[string]json.RawMessage
	}](r)
	o := &offer{kind: r.GroupKind, name: r.Name, keys: keysOf(written.Data, written.StringData, written.BinaryData), hasAnyKey: r.IsStub()}
	isForController := func(annotation string) bool {
		return !strings.HasPrefix(annotation, "argocd.argoproj.io/") && !strings.Contains(annotation, "helm.sh/")
	}
	o.mayGain = len(o.keys) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(written.Metadata.Annotations)), isForController)
	return o
}

func offerOfService(r *kube.Resource) *offer {
	spec := kube.As[corev1.Service](r).Spec
	o := &offer{kind: r.GroupKind, name: r.Name, hasAnyKey: len(spec.Ports) == 0 || spec.Type == corev1.ServiceTypeExternalName}
	for _, port := range spec.Ports {
		o.keys = append(o.keys, port.Name, strconv.Itoa(int(port.Port)))
	}
	return o
}

type secretTemplate struct {
	Data         map[string]json.RawMessage
	TemplateFrom []json.RawMessage
	MergePolicy  string
}

type storeRef struct{ Kind, Name string }

type externalSecretSpec struct {
	SecretStoreRef storeRef
	Target         struct {
		Name, CreationPolicy string
		Template             secretTemplate
	}
	Data, DataFrom []struct {
		SecretKey string
		SourceRef struct{ StoreRef storeRef }
	}
}

func offerOfExternalSecret(r *kube.Resource) *offer {
	spec := kube.As[struct{ Spec externalSecretSpec }](r).Spec
	policy, template := cmp.Or(spec.Target.CreationPolicy, "Owner"), spec.Target.Template
	o := &offer{kind: kube.Secret, name: cmp.Or(spec.Target.Name, r.Name), keys: keysOf(template.Data), lingers: policy != "Owner"}
	replacesAll := policy == "Owner" || policy == "Orphan"
	passesFetched := len(template.Data) == 0 || template.MergePolicy == "Merge"
	o.hasAnyKey = !replacesAll || len(template.TemplateFrom) > 0 || passesFetched && len(spec.DataFrom) > 0 || r.IsStub()
	for _, entry := range spec.Data {
		if passesFetched {
			o.keys = append(o.keys, entry.SecretKey)
		}
	}
	return o
}

func offerOfSealedSecret(r *kube.Resource) *offer {
	written := kube.As[struct {
		Metadata metav1.ObjectMeta
		Spec     struct {
			EncryptedData map[string]json.RawMessage
			Template      secretTemplate
		}
	}](r)
	isSet := func(name string) bool {
		return written.Metadata.Annotations["sealedsecrets.bitnami.com/"+name] == "true"
	}
	return &offer{
		kind: kube.Secret, name: r.Name, keys: keysOf(written.Spec.EncryptedData, written.Spec.Template.Data),
		hasAnyKey: isSet("patch") || r.IsStub(), lingers: isSet("patch") || isSet("skip-set-owner-references"),
	}
}
