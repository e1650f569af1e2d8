package render

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/schema"
)

type setObject struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Spec       setSpec  `json:"spec"`
}

type setSpec struct {
	GoTemplate        bool            `json:"goTemplate"`
	GoTemplateOptions []string        `json:"goTemplateOptions,omitempty"`
	SyncPolicy        setSyncPolicy   `json:"syncPolicy"`
	Generators        []generator     `json:"generators"`
	Template          document.Object `json:"template"`
}

type setSyncPolicy struct {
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

func applicationSet(f *fleet.Fleet, set *fleet.ApplicationSet) Object {
	spec := setSpec{
		GoTemplate: true,
		SyncPolicy: setSyncPolicy{PreserveResourcesOnDeletion: true},
		Generators: []generator{selected(set.Select)},
		Template:   set.Template,
	}
	if set.Spec["goTemplate"] != false {
		spec.GoTemplateOptions = []string{"missingkey=error"}
	}
	if set.Apps != nil {
		spec.Generators = []generator{{Matrix: &matrixGenerator{append(spec.Generators, generator{List: &listGenerator{set.Apps}})}}}
	}
	body := document.From(&setObject{
		APIVersion: "argoproj.io/v1alpha1",
		Kind:       "ApplicationSet",
		Metadata:   metadata{Name: set.Name, Namespace: f.Namespace, Labels: set.Labels, Annotations: withSyncOptions(set.Annotations, set.SyncOptions)},
		Spec:       spec,
	})
	return Object{
		Body:   document.Patch(body, document.Object{"spec": set.Spec}),
		Source: rerouted{set.Source, func(path []string) []string { return routeInSet(set, path) }},
		schema: schema.ApplicationSet,
	}
}

func selected(s *fleet.Selector) generator {
	if s == nil {
		return generator{}
	}
	g := generator{Clusters: &clusterGenerator{labelSelector{s.MatchLabels, s.MatchExpressions}}}
	if len(s.Exclude) > 0 {
		names := slices.Compact(slices.Sorted(slices.Values(s.Exclude)))
		g.Selector = &labelSelector{MatchExpressions: []fleet.Requirement{{Key: "name", Operator: "NotIn", Values: names}}}
	}
	return g
}

func routeInSet(set *fleet.ApplicationSet, path []string) []string {
	switch elements := slices.Index(path, "elements"); {
	case len(path) < 2:
		return []string{"name"}
	case path[0] == "metadata" || path[1] == "template":
		return path[1:]
	case set.Spec[path[1]] != nil:
		return path
	case path[1] == "generators" && elements >= 0:
		return append([]string{"apps"}, path[elements+1:]...)
	case path[1] == "generators":
		return []string{"select"}
	}
	return []string{"name"}
}
