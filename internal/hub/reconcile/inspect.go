package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Inspect returns the problems that an evaluated revision has on its clusters, whatever came before it.
func Inspect(ctx context.Context, revision *tree.Revision) ([]diag.Finding, error) {
	r := newRun(ctx, StateOf(revision, time.Time{}), revision)
	_, clusters := lists.GroupBy(revision.Applications, revision.Registry.AddressOf)
	problems := parallel.Map(clusters, func(cluster hub.Address) []Problem {
		targets := lists.Filter(r.wantedOn(cluster), func(s *Source) bool { return !s.application.Invalid && !s.isRoster })
		return append(slices.Concat(parallel.Map(targets, r.inspect)...), r.checkCluster(nil, targets, nil, nil)...)
	})
	return lists.Map(slices.Concat(problems...), func(p Problem) diag.Finding { return p.Finding }), r.Err()
}

func (r *run) inspect(s *Source) []Problem {
	own := r.syncPolicyOf(s)
	applied := lists.Filter(s.placed(nil), func(placed kube.Placed) bool { return own.whyNotApplied(placed) == "" })
	return slices.Concat(parallel.Map(applied, func(placed kube.Placed) []Problem {
		// A revision may have run for years, on a cluster that is as old.
		refusals := lists.Filter(r.refusals(Manifest{}, s, placed.Resource, false), func(p kube.Problem) bool { return !p.AssumesRelease })
		return r.problemsOf(s, placed, slices.Concat(refusals, r.randomProblems(s, placed)))
	})...)
}
