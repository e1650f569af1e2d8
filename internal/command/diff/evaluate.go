package diff

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// evaluateBoth evaluates the two revisions, and the change under each description of the hub.
func (r Request) evaluateBoth(ctx context.Context, before *base, head *tree.Revision) error {
	err := r.evaluateForTarget(ctx, before, head)
	if err == nil && errorsCouldBeOld(head) {
		before.changes, err = before.changeTo(head).UnderEachDescription(ctx, func() bool {
			files, _ := before.changedFiles(head) // the plan reports the error
			return slices.ContainsFunc(files, func(file plan.File) bool { return filetype.IsTerraform(file.Path) })
		})
	}
	return err
}

// evaluateForTarget evaluates the two revisions for the branch that the change is merged into.
func (r Request) evaluateForTarget(ctx context.Context, before *base, head *tree.Revision) error {
	if before.withoutRoster && head.Valid() {
		before.Adopt(head)
	}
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
		isTracked := slices.ContainsFunc(branches.Targets, before.TracksBranch) || slices.ContainsFunc(branches.Targets, head.TracksBranch)
		if err != nil || isTracked {
			return err
		}
		branches.OnlyTargets = false
	}
	return r.evaluateOn(ctx, before, head, branches)
}

func (r Request) evaluateOn(ctx context.Context, before *base, head *tree.Revision, branches revisions.Branches) error {
	forBase, forHead := r.optionsFor(before, head)
	forBase.Branches, forHead.Branches = branches, branches
	// A pull request can name any URL, and the base follows its roots too. So both sides get the same restrictions.
	downloads := r.Session.Downloads.Restricted(func() []string { return r.ownURLs(ctx, before, branches) })
	forBase.Downloads, forHead.Downloads = downloads, downloads

	before.options = forBase
	// The base's work ends early only if there will be no plan.
	baseCtx, skipBase := context.WithCancel(ctx)
	before.cancel = append(before.cancel, skipBase)
	evaluateBase := sync.OnceValue(func() error { return before.Evaluate(baseCtx, forBase) })
	go evaluateBase() //nolint:errcheck // the calls below return its error

	err := head.Evaluate(ctx, forHead)
	if err == nil {
		head.CheckMatches()
		err = head.CheckStable(ctx)
	}
	if err != nil || !errorsCouldBeOld(head) {
		skipBase()
		_ = evaluateBase()
		return err
	}
	return evaluateBase()
}

// ownURLs returns the URLs that the base uses by its own roster and files. This is the only evaluation in a diff that
// may contact any host, so it sees nothing of the change.
func (r Request) ownURLs(ctx context.Context, before *base, branches revisions.Branches) []string {
	if before.withoutRoster || before.Fleet == nil {
		return nil
	}
	own, err := tree.Generate(before.Repository, before.Fleet.File, r.Options, r.Session)
	if err != nil || own.Evaluate(ctx, tree.Options{Branches: branches, IsUnmerged: before.hasUnmergedCommits}) != nil {
		return nil
	}
	return own.RemoteURLs(ctx)
}

// optionsFor gives each side the other's hand-written files. An ApplicationSet that joins or leaves
// existingApplicationSets is on the hub all the same, as long as its file is there.
func (r Request) optionsFor(before *base, head *tree.Revision) (forBase, forHead tree.Options) {
	forBase.AlsoListed, forHead.AlsoListed = head.ListedFiles(), before.ListedFiles()
	if before.Repository.SharesFiles {
		forBase.AlsoListed = counterparts(forBase.AlsoListed, head, before.Revision)
		forHead.AlsoListed = counterparts(forHead.AlsoListed, before.Revision, head)
	}
	return forBase, forHead
}

// counterparts is for two rosters in one file system, such as sibling folders. A file of one corresponds to
// the file at the same place from the other roster's folder. Rosters in one folder have no such files.
func counterparts(files []string, from, to *tree.Revision) []string {
	if from.Fleet == nil || to.Fleet == nil {
		return nil
	}
	var all []string
	for _, file := range files {
		counterpart := path.Join(path.Dir(to.Fleet.File), repo.Relative(path.Dir(from.Fleet.File), file))
		if counterpart != file && filepath.IsLocal(counterpart) {
			all = append(all, counterpart)
		}
	}
	return all
}

// errorsCouldBeOld reports whether every error of the head is in a hand-written file. The rest can then be
// compared, provided that the base has the same errors.
func errorsCouldBeOld(head *tree.Revision) bool {
	return head.Valid() && !slices.ContainsFunc(head.Findings, func(f diag.Finding) bool {
		return f.Severity == diag.Error && (finding.Limit.Is(f) || !slices.Contains(head.Roots.Files, f.Position.File))
	})
}

// hasNewErrors reports whether the head has an error that keeps it from being compared.
func hasNewErrors(before *base, head *tree.Revision) bool {
	if !errorsCouldBeOld(head) {
		return true
	}
	old := slices.Concat(before.UnmaskedFindings(), before.changes[0].Base.UnmaskedFindings())
	return slices.ContainsFunc(head.UnmaskedFindings(), func(f diag.Finding) bool {
		isSame := func(old diag.Finding) bool {
			return old.Rule == f.Rule && old.Message == f.Message && old.Position.File == f.Position.File
		}
		return f.Severity == diag.Error && !slices.ContainsFunc(old, isSame)
	})
}
