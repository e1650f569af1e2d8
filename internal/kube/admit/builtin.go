package admit

import (
	"cmp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/kube"
)

var (
	metadataField = field.NewPath("metadata")
	specField     = field.NewPath("spec")
)

// checkBuiltIn decodes a manifest into an empty object of its type, and validates that. Without a type, it checks
// the metadata alone.
func checkBuiltIn(request Request, typed runtime.Object) []kube.Problem {
	hasType := typed != nil
	if !hasType {
		typed = &metav1.PartialObjectMetadata{}
	}
	unknown, problem := decode(request.New.JSON, typed)
	if problem != nil {
		return []kube.Problem{*problem}
	}
	c := &checker{Request: request}
	if hasType && request.Method == ServerSideApply && request.Release <= newestKnown {
		c.problems = unknownFields(unknown)
	}
	if accessor, hasMetadata := typed.(metav1.ObjectMetaAccessor); hasMetadata {
		c.metadata(accessor.GetObjectMeta())
	}
	ofContent := checkObject(request, typed)
	if isPatch := request.MayBePatch && slices.ContainsFunc(ofContent, LacksMainField); !isPatch {
		c.problems = append(c.problems, slices.DeleteFunc(ofContent, request.mayKeepOldFields)...)
	}
	// Some validators go through maps.
	slices.SortStableFunc(c.problems, func(a, b kube.Problem) int { return cmp.Compare(a.Detail, b.Detail) })
	return c.problems
}

// LacksMainField reports the problem by which a patch is told from a whole object.
func LacksMainField(p kube.Problem) bool { return p.LacksMainField }

// mayKeepOldFields reports a problem in an empty map. Server-side apply leaves in it the fields that have defaults.
func (r Request) mayKeepOldFields(p kube.Problem) bool {
	if r.Method != ServerSideApply || r.Old == nil {
		return false
	}
	isEmptyMap := func(steps []string) bool { return object.Equal(object.Lookup(r.New.Object(), steps), object.Object{}) }
	steps := p.Field.Steps()
	return isEmptyMap(steps) || isEmptyMap(steps[:len(steps)-1])
}

func checkObject(request Request, typed any) []kube.Problem {
	c := &checker{Request: request}
	switch o := typed.(type) {
	case *appsv1.Deployment:
		c.deployment(&o.Spec)
	case *appsv1.StatefulSet:
		c.statefulSet(&o.Spec)
	case *appsv1.DaemonSet:
		c.daemonSet(&o.Spec)
	case *batchv1.Job:
		c.job(&o.Spec, specField)
	case *batchv1.CronJob:
		c.cronJob(&o.Spec)
	case *corev1.Pod:
		c.podSpec(&o.Spec, specField, nil)
	case *corev1.Service:
		c.service(&o.Spec)
	case *corev1.ConfigMap:
		c.configMap(o)
	case *corev1.Secret:
		c.secret(o)
	case *corev1.PersistentVolumeClaim:
		if !isResize(request.New) || request.Old != nil && !isResize(request.Old) {
			c.claim(&o.Spec, specField)
		}
	case *corev1.PersistentVolume:
		c.persistentVolume(&o.Spec)
	case *storagev1.StorageClass:
		c.storageClass(o)
	case *networkingv1.Ingress:
		c.ingress(&o.Spec)
	case *networkingv1.NetworkPolicy:
		c.networkPolicy(&o.Spec)
	case *policyv1.PodDisruptionBudget:
		c.disruptionBudget(&o.Spec)
	case *autoscalingv2.HorizontalPodAutoscaler:
		c.autoscaler(&o.Spec)
	case *rbacv1.Role:
		c.policyRules(o.Rules)
	case *rbacv1.ClusterRole:
		c.policyRules(o.Rules)
	case *rbacv1.RoleBinding:
		c.binding(o.RoleRef, o.Subjects)
	case *rbacv1.ClusterRoleBinding:
		c.binding(o.RoleRef, o.Subjects)
	case *admissionv1.ValidatingWebhookConfiguration, *admissionv1.MutatingWebhookConfiguration:
		c.webhooks(kube.As[admissionv1.ValidatingWebhookConfiguration](c.New).Webhooks)
	}
	return c.problems
}

// namedLikeHosts are the built-in kinds whose names must be DNS subdomains.
var namedLikeHosts = []string{
	"ConfigMap", "CronJob", "CustomResourceDefinition", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Ingress", "IngressClass",
	"Job", "LimitRange", "MutatingWebhookConfiguration", "NetworkPolicy", "PersistentVolume", "PersistentVolumeClaim", "Pod", "PriorityClass",
	"ReplicaSet", "ResourceQuota", "Secret", "ServiceAccount", "StorageClass", "ValidatingWebhookConfiguration",
}

// nameRule is the most lenient one for a kind that Roster does not know, which an aggregated API server may serve.
func (c *checker) nameRule() textRule {
	switch r := c.New; {
	case r.GroupKind == kube.Namespace || r.GroupKind == kube.Service || r.GroupKind == kube.StatefulSet:
		return validation.IsDNS1123Label
	case c.CRD != nil || r.IsBuiltIn() && slices.Contains(namedLikeHosts, r.Kind):
		return validation.IsDNS1123Subdomain
	}
	return content.IsPathSegmentName
}

func (c *checker) metadata(meta metav1.Object) {
	const longestCronJob = 52 // its Jobs get a suffix
	name := metadataField.Child("name")
	if meta.GetGenerateName() == "" || meta.GetName() != "" {
		c.required(meta.GetName(), name, c.nameRule())
	}
	if c.New.GroupKind == kube.CronJob {
		c.assert(len(meta.GetName()) <= longestCronJob, name, "may have at most %d characters", longestCronJob)
	}
	if !c.New.IsClusterScoped() && c.New.IsBuiltIn() {
		c.optional(meta.GetNamespace(), metadataField.Child("namespace"), validation.IsDNS1123Label)
	}
	c.labels(meta.GetLabels(), metadataField.Child("labels"))
	c.take(apivalidation.ValidateAnnotations(meta.GetAnnotations(), metadataField.Child("annotations")))
	c.take(apivalidation.ValidateOwnerReferences(meta.GetOwnerReferences(), metadataField.Child("ownerReferences")))
	c.take(apivalidation.ValidateFinalizers(meta.GetFinalizers(), metadataField.Child("finalizers")))
}

// checkApplication does the job of Argo CD's CRD, which is seldom in the tree.
func checkApplication(r *kube.Resource) []kube.Problem {
	return lists.Map(schema.MistypedInApplication(r.Object()), func(wrong schema.Mistyped) kube.Problem {
		return invalid(wrong.Path, "must be of type "+wrong.Type)
	})
}
