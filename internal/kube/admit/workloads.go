package admit

import (
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

func (c *checker) podTemplate(template *corev1.PodTemplateSpec, at *field.Path, claims []string) {
	c.labels(template.Labels, at.Child("metadata", "labels"))
	c.take(apivalidation.ValidateAnnotations(template.Annotations, at.Child("metadata", "annotations")))
	c.podSpec(&template.Spec, at.Child("spec"), claims)
}

// replicated checks what Deployments, StatefulSets and DaemonSets have in common.
func (c *checker) replicated(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []string) {
	at, templateAt := specField.Child("selector"), specField.Child("template")
	c.podTemplate(template, templateAt, claims)
	oneOf(c, template.Spec.RestartPolicy, templateAt.Child("spec", "restartPolicy"), "Always")
	c.assert(template.Spec.ActiveDeadlineSeconds == nil, templateAt.Child("spec", "activeDeadlineSeconds"), "is only for Jobs and Pods")
	if !c.require(selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0, at) {
		return
	}
	c.selector(selector, at)
	if parsed, err := metav1.LabelSelectorAsSelector(selector); err == nil {
		c.assert(parsed.Matches(labels.Set(template.Labels)), templateAt.Child("metadata", "labels"), "does not match spec.selector")
	}
}

func (c *checker) deployment(spec *appsv1.DeploymentSpec) {
	c.replicated(spec.Selector, &spec.Template, nil)
	atLeast(c, 0, spec.Replicas, specField.Child("replicas"))
	atLeast(c, 0, &spec.MinReadySeconds, specField.Child("minReadySeconds"))
	atLeast(c, 0, spec.RevisionHistoryLimit, specField.Child("revisionHistoryLimit"))
	atLeast(c, spec.MinReadySeconds+1, spec.ProgressDeadlineSeconds, specField.Child("progressDeadlineSeconds"))
	at := specField.Child("strategy")
	oneOf(c, spec.Strategy.Type, at.Child("type"), "RollingUpdate", "Recreate")
	if rolling := spec.Strategy.RollingUpdate; rolling != nil {
		at = at.Child("rollingUpdate")
		c.assert(spec.Strategy.Type != "Recreate", at, "cannot be set with the strategy Recreate")
		unavailable := c.share(rolling.MaxUnavailable, at.Child("maxUnavailable"))
		surge := c.countOrPercent(rolling.MaxSurge, at.Child("maxSurge"))
		c.assert(unavailable != 0 || surge != 0, at.Child("maxUnavailable"), "cannot be 0 when maxSurge is 0")
	}
}

func (c *checker) statefulSet(spec *appsv1.StatefulSetSpec) {
	claims := lists.Map(spec.VolumeClaimTemplates, func(claim corev1.PersistentVolumeClaim) string { return claim.Name })
	c.replicated(spec.Selector, &spec.Template, claims)
	atLeast(c, 0, spec.Replicas, specField.Child("replicas"))
	atLeast(c, 0, &spec.MinReadySeconds, specField.Child("minReadySeconds"))
	oneOf(c, spec.PodManagementPolicy, specField.Child("podManagementPolicy"), "OrderedReady", "Parallel")
	if spec.Ordinals != nil {
		atLeast(c, 0, &spec.Ordinals.Start, specField.Child("ordinals", "start"))
	}
	if policy := spec.PersistentVolumeClaimRetentionPolicy; policy != nil {
		oneOf(c, policy.WhenDeleted, specField.Child("persistentVolumeClaimRetentionPolicy", "whenDeleted"), "Retain", "Delete")
		oneOf(c, policy.WhenScaled, specField.Child("persistentVolumeClaimRetentionPolicy", "whenScaled"), "Retain", "Delete")
	}
	at := specField.Child("updateStrategy")
	oneOf(c, spec.UpdateStrategy.Type, at.Child("type"), "RollingUpdate", "OnDelete", "Recreate")
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil {
		c.assert(spec.UpdateStrategy.Type != "OnDelete", at.Child("rollingUpdate"), "cannot be set with the strategy OnDelete")
		atLeast(c, 0, rolling.Partition, at.Child("rollingUpdate", "partition"))
	}
	if c.Old == nil { // an update cannot change these, and keeps what an older release let through
		c.optional(spec.ServiceName, specField.Child("serviceName"), validation.IsDNS1123Label)
		for i := range spec.VolumeClaimTemplates {
			c.claim(&spec.VolumeClaimTemplates[i].Spec, specField.Child("volumeClaimTemplates").Index(i).Child("spec"))
		}
	}
}

func (c *checker) daemonSet(spec *appsv1.DaemonSetSpec) {
	c.replicated(spec.Selector, &spec.Template, nil)
	atLeast(c, 0, &spec.MinReadySeconds, specField.Child("minReadySeconds"))
	atLeast(c, 0, spec.RevisionHistoryLimit, specField.Child("revisionHistoryLimit"))
	at := specField.Child("updateStrategy")
	oneOf(c, spec.UpdateStrategy.Type, at.Child("type"), "RollingUpdate", "OnDelete")
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil && spec.UpdateStrategy.Type != "OnDelete" {
		at = at.Child("rollingUpdate")
		unavailable, surge := c.share(rolling.MaxUnavailable, at.Child("maxUnavailable")), c.share(rolling.MaxSurge, at.Child("maxSurge"))
		c.assert((unavailable == 0) != (surge <= 0), at, "needs exactly one of maxUnavailable and maxSurge above 0")
	}
}

func (c *checker) job(spec *batchv1.JobSpec, at *field.Path) {
	c.podTemplate(&spec.Template, at.Child("template"), nil)
	policy := spec.Template.Spec.RestartPolicy
	c.assert(policy == "Never" || policy == "OnFailure", at.Child("template", "spec", "restartPolicy"), "must be Never or OnFailure")
	atLeast(c, 0, spec.Parallelism, at.Child("parallelism"))
	atLeast(c, 0, spec.Completions, at.Child("completions"))
	atLeast(c, 0, spec.BackoffLimit, at.Child("backoffLimit"))
	atLeast(c, 0, spec.ActiveDeadlineSeconds, at.Child("activeDeadlineSeconds"))
	atLeast(c, 0, spec.TTLSecondsAfterFinished, at.Child("ttlSecondsAfterFinished"))
	oneOfIfSet(c, spec.CompletionMode, at.Child("completionMode"), "NonIndexed", "Indexed")
	if c.New.GroupKind == kube.Job && !c.New.HasGeneratedName && (spec.ManualSelector == nil || !*spec.ManualSelector) {
		const longest = content.LabelValueMaxLength
		c.assert(len(c.New.Name) <= longest, metadataField.Child("name"), "may have at most %d characters, since it labels the pods", longest)
	}
}

func (c *checker) cronJob(spec *batchv1.CronJobSpec) {
	c.job(&spec.JobTemplate.Spec, specField.Child("jobTemplate", "spec"))
	c.required(spec.Schedule, specField.Child("schedule"), isSchedule)
	oneOf(c, spec.ConcurrencyPolicy, specField.Child("concurrencyPolicy"), "Allow", "Forbid", "Replace")
	atLeast(c, 0, spec.StartingDeadlineSeconds, specField.Child("startingDeadlineSeconds"))
	atLeast(c, 0, spec.SuccessfulJobsHistoryLimit, specField.Child("successfulJobsHistoryLimit"))
	atLeast(c, 0, spec.FailedJobsHistoryLimit, specField.Child("failedJobsHistoryLimit"))
}

// isSchedule passes one with a time zone, which some releases allow, and which only the cluster could look up.
func isSchedule(schedule string) []string {
	if strings.Contains(schedule, "TZ=") {
		return nil
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		return []string{err.Error()}
	}
	return nil
}

func (c *checker) disruptionBudget(spec *policyv1.PodDisruptionBudgetSpec) {
	c.assert(spec.MinAvailable == nil || spec.MaxUnavailable == nil, specField.Child("maxUnavailable"), "cannot be set with minAvailable")
	c.share(spec.MinAvailable, specField.Child("minAvailable"))
	c.share(spec.MaxUnavailable, specField.Child("maxUnavailable"))
	c.selector(spec.Selector, specField.Child("selector"))
}

func (c *checker) autoscaler(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	c.required(spec.ScaleTargetRef.Kind, specField.Child("scaleTargetRef", "kind"), content.IsPathSegmentName)
	c.required(spec.ScaleTargetRef.Name, specField.Child("scaleTargetRef", "name"), content.IsPathSegmentName)
	atLeast(c, 0, spec.MinReplicas, specField.Child("minReplicas")) // 0 is behind a feature gate
	atLeast(c, 1, &spec.MaxReplicas, specField.Child("maxReplicas"))
	c.assert(spec.MinReplicas == nil || *spec.MinReplicas <= spec.MaxReplicas, specField.Child("minReplicas"), "is above maxReplicas")
	for i, metric := range spec.Metrics {
		at := specField.Child("metrics").Index(i)
		hasSource := map[autoscalingv2.MetricSourceType]bool{
			"Resource": metric.Resource != nil, "ContainerResource": metric.ContainerResource != nil,
			"Pods": metric.Pods != nil, "Object": metric.Object != nil, "External": metric.External != nil,
		}
		c.assert(hasSource[metric.Type], at.Child("type"), "must name the source that the metric has, such as Resource")
		if source := metric.Resource; source != nil {
			at, target := at.Child("resource"), source.Target
			c.require(source.Name != "", at.Child("name"))
			oneOfIfSet(c, &target.Type, at.Child("target", "type"), "Utilization", "AverageValue", "Value")
			atLeast(c, 1, target.AverageUtilization, at.Child("target", "averageUtilization"))
			hasOne := countSet(target.AverageUtilization != nil, target.AverageValue != nil) == 1
			c.assert(hasOne, at.Child("target"), "needs exactly one of averageUtilization and averageValue")
		}
	}
}
