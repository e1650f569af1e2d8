package admit

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *checker) scheduling(spec *corev1.PodSpec, at *field.Path) {
	c.labels(spec.NodeSelector, at.Child("nodeSelector"))
	for i, toleration := range spec.Tolerations {
		c.toleration(toleration, at.Child("tolerations").Index(i))
	}
	for i, spread := range spec.TopologySpreadConstraints {
		at := at.Child("topologySpreadConstraints").Index(i)
		atLeast(c, 1, &spread.MaxSkew, at.Child("maxSkew"))
		c.require(spread.TopologyKey != "", at.Child("topologyKey"))
		oneOfIfSet(c, &spread.WhenUnsatisfiable, at.Child("whenUnsatisfiable"), "DoNotSchedule", "ScheduleAnyway")
		c.selector(spread.LabelSelector, at.Child("labelSelector"))
	}
	if spec.Affinity == nil {
		return
	}
	at = at.Child("affinity")
	if nodes := spec.Affinity.NodeAffinity; nodes != nil {
		c.nodeSelector(nodes.RequiredDuringSchedulingIgnoredDuringExecution, at.Child("nodeAffinity", requiredTerms))
	}
	c.podAffinity(spec.Affinity.PodAffinity, at.Child("podAffinity"))
	c.podAffinity((*corev1.PodAffinity)(spec.Affinity.PodAntiAffinity), at.Child("podAntiAffinity"))
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (c *checker) toleration(toleration corev1.Toleration, at *field.Path) {
	c.optional(toleration.Key, at.Child("key"), content.IsLabelKey)
	oneOf(c, toleration.Operator, at.Child("operator"), "Equal", "Exists", "Lt", "Gt")
	oneOf(c, toleration.Effect, at.Child("effect"), "NoSchedule", "PreferNoSchedule", "NoExecute")
	c.assert(toleration.Key != "" || toleration.Operator == "Exists", at.Child("operator"), "must be Exists without a key")
	c.assert(toleration.Value == "" || toleration.Operator != "Exists", at.Child("value"), "must be empty with the operator Exists")
	fitsEffect := toleration.TolerationSeconds == nil || toleration.Effect == "NoExecute"
	c.assert(fitsEffect, at.Child("effect"), "must be NoExecute with tolerationSeconds")
	if toleration.Operator == "" || toleration.Operator == "Equal" {
		c.optional(toleration.Value, at.Child("value"), content.IsLabelValue)
	}
}

func (c *checker) nodeSelector(selector *corev1.NodeSelector, at *field.Path) {
	if selector == nil {
		return
	}
	at = at.Child("nodeSelectorTerms")
	c.require(len(selector.NodeSelectorTerms) > 0, at)
	for i, term := range selector.NodeSelectorTerms {
		for j, match := range term.MatchExpressions {
			at := at.Index(i).Child("matchExpressions").Index(j)
			c.required(match.Key, at.Child("key"), content.IsLabelKey)
			oneOfIfSet(c, &match.Operator, at.Child("operator"), "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
			takesNone := match.Operator == "Exists" || match.Operator == "DoesNotExist"
			c.assert(takesNone == (len(match.Values) == 0), at.Child("values"), "does not fit the operator")
		}
	}
}

func (c *checker) podAffinity(affinity *corev1.PodAffinity, at *field.Path) {
	if affinity == nil {
		return
	}
	check := func(term corev1.PodAffinityTerm, at *field.Path) {
		c.required(term.TopologyKey, at.Child("topologyKey"), content.IsLabelKey)
		c.selector(term.LabelSelector, at.Child("labelSelector"))
	}
	for i, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		check(term, at.Child(requiredTerms).Index(i))
	}
	for i, weighted := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		at := at.Child(preferredTerms).Index(i)
		c.assert(weighted.Weight >= 1 && weighted.Weight <= 100, at.Child("weight"), "must be from 1 to 100")
		check(weighted.PodAffinityTerm, at.Child("podAffinityTerm"))
	}
}
