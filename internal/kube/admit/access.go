package admit

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *checker) policyRules(rules []rbacv1.PolicyRule) {
	for i, rule := range rules {
		at := field.NewPath("rules").Index(i)
		c.require(len(rule.Verbs) > 0, at.Child("verbs"))
		if len(rule.NonResourceURLs) > 0 {
			standsAlone := c.New.Kind == "ClusterRole" && len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) == 0
			c.assert(standsAlone, at.Child("nonResourceURLs"), "needs a rule of its own, in a ClusterRole")
			continue
		}
		c.require(len(rule.APIGroups) > 0, at.Child("apiGroups"))
		c.require(len(rule.Resources) > 0, at.Child("resources"))
	}
}

func (c *checker) binding(role rbacv1.RoleRef, subjects []rbacv1.Subject) {
	isNamespaced, at := c.New.Kind == "RoleBinding", field.NewPath("roleRef")
	oneOf(c, role.APIGroup, at.Child("apiGroup"), rbacv1.GroupName)
	c.required(role.Name, at.Child("name"), content.IsPathSegmentName)
	if !isNamespaced || role.Kind != "Role" {
		oneOfIfSet(c, &role.Kind, at.Child("kind"), "ClusterRole")
	}
	for i, subject := range subjects {
		at := field.NewPath("subjects").Index(i)
		oneOfIfSet(c, &subject.Kind, at.Child("kind"), "ServiceAccount", "User", "Group")
		if subject.Kind != "ServiceAccount" {
			c.require(subject.Name != "", at.Child("name"))
			oneOf(c, subject.APIGroup, at.Child("apiGroup"), rbacv1.GroupName)
			continue
		}
		c.required(subject.Name, at.Child("name"), validation.IsDNS1123Subdomain)
		c.assert(subject.APIGroup == "", at.Child("apiGroup"), "must be empty for a ServiceAccount")
		c.require(isNamespaced || subject.Namespace != "", at.Child("namespace"))
	}
}

// webhooks takes mutating webhooks too, which have the same fields and one more.
func (c *checker) webhooks(webhooks []admissionv1.ValidatingWebhook) {
	merged(c, webhooks, field.NewPath("webhooks"), "name", func(hook admissionv1.ValidatingWebhook) string { return hook.Name })
	for i, hook := range webhooks {
		at := field.NewPath("webhooks").Index(i)
		c.take(validation.IsFullyQualifiedName(at.Child("name"), hook.Name))
		c.require(len(hook.AdmissionReviewVersions) > 0, at.Child("admissionReviewVersions"))
		c.require(hook.SideEffects != nil, at.Child("sideEffects"))
		oneOfIfSet(c, hook.FailurePolicy, at.Child("failurePolicy"), "Ignore", "Fail")
		c.selector(hook.NamespaceSelector, at.Child("namespaceSelector"))
		c.selector(hook.ObjectSelector, at.Child("objectSelector"))
		client := hook.ClientConfig
		c.assert(countSet(client.URL != nil, client.Service != nil) == 1, at.Child("clientConfig"), "needs exactly one of url and service")
		if service := client.Service; service != nil {
			c.assert(service.Name != "" && service.Namespace != "", at.Child("clientConfig", "service"), "needs a name and a namespace")
		}
		for j, rule := range hook.Rules {
			isWhole := len(rule.Operations) > 0 && len(rule.APIGroups) > 0 && len(rule.APIVersions) > 0 && len(rule.Resources) > 0
			c.assert(isWhole, at.Child("rules").Index(j), "needs operations, apiGroups, apiVersions and resources")
		}
	}
}
