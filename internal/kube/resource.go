// Package kube is Roster's model of the objects on one Kubernetes cluster. The packages below it say what a cluster
// does with a change to them, without a network or a cluster. docs/checks.md describes each check.
package kube

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/object"
)

// GroupKind is a kind of Kubernetes object. The core group is "".
type GroupKind struct{ Group, Kind string }

// GroupKindOf takes the group from an apiVersion.
func GroupKindOf(apiVersion, kind string) GroupKind {
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	return GroupKind{group, kind}
}

// The kinds that decide what happens to other objects.
var (
	Namespace                = GroupKind{"", "Namespace"}
	CustomResourceDefinition = GroupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
)

// ResourceKey identifies an object on a cluster. As in Argo CD, the API version is not part of it.
type ResourceKey struct {
	GroupKind
	Namespace, Name string
}

// Describe returns the kind and the name, with the namespace if there is one.
func (k ResourceKey) Describe() string {
	return k.Kind + " " + strings.TrimPrefix(k.Namespace+"/"+k.Name, "/")
}

// Resource is one rendered object. It stays JSON until something needs more than its metadata.
type Resource struct {
	ResourceKey        // with the namespace as rendered
	Version     string // of its API, without the group
	JSON        []byte
	Digest      [sha256.Size]byte // of JSON
	From        diag.Position     // the file that it comes from, or zero

	Source int // the index of that source, in an Application with several

	Labels, Annotations map[string]string

	argocd.Hook
	SyncOptions          []string
	Wave                 int
	HasGeneratedName     bool // Name is only its generateName
	HasOwners            bool
	HelmKeep             bool      // it has helm.sh/resource-policy: keep
	LoadBalancer         bool      // it is a Service of that type, or an Ingress with an AWS load balancer of its own
	Emitted              bool      // it is one of Roster's own objects
	Defines              GroupKind // of a CRD
	DefinesClusterScoped bool
	Serves               []string // the versions that a CRD serves

	build func() object.Object // in place of JSON
}

// ContentID is equal for two resources with the same JSON, wherever they come from. Many clusters get the same object,
// so what is worked out from its content is remembered under this.
type ContentID struct {
	digest [sha256.Size]byte
	only   *Resource // for one without JSON
}

// ContentID is zero for nil.
func (r *Resource) ContentID() ContentID {
	if r == nil || r.JSON == nil {
		return ContentID{only: r}
	}
	return ContentID{digest: r.Digest}
}

// NewResource reads the metadata of an object. A field of the wrong type reads as absent.
func NewResource(data []byte, from diag.Position) *Resource {
	var header struct {
		APIVersion, Kind string
		Metadata         struct {
			Name, GenerateName, Namespace string
			Labels, Annotations           map[string]string
			OwnerReferences               []struct{}
		}
		Spec struct {
			Type, Group, Scope, IngressClassName string
			Names                                struct{ Kind string }
			Versions                             []struct {
				Name   string
				Served bool
			}
		}
	}
	_ = json.Unmarshal(data, &header) // it goes on after a field of another type, and most kinds have another spec
	metadata, kind := header.Metadata, GroupKindOf(header.APIVersion, header.Kind)
	r := &Resource{
		ResourceKey:      ResourceKey{kind, metadata.Namespace, cmp.Or(metadata.Name, metadata.GenerateName)},
		Version:          strings.TrimPrefix(header.APIVersion, kind.Group+"/"),
		JSON:             data,
		From:             from,
		Digest:           sha256.Sum256(data),
		Labels:           metadata.Labels,
		Annotations:      metadata.Annotations,
		Hook:             argocd.HookOf(metadata.Annotations),
		SyncOptions:      argocd.SplitList(metadata.Annotations[argocd.SyncOptionsAnnotation]),
		HasOwners:        len(metadata.OwnerReferences) > 0,
		HasGeneratedName: metadata.Name == "",
		HelmKeep:         slices.Contains(argocd.SplitList(metadata.Annotations[argocd.ResourcePolicyAnnotation]), "keep"),
		LoadBalancer:     kind == GroupKind{"", "Service"} && header.Spec.Type == "LoadBalancer",
	}
	if kind == Ingress {
		class := cmp.Or(header.Spec.IngressClassName, metadata.Annotations["kubernetes.io/ingress.class"])
		r.LoadBalancer = class == "alb" && metadata.Annotations["alb.ingress.kubernetes.io/group.name"] == ""
	}
	wave, err := strconv.Atoi(metadata.Annotations[argocd.SyncWaveAnnotation])
	if err != nil {
		wave, _ = strconv.Atoi(metadata.Annotations[argocd.HelmHookWeightAnnotation]) // anything else is 0
	}
	r.Wave = wave
	if kind == CustomResourceDefinition {
		r.Defines, r.DefinesClusterScoped = GroupKind{header.Spec.Group, header.Spec.Names.Kind}, header.Spec.Scope == "Cluster"
		for _, each := range header.Spec.Versions {
			if each.Served {
				r.Serves = append(r.Serves, each.Name)
			}
		}
	}
	return r
}

