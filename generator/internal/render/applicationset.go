package render

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
)

type applicationSetObject struct {
	APIVersion string             `json:"apiVersion"`
	Kind       string             `json:"kind"`
	Metadata   metadata           `json:"metadata"`
	Spec       applicationSetSpec `json:"spec"`
}

type applicationSetSpec struct {
	GoTemplate        bool                     `json:"goTemplate"`
	GoTemplateOptions []string                 `json:"goTemplateOptions,omitempty"`
	SyncPolicy        applicationSetSyncPolicy `json:"syncPolicy"`
	Generators        []generator              `json:"generators"`
	Template          object.Object            `json:"template"`
}

type applicationSetSyncPolicy struct {
	PreserveResourcesOnDeletion bool `json:"preserveResourcesOnDeletion"`
}

type generator struct {
	Clusters *clusterGenerator `json:"clusters,omitempty"`
	List     *listGenerator    `json:"list,omitempty"`
	Matrix   *matrixGenerator  `json:"matrix,omitempty"`
	Selector *labelSelector    `json:"selector,omitempty"`
}

type clusterGenerator struct {
	Selector labelSelector `json:"selector"`
}

type listGenerator struct {
	Elements []any `json:"elements"`
}

type matrixGenerator struct {
	Generators []generator `json:"generators"`
}

type labelSelector struct {
	MatchLabels      map[string]string   `json:"matchLabels,omitempty"`
	MatchExpressions []fleet.Requirement `json:"matchExpressions,omitempty"`
}

func applicationSet(f *fleet.Fleet, appSet *fleet.ApplicationSet) Object {
	spec := applicationSetSpec{
		GoTemplate: true,
		SyncPolicy: applicationSetSyncPolicy{PreserveResourcesOnDeletion: true},
		Generators: []generator{selected(appSet.Select)},
		Template:   appSet.Template,
	}
	if appSet.Spec["goTemplate"] != false {
		spec.GoTemplateOptions = []string{"missingkey=error"}
	}
	if appSet.Apps != nil {
		spec.Generators = []generator{{Matrix: &matrixGenerator{append(spec.Generators,
			generator{List: &listGenerator{appSet.Apps}})}}}
	}
	body := object.From(&applicationSetObject{
		APIVersion: argocd.APIVersion,
		Kind:       "ApplicationSet",
		Metadata: metadata{
			Name: appSet.Name, Namespace: f.Namespace, Labels: appSet.Labels,
			Annotations: withSyncOptions(appSet.Annotations, appSet.SyncOptions),
		},
		Spec: spec,
	})
	return Object{
		Body:   object.Patch(body, object.Object{"spec": appSet.Spec}),
		Source: mappedLocator{appSet.Source, func(path []string) []string { return pathInRoster(appSet, path) }},
		schema: schema.ApplicationSet,
	}
}

func selected(s *fleet.Selector) generator {
	if s == nil {
		return generator{}
	}
	g := generator{Clusters: &clusterGenerator{labelSelector{s.MatchLabels, s.MatchExpressions}}}
	if len(s.Exclude) > 0 {
		names := lists.SortedSet(s.Exclude)
		g.Selector = &labelSelector{MatchExpressions: []fleet.Requirement{{Key: "name", Operator: "NotIn", Values: names}}}
	}
	return g
}

func pathInRoster(appSet *fleet.ApplicationSet, path []string) []string {
	switch elements := slices.Index(path, "elements"); {
	case len(path) < 2:
		return []string{"name"}
	case path[0] == "metadata" || path[1] == "template":
		return path[1:]
	case appSet.Spec[path[1]] != nil:
		return path
	case path[1] == "generators" && elements >= 0:
		return append([]string{"apps"}, path[elements+1:]...)
	case path[1] == "generators":
		return []string{"select"}
	}
	return []string{"name"}
}
