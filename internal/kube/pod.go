package kube

import (
	"bytes"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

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
