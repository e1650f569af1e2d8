package explain

import (
	"context"
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Inputs are what feeds an Application.
type Inputs struct {
	Sources []argocd.Source
	// Values are laid over the chart's own, and a later one wins.
	Values []reposerver.ValuesLayer
	// Overlays are the kustomizations that it reads, its own first.
	Overlays []string
	// Overrides are the .argocd-source files that it reads.
	Overrides []string

	Failure *diag.Finding
	Unknown *hub.Unknown
}

func inputsOf(ctx context.Context, r *tree.Revision, a *hub.Application) (*Inputs, error) {
	render, err := r.Render(ctx, a)
	if err != nil {
		return nil, err
	}
	inputs := &Inputs{Sources: a.Spec().AllSources(), Values: render.Values, Failure: render.Failure, Unknown: render.Unknown}
	var own, bases []string
	for _, file := range render.Files {
		isOwn := slices.ContainsFunc(inputs.Sources, func(from argocd.Source) bool { return path.Clean(from.Path) == path.Dir(file) })
		isOverride, _ := path.Match(".argocd-source*.yaml", path.Base(file))
		switch {
		case isOverride:
			inputs.Overrides = append(inputs.Overrides, file)
		case argocd.IsKustomization(file) && isOwn:
			own = append(own, file)
		case argocd.IsKustomization(file):
			bases = append(bases, file)
		}
	}
	inputs.Overlays = slices.Concat(own, bases)
	return inputs, nil
}