// ResourceOf encodes an object.
func ResourceOf(obj object.Object, from diag.Position) *Resource {
	return NewResource(object.Encode(obj), from)
}

// EmittedResource is one of Roster's own objects. It has no JSON, since a large fleet has many.
func EmittedResource(m generator.Manifest, syncOptions []string) *Resource {
	groups := map[string]string{"ExternalSecret": eso.Group, argocd.KindApplicationSet: argocd.Group}
	key := ResourceKey{GroupKind{groups[m.Kind], m.Kind}, m.Namespace, m.Name}
	return &Resource{ResourceKey: key, SyncOptions: syncOptions, Emitted: true, build: m.Object}
}

// Object decodes the resource. The resource may be nil, and the caller must not change the result.
func (r *Resource) Object() object.Object {
	if r == nil {
		return nil
	}
	if r.build != nil {
		return r.build()
	}
	return object.Decode(r.JSON)
}

// WithoutNamespace is Object for comparing. The namespace is part of a resource's identity, so writing it out changes nothing.
func (r *Resource) WithoutNamespace() object.Object {
	if r == nil {
		return nil
	}
	return object.Patch(r.Object(), object.At(nil, "metadata", "namespace"))
}

// IsStub reports a resource of which only the identity is known, as of one that an earlier change left on the hub.
func (r *Resource) IsStub() bool { return r.Version == "" && r.build == nil }

// IsArgoCDObject reports an Application, an ApplicationSet or an AppProject.
func (r *Resource) IsArgoCDObject() bool {
	return r.Group == argocd.Group &&
		(r.Kind == argocd.KindApplication || r.Kind == argocd.KindApplicationSet || r.Kind == argocd.KindAppProject)
}

// MayRegisterCluster is a quick test, and ClusterFromObject gives the exact answer.
func (r *Resource) MayRegisterCluster() bool {
	isSecret := r.Kind == "Secret" || r.Kind == "ExternalSecret" || r.Kind == "SealedSecret"
	return isSecret && bytes.Contains(r.JSON, []byte(fleet.TypeLabel))
}

// Placed is a resource with the identity that it has on a cluster.
type Placed struct {
	Key ResourceKey
	*Resource
	ClusterScoped bool // it is known to be; a custom kind may be so without Roster's knowing
	IsLeftover    bool // an earlier change left it on the cluster
}

// Place does what Argo CD does after rendering. A cluster-scoped object loses its namespace, and any other
// without one gets the destination's. Of two objects with one identity, the last wins, even if it is a hook.
// Ignored hooks are then dropped. The CRDs among resources and others say which custom kinds are cluster-scoped.
func Place(resources []*Resource, namespace string, others ...*Resource) []Placed {
	customScoped := map[GroupKind]bool{}
	for _, r := range slices.Concat(resources, others) {
		if r.DefinesClusterScoped {
			customScoped[r.Defines] = true
		}
	}
	placed, indexes := make([]Placed, 0, len(resources)), make(map[ResourceKey]int, len(resources))
	for _, r := range resources {
		key := r.ResourceKey
		key.Namespace = cmp.Or(key.Namespace, namespace)
		isClusterScoped := customScoped[key.GroupKind] || key.IsClusterScoped()
		if isClusterScoped {
			key.Namespace = ""
		}
		if i, repeated := indexes[key]; repeated && !r.HasGeneratedName {
			placed[i].Resource = r
			continue
		}
		indexes[key] = len(placed)
		placed = append(placed, Placed{Key: key, Resource: r, ClusterScoped: isClusterScoped})
	}
	return slices.DeleteFunc(placed, func(p Placed) bool { return p.Role == argocd.Ignored })
}

// Applied is the object as Argo CD applies it, apart from its tracking annotation.
func (p Placed) Applied() object.Object {
	var namespace any
	if p.Key.Namespace != "" {
		namespace = p.Key.Namespace
	}
	return object.Patch(p.Object(), object.At(namespace, "metadata", "namespace"))
}

// Equal reports whether two resources have the same content.
func (r *Resource) Equal(other *Resource) bool {
	if r.build != nil || other.build != nil {
		return object.Equal(r.Object(), other.Object())
	}
	return r.Digest == other.Digest
}
