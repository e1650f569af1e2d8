package render

import (
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/object"
)

type chartTemplate struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		Project string `json:"project"`
		Source  struct {
			RepoURL        string `json:"repoURL"`
			TargetRevision string `json:"targetRevision"`
			Path           string `json:"path"`
			Plugin         plugin `json:"plugin"`
		} `json:"source"`
		Destination struct {
			Server    string `json:"server"`
			Namespace string `json:"namespace"`
		} `json:"destination"`
		SyncPolicy object.Object `json:"syncPolicy"`
	} `json:"spec"`
}

type plugin struct {
	Name       string            `json:"name"`
	Parameters []pluginParameter `json:"parameters"`
}

type pluginParameter struct {
	Name   string `json:"name"`
	String string `json:"string"`
}

// chartApplicationSet builds the ApplicationSet for a chart. Each of its Applications calls the sidecar to render one
// release.
func chartApplicationSet(f *fleet.Fleet, c *fleet.Chart) Object {
	t := chartTemplate{Metadata: metadata{Name: c.Name + "-{{ .nameNormalized }}"}}
	t.Spec.Project, t.Spec.SyncPolicy = c.Project, c.SyncPolicy
	if c.SyncPolicy == nil {
		t.Spec.SyncPolicy = object.Object{"automated": object.Object{}, "syncOptions": []any{"CreateNamespace=true"}}
	}
	t.Spec.Destination.Server, t.Spec.Destination.Namespace = "{{ .server }}", c.Namespace
	if c.OnHub {
		t.Spec.Destination.Server = fleet.InClusterServer
	}
	from := &t.Spec.Source
	from.RepoURL, from.TargetRevision, from.Path = f.Repository.URL, f.Repository.Revision, f.Repository.Path
	from.Plugin = plugin{Name: "roster", Parameters: []pluginParameter{{"chart", c.Name}, {"cluster", "{{ .name }}"}}}
	if file := path.Base(f.File); file != "roster.yaml" {
		from.Plugin.Parameters = append(from.Plugin.Parameters, pluginParameter{"file", file})
	}

	var selector fleet.Selector
	if c.Select != nil {
		selector = *c.Select
	}
	if f.Hub != "" {
		// Argo CD's templates use the same escapes as ESO's.
		from.Plugin.Parameters = append(from.Plugin.Parameters, pluginParameter{"hub", eso.Escape(f.Hub)})
		for _, hub := range argocd.Hubs(f) {
			if hub.Name != f.Hub {
				selector.Exclude = append(slices.Clone(selector.Exclude), hub.Name)
			}
		}
	}
	o := applicationSet(f, &fleet.ApplicationSet{
		Name: c.SetName(), Select: &selector, Template: object.From(&t), SyncOptions: c.SyncOptions,
	})
	o.Source = mappedLocator{c.Source, func(path []string) []string {
		for _, key := range []string{"syncPolicy", "destination", "project"} {
			if i := slices.Index(path, key); i > 2 {
				return path[i:]
			}
		}
		if slices.Contains(path, "generators") {
			return []string{"select"}
		}
		return []string{"name"}
	}}
	return o
}
