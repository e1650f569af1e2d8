package tree

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/preflight"
)

// Preflight returns the sync checks for an evaluated revision.
func (r *Revision) Preflight(ctx context.Context) *preflight.Checker {
	h := preflight.Hub{
		Fleet: r.Fleet, Registry: r.Registry, Applications: r.Applications, ApplicationSets: r.ApplicationSets, Projects: r.Projects,
		Settings: r.Settings, Resources: r.HubResources(), Roots: r.Roots.Resources, MayHaveMore: r.Roots.Unknown != nil || r.walk.options.NoRender,
		IsDefaultRevision: r.followsDefaultBranch, OnlyPreviews: r.onlyPreviews(),
		IsOwnPlugin: func(spec argocd.ApplicationSpec) bool { return r.ownPlugin(ctx, spec) != nil },
	}
	for _, a := range r.Applications {
		render := r.walk.renders[a]
		lacksResources := render != nil && !render.HasAllResources()
		isUnknown := a.IsPlaceholder && a.GeneratedFor == nil || lacksResources && r.MayHoldHubObjects(a)
		h.MayHaveMore = h.MayHaveMore || isUnknown
	}
	return preflight.New(h)
}

func (r *Revision) followsDefaultBranch(from argocd.Source) bool {
	usual := []string{"", "HEAD", "main", "master"}
	return slices.Contains(usual, from.TargetRevision) || r.resolver.IsOwn(from.RepoURL) && r.resolver.IsDefault(from.TargetRevision)
}

// MayHoldHubObjects is a guess for an Application on the hub that cannot be rendered. It rules out the charts of
// the hub's add-ons, and Argo CD's own.
func (r *Revision) MayHoldHubObjects(a *hub.Application) bool {
	besideArgoCD := a.Destination.Namespace.Text == "" || a.Destination.Namespace.Text == r.Fleet.Namespace
	return slices.ContainsFunc(a.Spec().AllSources(), func(from argocd.Source) bool {
		if from.Chart == "" {
			return from.Path != ""
		}
		return besideArgoCD && from.Chart != "argo-cd"
	})
}

// Exact picks the Applications whose resources are as Argo CD would get them.
func Exact(all []Rendered) []preflight.Rendered {
	exact := lists.Filter(all, func(r Rendered) bool { return r.HasRightResources() && (!r.LacksResources || len(r.Resources) > 0) })
	return lists.Map(exact, func(r Rendered) preflight.Rendered {
		return preflight.Rendered{Application: r.Application, Resources: r.Resources, Files: r.Files}
	})
}

// CheckSyncs warns of what will keep an Application from syncing. It takes those that could be rendered.
func (r *Revision) CheckSyncs(ctx context.Context, all []Rendered) {
	if r.walk == nil || !r.Valid() {
		return
	}
	defer r.finishFindings()
	r.checkSyncOptions(all)
	checker := r.Preflight(ctx)
	problems := checker.Declared()
	known, failed := Exact(all), lists.Filter(all, func(each Rendered) bool { return each.Failure != nil })
	failing := lists.SetOf(lists.Map(failed, func(each Rendered) *hub.Application { return each.Application }))
	ofResources := parallel.Map(known, func(r preflight.Rendered) []preflight.Problem {
		return append(preflight.CheckEmpty(r), checker.CheckResources(r)...)
	})
	problems = slices.Concat(problems, slices.Concat(ofResources...), checker.Shared(known))
	for _, p := range problems {
		repeatsFailure := failing[p.Application] && finding.RevisionConflict.Is(p.Finding)
		if !repeatsFailure && !p.MayExistOutsideGit {
			r.found = append(r.found, p.Finding)
		}
	}
}
