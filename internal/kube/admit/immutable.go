package admit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// immutableField is a field that the API server does not let an update change.
type immutableField struct {
	path string
	// byDefault is what an absent field means. If it is assigned, the cluster fills the field in.
	byDefault any
}

type assignedByCluster struct{}

var assigned any = assignedByCluster{}

const storage = "storage.k8s.io"

// immutableFields is held to a real API server by TestImmutableFields.
// It lacks a binding's roleRef, since Argo CD creates such a binding again by itself.
var immutableFields = map[kube.GroupKind][]immutableField{
	{Group: "apps", Kind: "Deployment"}: {{path: "spec.selector"}},
	{Group: "apps", Kind: "DaemonSet"}:  {{path: "spec.selector"}},
	{Group: "apps", Kind: "ReplicaSet"}: {{path: "spec.selector"}},
	kube.StatefulSet: {
		{path: "spec.selector"}, {path: "spec.serviceName"}, {path: "spec.volumeClaimTemplates"}, {"spec.podManagementPolicy", "OrderedReady"},
	},
	kube.Job:     {{path: "spec.template"}, {"spec.completionMode", "NonIndexed"}},
	kube.Service: {{"spec.clusterIP", assigned}},
	kube.PersistentVolume: {
		{"spec.volumeMode", "Filesystem"}, {path: "spec.nfs"}, {path: "spec.hostPath"}, {path: "spec.local"},
		{path: "spec.csi.driver"}, {path: "spec.csi.volumeHandle"}, {path: "spec.csi.volumeAttributes"}, {path: "spec.csi.fsType"},
		{path: "spec.csi.readOnly"}, {path: "spec.csi.nodeStageSecretRef"}, {path: "spec.csi.nodePublishSecretRef"},
	},
	kube.PVC: {
		{path: "spec.accessModes"}, {path: "spec.selector"}, {path: "spec.dataSource"}, {path: "spec.dataSourceRef"},
		{"spec.volumeMode", "Filesystem"},
		{"spec.storageClassName", assigned}, {"spec.volumeName", assigned},
	},
	kube.Secret: {{"type", "Opaque"}},
	{Group: storage, Kind: "StorageClass"}: {
		{path: "provisioner"}, {path: "parameters"}, {"reclaimPolicy", "Delete"}, {"volumeBindingMode", "Immediate"},
	},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: {{path: "value"}, {"preemptionPolicy", "PreemptLowerPriority"}},
	{Group: "networking.k8s.io", Kind: "IngressClass"}:  {{path: "spec.controller"}},
	{Group: "node.k8s.io", Kind: "RuntimeClass"}:        {{path: "handler"}},
	kube.CustomResourceDefinition:                       {{path: "spec.scope"}},
}

// mutableFields has the fields of spec that an update may surely change, for the kinds that hold data or an
// address. Whether it may
// change any other depends on the release, on a default, or on the storage class.
var mutableFields = map[kube.GroupKind][]string{
	kube.PVC:              {"volumeAttributesClassName"},
	kube.PersistentVolume: {"accessModes", "capacity", "claimRef", "mountOptions", "persistentVolumeReclaimPolicy", "storageClassName"},
	kube.Service: {
		"allocateLoadBalancerNodePorts", "externalIPs", "externalName", "externalTrafficPolicy", "internalTrafficPolicy", "ipFamilyPolicy",
		"loadBalancerIP", "loadBalancerSourceRanges", "ports", "publishNotReadyAddresses", "selector", "sessionAffinity",
		"sessionAffinityConfig", "trafficDistribution", "type",
	},
	kube.StatefulSet: {"minReadySeconds", "ordinals", "persistentVolumeClaimRetentionPolicy", "replicas", "template", "updateStrategy"},
}

// checkUpdate returns what the API server refuses only because of the old object.
func checkUpdate(request Request) []kube.Problem {
	kind := request.New.GroupKind
	if request.Old == nil || request.Old == request.New || immutableFields[kind] == nil && kind != kube.ConfigMap {
		return nil
	}
	before, after := asStored(request.Old), asStored(request.New)
	refuse := func(rule *finding.Rule, at kube.Field, detail, hint string) []kube.Problem {
		return []kube.Problem{{Rule: rule, Field: at, Detail: detail, Hint: hint}}
	}
	if at, isUncertain := changedImmutableField(kind, before, after); at != "" {
		if isUncertain {
			detail := "the cluster may not let " + string(at) + " change"
			return []kube.Problem{{Rule: finding.ImmutableField, Field: at, Detail: detail, IsUncertain: true}}
		}
		return refuse(finding.ImmutableField, at, string(at)+" cannot be changed", immutableHint)
	}
	if version := droppedStorageVersion(request); version != "" {
		return refuse(finding.InvalidResource, "spec.versions", "spec.versions drops "+version+", in which objects are stored",
			"keep the version, migrate the stored objects, and remove it from status.storedVersions first")
	}
	if request.Method == ServerSideApply && kind.Kind == "Deployment" && keepsRollingUpdate(before, request.New.Object()) {
		return refuse(finding.InvalidResource, "spec.strategy.type",
			"spec.strategy.type cannot become Recreate, since server-side apply keeps the default spec.strategy.rollingUpdate",
			"first sync a change that writes out both maxSurge and maxUnavailable, or sync this one with client-side apply")
	}
	return nil
}

