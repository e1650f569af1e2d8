package diff

import (
	"context"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// evaluateBoth evaluates each hub of the two revisions, and the change under each description of it.
func (r Request) evaluateBoth(ctx context.Context, before *base, head *tree.Revision) error {
	var err error
	switch {
	case r.Fleet != nil:
		err = r.joinFleet(before, head)
	case before.isBorrowed:
		err = r.inferBoth(ctx, before, head)
	case before.withoutRoster && head.Valid():
		before.Adopt(head)
	}
	if err != nil {
		return err
	}
	before.hubs = before.pairHubs(head)
	if err := r.evaluateForTarget(ctx, before, head); err != nil || !before.canCompare() {
		return err
	}

	files, _ := before.changedFiles(head) // the plan reports the error
	editsTerraform := slices.ContainsFunc(files, func(file plan.File) bool { return filetype.IsTerraform(file.Path) })
	_, err = parallel.Try(before.hubs, func(h *hubPair) (_ struct{}, err error) {
		h.changes, err = h.UnderEachDescription(ctx, editsTerraform)
		return struct{}{}, err
	})
	return err
}

// evaluateForTarget evaluates the two revisions for the branch that the change is merged into.
func (r Request) evaluateForTarget(ctx context.Context, before *base, head *tree.Revision) error {
	branches := revisions.Branches{Targets: before.branches}
	// Sources that track another branch than the default one mean a branch for each environment. If none
	// does, the change is on its way to the default branch, as in a stack of pull requests.
	isDefault := func(branch string) bool {
		return head.IsDefaultBranch(branch) || before.Fleet != nil && before.IsDefaultBranch(branch)
	}
	if len(branches.Targets) > 0 && head.Fleet != nil && !slices.ContainsFunc(branches.Targets, isDefault) {
		branches.OnlyTargets = true
		branches.DefaultIsGuessed = gitfs.Checkout(r.Head.Root).RecordedDefault(ctx) == ""
		err := r.evaluateOn(ctx, before, head, branches)
		tracksTarget := func(h *hubPair) bool {
			return slices.ContainsFunc(branches.Targets, h.Base.TracksBranch) || slices.ContainsFunc(branches.Targets, h.Head.TracksBranch)
		}
		if err != nil || slices.ContainsFunc(before.hubs, tracksTarget) {
			return err
		}
		branches = revisions.Branches{Targets: before.branches, DefaultIsGuessed: branches.DefaultIsGuessed}
	}
	return r.evaluateOn(ctx, before, head, branches)
}

func (r Request) evaluateOn(ctx context.Context, before *base, head *tree.Revision, branches revisions.Branches) error {
	// A pull request can name any URL, and the base follows its roots too. So both sides get the same restrictions.
	before.options = tree.Options{Branches: branches, Downloads: r.downloadsFor(ctx, before, branches)}
	evaluate := func(ctx context.Context, side func(*hubPair) *tree.Revision) error {
		_, err := parallel.Try(before.hubs, func(h *hubPair) (struct{}, error) {
			return struct{}{}, side(h).Evaluate(ctx, before.options)
		})
		return err
	}

	// The base's work ends early only if there will be no plan.
	baseCtx, skipBase := context.WithCancel(ctx)
	before.cancel = append(before.cancel, skipBase)
	evaluateBase := sync.OnceValue(func() error {
		return evaluate(baseCtx, func(h *hubPair) *tree.Revision { return h.Base })
	})
	go evaluateBase() //nolint:errcheck // the calls below return its error

	err := evaluate(ctx, func(h *hubPair) *tree.Revision { return h.Head })
	if err == nil && !before.isBorrowed {
		for _, each := range head.Hubs() {
			each.CheckMatches()
		}
		err = head.CheckStable(ctx)
	}
	if err != nil || !before.canCompare() {
		skipBase()
		_ = evaluateBase()
		return err
	}
	return evaluateBase()
}

func (r Request) downloadsFor(ctx context.Context, before *base, branches revisions.Branches) *download.Client {
	return before.downloads.Get(branches.OnlyTargets, func() *download.Client {
		return r.Session.Downloads.Restricted(func() []string { return r.ownURLs(ctx, before, branches) })
	})
}

// ownURLs returns the URLs that the base uses by its own roster and files. This is the only evaluation in a diff that
// may contact any host, so it sees nothing of the change.
func (r Request) ownURLs(ctx context.Context, before *base, branches revisions.Branches) []string {
	options := tree.Options{Branches: branches, IsUnmerged: before.hasUnmergedCommits}
	own := tree.Empty(r.Session)
	own.Repository = before.Repository
	var err error
	switch {
	case r.Fleet != nil:
		own.Repository = before.unmounted
		err = r.Fleet.join(own, r.Options)
	case before.isBorrowed:
		_, err = Infer(ctx, own, r.Head.File, infer.Options{Evaluation: options})
	case before.withoutRoster || before.Fleet == nil:
		return nil
	default:
		err = own.ReadRoster(own.Repository.FS, before.Fleet.File, r.Options)
	}
	if err != nil || own.EvaluateHubs(ctx, options) != nil {
		return nil
	}
	return lists.FlatMap(own.Hubs(), func(each *tree.Revision) []string { return each.RemoteURLs(ctx) })
}
