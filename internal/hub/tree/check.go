package tree

import (
	"context"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
	"github.com/argocd-roster/roster/internal/kube"
)

// Rendered is an Application with what its sources give.
type Rendered struct {
	Application *hub.Application
	*Render
}

// RenderAll renders Applications on all cores. It leaves out those that Argo CD would never create, and the
// placeholders for unknown ones.
func (r *Revision) RenderAll(ctx context.Context, applications []*hub.Application) ([]Rendered, error) {
	applications = lists.Filter(applications, func(a *hub.Application) bool { return !a.MayBeSeveral() && !a.Invalid })
	counter := r.Session.Progress.Count("Rendering Applications", len(applications))
	defer counter.Finish()
	return parallel.Try(applications, func(a *hub.Application) (Rendered, error) {
		defer counter.Add()
		render, err := r.Render(ctx, a)
		return Rendered{a, render}, err
	})
}

// CheckSources renders every Application, and warns of each that fails.
func (r *Revision) CheckSources(ctx context.Context) ([]Rendered, error) {
	if r.IsPastLimit() {
		return nil, nil
	}
	defer r.finishFindings()
	all, err := r.RenderAll(ctx, r.Applications)
	if err != nil {
		return nil, err
	}
	var valuesFiles []string
	for _, rendered := range all {
		if rendered.Failure != nil {
			r.found = append(r.found, *rendered.Failure)
		}
		for _, layer := range rendered.Values {
			if layer.IsLocalFile {
				valuesFiles = append(valuesFiles, layer.Name)
			}
		}
	}
	mismatch.CheckValuesFiles(r.Repository.FS, valuesFiles, &r.found)
	return all, nil
}

// Applied returns the resources of the Applications as Argo CD applies them.
func Applied(all []Rendered) object.Stream {
	var stream object.Stream
	for _, rendered := range all {
		for _, placed := range kube.Place(rendered.Resources, rendered.Application.Destination.Namespace.Text) {
			if placed.Role != argocd.Skipped {
				stream = append(stream, placed.Applied)
			}
		}
	}
	return stream
}

// Warn adds findings of a later layer to the revision's own.
func (r *Revision) Warn(findings []diag.Finding) {
	r.found = append(r.found, findings...)
	r.finishFindings()
}