// asStored drops the fields that a built-in type lacks, as the API server does. A CRD is too large to be worth that.
func asStored(r *kube.Resource) object.Object {
	typed := newBuiltIn(r)
	if typed == nil || r.GroupKind == kube.CustomResourceDefinition {
		return r.Object()
	}
	if _, problem := decode(r.JSON, typed); problem != nil {
		return r.Object()
	}
	if secret, isSecret := typed.(*corev1.Secret); isSecret {
		secret.Data, secret.StringData = kube.SecretValues(r), nil
	}
	return object.From(typed)
}

const immutableHint = "keep the old value, or give the resource a new name; " +
	"with client-side apply, Force=true on it would delete it and create it again"

// changedImmutableField returns a field for which the API server refuses an update, or "". That is uncertain where the
// cluster has filled in the old value, which may equal the new one.
func changedImmutableField(kind kube.GroupKind, before, after object.Object) (_ kube.Field, isUncertain bool) {
	fields := immutableFields[kind]
	if (kind == kube.ConfigMap || kind == kube.Secret) && before["immutable"] == true {
		fields = append(slices.Clone(fields), immutableField{path: "immutable"},
			immutableField{path: "data"}, immutableField{path: "binaryData"})
	}
	if kind == kube.Job && object.Get[any](before, "spec", "ttlSecondsAfterFinished") != nil {
		return "", false // it is gone by the next sync
	}
	var doubtful kube.Field
	for _, field := range fields {
		old, updated := field.valueIn(before), field.valueIn(after)
		switch {
		case object.Equal(old, updated), updated == assigned && kind == kube.Service: // which keeps its address
		case old == assigned:
			doubtful = kube.Field(field.path)
		default:
			return kube.Field(field.path), false
		}
	}
	switch {
	case kind == kube.Service && becomesHeadless(before, after):
		return "spec.clusterIP", false
	case kind == kube.Service && changesClass(before, after):
		return "spec.loadBalancerClass", false
	case kind == kube.PVC && shrinks(before, after):
		return "spec.resources.requests.storage", false
	}
	return cmp.Or(doubtful, otherChangedField(kind, before, after)), true
}

func otherChangedField(kind kube.GroupKind, before, after object.Object) kube.Field {
	for _, key := range lists.KeysOfBoth(object.Get[object.Object](before, "spec"), object.Get[object.Object](after, "spec")) {
		field := immutableField{path: "spec." + key}
		isListed := slices.ContainsFunc(immutableFields[kind], func(f immutableField) bool { return f.path == field.path })
		isDecided := isListed || slices.Contains(mutableFields[kind], key)
		if mutableFields[kind] != nil && !isDecided && !object.Equal(field.valueIn(before), field.valueIn(after)) {
			return kube.Field(field.path)
		}
	}
	return ""
}

func droppedStorageVersion(request Request) string {
	if request.New.GroupKind != kube.CustomResourceDefinition {
		return ""
	}
	type version struct {
		Name    string
		Storage bool
	}
	versionsOf := func(r *kube.Resource) []version {
		return kube.As[struct{ Spec struct{ Versions []version } }](r).Spec.Versions
	}
	stored := lists.Find(versionsOf(request.Old), func(v version) bool { return v.Storage }).Name
	if slices.ContainsFunc(versionsOf(request.New), func(v version) bool { return v.Name == stored }) {
		return ""
	}
	return stored
}

// keepsRollingUpdate reports a change to Recreate. Server-side apply removes only the fields that it has written.
func keepsRollingUpdate(before, after object.Object) bool {
	old, updated := object.Get[object.Object](before, "spec", "strategy"), object.Get[object.Object](after, "spec", "strategy")
	_, clearsIt := updated["rollingUpdate"]
	return old["type"] != "Recreate" && updated["type"] == "Recreate" && old["rollingUpdate"] == nil && !clearsIt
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

// defaults has what the API server fills in within a pod template or a claim template.
var defaults = object.Object{
	"volumeMode": "Filesystem", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "protocol": "TCP",
	"imagePullPolicy": "IfNotPresent", "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
	"terminationGracePeriodSeconds": int64(30), "defaultMode": int64(0o644),
}

// canonical drops what makes no difference to the API server: empty values, defaults, repeated items, and the spelling of a quantity.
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
			isDefault := object.Equal(child, defaults[name])
			if !object.IsEmpty(child) && !isImplied && !isDefault {
				fields[name] = child
			}
		}
		return fields
	case []any:
		return slices.CompactFunc(lists.Map(value, func(item any) any { return canonical(key, item) }), object.Equal)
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

// changesClass passes the class of the AWS controller, whose webhook writes it into a Service that has none.
func changesClass(before, after object.Object) bool {
	old, updated := object.Texts(before, "spec"), object.Texts(after, "spec")
	classes := []string{old["loadBalancerClass"], updated["loadBalancerClass"]}
	mayBeImplied := slices.Contains(classes, "") && slices.Contains(classes, "service.k8s.aws/nlb")
	return old["type"] == "LoadBalancer" && updated["type"] == "LoadBalancer" && classes[0] != classes[1] && !mayBeImplied
}

func shrinks(before, after object.Object) bool {
	size := func(claim object.Object) float64 {
		bytes, _ := canonicalQuantity(object.Get[any](claim, "spec", "resources", "requests", "storage")).(float64)
		return bytes
	}
	return size(after) > 0 && size(after) < size(before)
}
