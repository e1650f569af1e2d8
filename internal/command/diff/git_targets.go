package diff

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// targets are the branches that a change may land on. The sources that track any of them see the change.
type targets struct {
	// likely has the branch that the base names. For a bare commit, it has those whose tip is that commit, as in a
	// pull request, and those whose tip is HEAD, as after a push.
	likely []string
	// possible has every branch that contains a bare commit, which may be a merge base. They count unless a likely
	// branch is the default one, or is tracked.
	possible []string
}

func findTargets(ctx context.Context, checkout gitfs.Checkout, base, commit string) targets {
	if branch := checkout.BranchName(ctx, base); branch != "" {
		return targets{likely: []string{branch}, possible: []string{branch}}
	}
	return targets{
		likely:   slices.Concat(checkout.BranchesAt(ctx, commit), checkout.BranchesAt(ctx, "HEAD")),
		possible: checkout.BranchesContaining(ctx, commit),
	}
}

func (t targets) likeliest() string {
	if len(t.likely) == 0 {
		return ""
	}
	return t.likely[0]
}
