// Package appset works out, offline, the Applications that Argo CD's ApplicationSet controller will generate.
// A parity suite compares it with the real controller, and docs/repositories.md lists what stays unknown.
package appset

import (
	"context"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/repo"
)

// Controller is the ApplicationSet controller of one hub, with what its generators read.
type Controller struct {
	Fleet        *fleet.Fleet
	Registry     *hub.Registry
	Repositories repo.Opener
	Workers      *worker.Pool

	NewFileGlobbing bool // in a git generator's files, only ** crosses folders
	// OnlyPreviews is set for a roster that only has roots. The hub may then have more clusters than the registry.
	OnlyPreviews bool
}

// Result is the outcome for one ApplicationSet.
type Result struct {
	Applications []*hub.Application
	Failed       bool                  // the controller would create, change and delete nothing
	FailsFor     map[*hub.Cluster]bool // the clusters for which the template fails
	Selections   []hub.Selection
	Unselected   []diag.Position // of the selectors that give no row
	Files        []string        // those of the current revision that its git generators take parameters from
	Unknown      []hub.Unknown
	Findings     finding.List
}

// Evaluate generates an ApplicationSet's Applications, and runs the rules over them.
func (c Controller) Evaluate(ctx context.Context, appSet *hub.ApplicationSet) (*Result, error) {
	r := c.newRun(ctx, appSet)
	r.generate()
	r.check()
	return r.result()
}

// Generate is Evaluate without the rules.
func (c Controller) Generate(ctx context.Context, appSet *hub.ApplicationSet) (*Result, error) {
	r := c.newRun(ctx, appSet)
	r.generate()
	return r.result()
}

// Selections returns the clusters that each cluster generator of an ApplicationSet selects. It runs no template.
func (c Controller) Selections(ctx context.Context, appSet *hub.ApplicationSet) []hub.Selection {
	r := c.newRun(ctx, appSet)
	r.findSelections(r.spec.TopGenerators, []string{"spec"})
	return lists.Map(r.selections, func(s selection) hub.Selection { return s.Selection })
}

// Rejection is a requirement of a selector that a cluster fails.
type Rejection struct {
	Requirement  selector.Requirement
	Parameters   hub.Values // the cluster's labels, or for a post selector the parameters of its row
	PostSelector bool
	Position     diag.Position
}

// Rejections returns the requirements that keep an ApplicationSet's generators from giving rows for a cluster.
func (c Controller) Rejections(
	ctx context.Context, appSet *hub.ApplicationSet, cluster *hub.Cluster,
) ([]Rejection, error) {
	r := c.newRun(ctx, appSet)
	r.watched = cluster
	r.generate()
	return r.rejections, r.err
}
