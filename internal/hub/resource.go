package hub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
)

// GroupKind is a kind of Kubernetes object. The core group is "".
type GroupKind struct{ Group, Kind string }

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
	ResourceKey // with the namespace as rendered
	JSON        []byte
	From        diag.Position // the file that it comes from, or zero

	Role          argocd.Role
	SyncOptions   []string
	Wave          int
	RecreatedHook bool      // it is a hook that each sync deletes and creates again
	HelmKeep      bool      // it has helm.sh/resource-policy: keep
	LoadBalancer  bool      // it is a Service of that type
	Emitted       bool      // it is one of Roster's own objects
	ClusterKind   GroupKind // of a CRD: the kind that it defines, if that is cluster-scoped
}

// NewResource reads the metadata of an object. A field of the wrong type reads as absent.
func NewResource(data []byte, from diag.Position) *Resource {
	var header struct {
		APIVersion, Kind string
		Metadata         struct {
			Name, GenerateName, Namespace string
			Annotations                   map[string]string
		}
		Spec struct {
			Type, Group, Scope string
			Names              struct{ Kind string }
		}
	}
	_ = json.Unmarshal(data, &header) // it goes on after a field of another type, and most kinds have another spec
	group, _, hasGroup := strings.Cut(header.APIVersion, "/")
	if !hasGroup {
		group = ""
	}
	metadata, kind := header.Metadata, GroupKind{group, header.Kind}
	r := &Resource{
		ResourceKey:   ResourceKey{kind, metadata.Namespace, cmp.Or(metadata.Name, metadata.GenerateName)},
		JSON:          data,
		From:          from,
		Role:          argocd.RoleOf(metadata.Annotations),
		SyncOptions:   argocd.ParseSyncOptions(metadata.Annotations[argocd.SyncOptionsAnnotation]),
		RecreatedHook: argocd.HookIsRecreated(metadata.Annotations),
		HelmKeep:      metadata.Annotations[argocd.ResourcePolicyAnnotation] == "keep",
		LoadBalancer:  kind == GroupKind{"", "Service"} && header.Spec.Type == "LoadBalancer",
	}
	r.Wave, _ = strconv.Atoi(metadata.Annotations[argocd.SyncWaveAnnotation]) // Argo CD takes anything else for 0
	if kind == CustomResourceDefinition && header.Spec.Scope == "Cluster" {
		r.ClusterKind = GroupKind{header.Spec.Group, header.Spec.Names.Kind}
	}
	return r
}

// ResourceOf encodes an object.
func ResourceOf(obj object.Object, from diag.Position) *Resource {
	data, _ := json.Marshal(obj) // it was decoded from JSON or YAML
	return NewResource(data, from)
}

// Object decodes the resource. The resource may be nil, and the result is the caller's to change.
func (r *Resource) Object() object.Object {
	if r == nil {
		return nil
	}
	var obj object.Object
	_ = kubejson.Unmarshal(r.JSON, &obj) // a renderer wrote it
	return obj
}

// IsArgoCDObject reports an Application, an ApplicationSet or an AppProject.
func (r *Resource) IsArgoCDObject() bool {
	return r.Group == argocd.Group &&
		(r.Kind == argocd.KindApplication || r.Kind == argocd.KindApplicationSet || r.Kind == argocd.KindAppProject)
}

// MayRegisterCluster is a quick test, which ClusterFromObject settles.
func (r *Resource) MayRegisterCluster() bool {
	isSecret := r.Kind == "Secret" || r.Kind == "ExternalSecret" || r.Kind == "SealedSecret"
	return isSecret && bytes.Contains(r.JSON, []byte(fleet.TypeLabel))
}

// Placed is a resource with the identity that it has on a cluster.
type Placed struct {
	Key ResourceKey
	*Resource
	ClusterScoped bool // it is known to be; a custom kind may be so without Roster's knowing
}

// Place does what Argo CD does after rendering. A cluster-scoped object loses its namespace, and any other
// without one gets the destination's. Of two objects with one identity, the last wins. Ignored hooks are
// dropped. The CRDs among resources and others say which custom kinds are cluster-scoped.
func Place(resources []*Resource, namespace string, others ...*Resource) []Placed {
	customScoped := map[GroupKind]bool{}
	for _, list := range [][]*Resource{resources, others} {
		for _, r := range list {
			if r.ClusterKind.Kind != "" {
				customScoped[r.ClusterKind] = true
			}
		}
	}
	placed, indexes := make([]Placed, 0, len(resources)), make(map[ResourceKey]int, len(resources))
	for _, r := range resources {
		if r.Role == argocd.Ignored {
			continue
		}
		key := r.ResourceKey
		key.Namespace = cmp.Or(key.Namespace, namespace)
		isClusterScoped := customScoped[key.GroupKind] || key.isClusterScoped()
		if isClusterScoped {
			key.Namespace = ""
		}
		if i, repeated := indexes[key]; repeated && r.Role == argocd.Ordinary {
			placed[i].Resource = r
			continue
		}
		indexes[key] = len(placed)
		placed = append(placed, Placed{key, r, isClusterScoped})
	}
	return placed
}

// Applied is the object as Argo CD applies it, apart from its tracking annotation.
func (p Placed) Applied() object.Object {
	var namespace any
	if p.Key.Namespace != "" {
		namespace = p.Key.Namespace
	}
	return object.Patch(p.Object(), object.At(namespace, "metadata", "namespace"))
}
