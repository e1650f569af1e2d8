package kube

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// The kinds that more than one check names.
var (
	ConfigMap      = GroupKind{"", "ConfigMap"}
	Secret         = GroupKind{"", "Secret"}
	Service        = GroupKind{"", "Service"}
	ServiceAccount = GroupKind{"", "ServiceAccount"}
	Claim          = GroupKind{"", "PersistentVolumeClaim"}
	Volume         = GroupKind{"", "PersistentVolume"}
	Pod            = GroupKind{"", "Pod"}
	Ingress        = GroupKind{"networking.k8s.io", "Ingress"}
	StatefulSet    = GroupKind{"apps", "StatefulSet"}
	Job            = GroupKind{"batch", "Job"}
	CronJob        = GroupKind{"batch", "CronJob"}
)

// As decodes a resource into a struct. A field of the wrong type reads as absent, and is reported where it is validated.
func As[T any](r *Resource) *T {
	typed := new(T)
	data := r.JSON
	if r.build != nil {
		data, _ = json.Marshal(r.build())
	}
	_ = json.Unmarshal(data, typed)
	return typed
}

// SecretValues returns a Secret's data together with its stringData.
func SecretValues(r *Resource) map[string][]byte {
	secret := As[corev1.Secret](r)
	values := lists.MapValues(secret.Data, bytes.Clone)
	for key, text := range secret.StringData {
		values[key] = []byte(text)
	}
	return values
}

// Pods is what a workload runs.
type Pods struct {
	corev1.PodTemplateSpec
	Field  *field.Path // of the pod's spec
	IsIdle bool        // it has no replicas, or is suspended
}

type workloadSpec struct {
	Replicas    *int
	Suspend     bool
	Template    corev1.PodTemplateSpec
	JobTemplate struct{ Spec *workloadSpec }
}

// PodsOf returns nil for a resource that runs none. Any kind counts that has a pod template where a Deployment has it.
func PodsOf(r *Resource) *Pods {
	if r.GroupKind == CustomResourceDefinition || !bytes.Contains(r.JSON, []byte(`"containers"`)) {
		return nil
	}
	if r.GroupKind == Pod {
		return &Pods{PodTemplateSpec: *As[corev1.PodTemplateSpec](r), Field: field.NewPath("spec")}
	}
	spec := As[struct{ Spec workloadSpec }](r).Spec
	pods := &Pods{spec.Template, field.NewPath("spec", "template", "spec"), spec.Suspend || spec.Replicas != nil && *spec.Replicas == 0}
	if job := spec.JobTemplate.Spec; job != nil && r.GroupKind == CronJob {
		pods.PodTemplateSpec, pods.Field = job.Template, field.NewPath("spec", "jobTemplate", "spec", "template", "spec")
	}
	if len(pods.Spec.Containers) == 0 {
		return nil
	}
	return pods
}

// EachContainer visits the init containers and the others.
func (p *Pods) EachContainer(visit func(*corev1.Container, *field.Path)) {
	for i := range p.Spec.InitContainers {
		visit(&p.Spec.InitContainers[i], p.Field.Child("initContainers").Index(i))
	}
	for i := range p.Spec.Containers {
		visit(&p.Spec.Containers[i], p.Field.Child("containers").Index(i))
	}
}
