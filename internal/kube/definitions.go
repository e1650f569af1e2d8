package kube

import (
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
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

// IsMutated reports whether a webhook names an API group, and so may fill in fields before they are validated.
func (d *Definitions) IsMutated(group string) bool {
	return slices.ContainsFunc(d.webhooks, func(r *Resource) (namesGroup bool) {
		object.EachString(r.Object()["webhooks"], func(text string) { namesGroup = namesGroup || text == group })
		return namesGroup
	})
}
