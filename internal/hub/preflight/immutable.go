package preflight

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// immutableField is a field that the API server does not let an update change.
type immutableField struct {
	path string
	// byDefault is what an absent field means. If it is assigned, the cluster fills the field in, so only two
	// written values can be compared.
	byDefault any
}

type assignedByCluster struct{}

var assigned any = assignedByCluster{}

const rbac, storage = "rbac.authorization.k8s.io", "storage.k8s.io"

// immutableFields is held to a real API server by TestImmutableFields, and docs/checks.md has the same list.
var immutableFields = map[kube.GroupKind][]immutableField{
	{Group: "apps", Kind: "Deployment"}: {{path: "spec.selector"}},
	{Group: "apps", Kind: "DaemonSet"}:  {{path: "spec.selector"}},
	{Group: "apps", Kind: "ReplicaSet"}: {{path: "spec.selector"}},
	{Group: "apps", Kind: "StatefulSet"}: {
		{path: "spec.selector"}, {path: "spec.serviceName"}, {path: "spec.volumeClaimTemplates"}, {"spec.podManagementPolicy", "OrderedReady"},
	},
	{Group: "batch", Kind: "Job"}: {{path: "spec.template"}, {"spec.completionMode", "NonIndexed"}},
	{Kind: "Service"}:             {{"spec.clusterIP", assigned}},
	{Kind: "PersistentVolumeClaim"}: {
		{path: "spec.accessModes"}, {path: "spec.selector"}, {"spec.volumeMode", "Filesystem"},
		{"spec.storageClassName", assigned}, {"spec.volumeName", assigned},
	},
	{Kind: "Secret"}:                          {{"type", "Opaque"}},
	{Group: rbac, Kind: "RoleBinding"}:        {{path: "roleRef.kind"}, {path: "roleRef.name"}},
	{Group: rbac, Kind: "ClusterRoleBinding"}: {{path: "roleRef.name"}},
	{Group: storage, Kind: "StorageClass"}: {
		{path: "provisioner"}, {path: "parameters"}, {"reclaimPolicy", "Delete"}, {"volumeBindingMode", "Immediate"},
	},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: {{path: "value"}, {"preemptionPolicy", "PreemptLowerPriority"}},
	{Group: "networking.k8s.io", Kind: "IngressClass"}:  {{path: "spec.controller"}},
	{Group: "node.k8s.io", Kind: "RuntimeClass"}:        {{path: "handler"}},
	kube.CustomResourceDefinition:                       {{path: "spec.scope"}},
}

var configMap, secret = kube.GroupKind{Kind: "ConfigMap"}, kube.GroupKind{Kind: "Secret"}

// HasImmutableFields is a quick test, which ChangedImmutableField settles.
func HasImmutableFields(kind kube.GroupKind) bool {
	return immutableFields[kind] != nil || kind == configMap
}

// ChangedImmutableField returns the path of a field for which the API server refuses an update, or "".
func ChangedImmutableField(kind kube.GroupKind, before, after object.Object) string {
	fields := immutableFields[kind]
	if (kind == configMap || kind == secret) && before["immutable"] == true {
		fields = append(slices.Clone(fields), immutableField{path: "immutable"},
			immutableField{path: "data"}, immutableField{path: "binaryData"}, immutableField{path: "stringData"})
	}
	if kind.Kind == "Job" && object.Get[any](before, "spec", "ttlSecondsAfterFinished") != nil {
		return "" // it is gone by the next sync
	}
	for _, field := range fields {
		old, updated := field.valueIn(before), field.valueIn(after)
		_, wasAssigned := old.(assignedByCluster)
		_, isAssigned := updated.(assignedByCluster)
		if !wasAssigned && !isAssigned && !object.Equal(old, updated) {
			return field.path
		}
	}
	if kind.Kind == "Service" && becomesHeadless(before, after) {
		return "spec.clusterIP"
	}
	if kind.Kind == "PersistentVolumeClaim" && shrinks(before, after) {
		return "spec.resources.requests.storage"
	}
	return ""
}

func (f immutableField) valueIn(obj object.Object) any {
	path := strings.Split(f.path, ".")
	value := object.Get[any](obj, path...)
	if path[0] == "spec" {
		value = canonical(path[len(path)-1], value)
	}
	if object.IsEmpty(value) {
		return f.byDefault
	}
	return value
}

// canonical drops what makes no difference to the API server: empty values, the defaults of a claim template, and
// the spelling of a quantity.
func canonical(key string, value any) any {
	switch value := value.(type) {
	case object.Object:
		fields := object.Object{}
		for name, child := range value {
			isImplied := key == "volumeClaimTemplates" && (name == "apiVersion" || name == "kind" || name == "status")
			if key == "requests" || key == "limits" {
				child = canonicalQuantity(child)
			}
			child = canonical(name, child)
			isDefault := name == "volumeMode" && object.Equal(child, "Filesystem")
			if !object.IsEmpty(child) && !isImplied && !isDefault {
				fields[name] = child
			}
		}
		return fields
	case []any:
		return lists.Map(value, func(item any) any { return canonical(key, item) })
	}
	return value
}

func canonicalQuantity(value any) any {
	quantity, err := resource.ParseQuantity(fmt.Sprint(value))
	if err != nil {
		return value
	}
	return quantity.AsApproximateFloat64()
}

func becomesHeadless(before, after object.Object) bool {
	old, updated := object.Texts(before, "spec"), object.Texts(after, "spec")
	return updated["clusterIP"] == "None" && old["clusterIP"] == "" && old["type"] != "ExternalName"
}

func shrinks(before, after object.Object) bool {
	size := func(claim object.Object) float64 {
		bytes, _ := canonicalQuantity(object.Get[any](claim, "spec", "resources", "requests", "storage")).(float64)
		return bytes
	}
	return size(after) > 0 && size(after) < size(before)
}

// Immutable is the problem of an Application whose sync would change such a field.
func Immutable(a *hub.Application, r kube.Placed, path string) Problem {
	var p problems
	p.add(a, finding.ImmutableField, [2]string{a.Name, r.Key.Describe()}, locateResource(a, r),
		"the API server refuses to change %s of %s in Application %s", path, r.Key.Describe(), a.Name).
		Hint("keep the old value, or give the resource a new name; with client-side apply, Force=true on it would delete it and create it again")
	return p.list()[0]
}
