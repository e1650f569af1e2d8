package kube

import (
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/argocd-roster/roster/internal/core/lists"
)

var mutatingWebhooks = GroupKind{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}

// Definitions is what the tree adds to one cluster's API. The zero value has nothing.
type Definitions struct {
	crds     map[GroupKind]*Resource
	webhooks []*Resource
}

// NewDefinitions picks the CRDs and the mutating webhooks among a cluster's resources. Of two CRDs for one kind, the
// last counts.
func NewDefinitions(resources []*Resource) *Definitions {
	d := &Definitions{crds: map[GroupKind]*Resource{}}
	for _, r := range resources {
		switch r.GroupKind {
		case CustomResourceDefinition:
			d.crds[r.Defines] = r
		case mutatingWebhooks:
			d.webhooks = append(d.webhooks, r)
		}
	}
	return d
}

// Over adds the CRDs of an earlier revision that this one lacks, since Argo CD leaves a CRD on the cluster.
func (d *Definitions) Over(earlier *Definitions) *Definitions {
	return NewDefinitions(slices.Concat(earlier.CRDs(), d.CRDs(), d.webhooks))
}

// Of returns the CRD of a kind, or nil.
func (d *Definitions) Of(kind GroupKind) *Resource { return d.crds[kind] }

// CRDs returns all of them, in no order.
func (d *Definitions) CRDs() []*Resource { return slices.Collect(maps.Values(d.crds)) }

// APIs lists what the CRDs serve as a chart sees it: as group/version, and as group/version/Kind.
func (d *Definitions) APIs() []string {
	var apis []string
	for kind, crd := range d.crds {
		for _, version := range crd.Serves {
			apis = append(apis, kind.Group+"/"+version, kind.Group+"/"+version+"/"+kind.Kind)
		}
	}
	return lists.SortedSet(apis)
}

// IsMutated reports whether a webhook is for the resources of a CRD, and so may fill in fields before they are validated.
func (d *Definitions) IsMutated(crd *Resource) bool {
	plural, group, _ := strings.Cut(crd.Name, ".")
	isFor := func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, group) && (slices.Contains(rule.Resources, plural) || slices.Contains(rule.Resources, "*"))
	}
	return slices.ContainsFunc(d.webhooks, func(r *Resource) bool {
		hooks := As[admissionv1.MutatingWebhookConfiguration](r).Webhooks
		return slices.ContainsFunc(hooks, func(hook admissionv1.MutatingWebhook) bool { return slices.ContainsFunc(hook.Rules, isFor) })
	})
}
