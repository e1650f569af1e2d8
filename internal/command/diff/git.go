package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// gitChange is a working tree, and the git ref that it is to be merged into.
type gitChange struct {
	Request
	checkout gitfs.Checkout
	snapshot *gitfs.Snapshot

	mergeBase, tip string
	branches       []string // that the change may land on
	identify       func() (urls, branches []string)
}

// merge is what one version of the working tree comes to.
type merge struct {
	base, head string // a commit and a tree object
	unknown    []hub.Unknown

	files      *gitfs.Tree // of the head
	listedBase atomic.Bool // something has listed all the files of the base
	listedHead atomic.Bool
}

func (r Request) runInGit(ctx context.Context) (*Plan, *tree.Revision, error) {
	c := gitChange{Request: r, checkout: gitfs.Checkout(r.Head.Root)}
	var target errgroup.Group
	target.Go(func() error { return c.findTarget(ctx) })
	snapshot, err := c.checkout.Snapshot(ctx)
	if err == nil {
		defer snapshot.Close()
	}
	if err := cmp.Or(target.Wait(), err); err != nil {
		return nil, nil, err
	}
	c.snapshot = snapshot
	return c.planWithAndWithoutUntracked(ctx)
}

func (c *gitChange) findTarget(ctx context.Context) error {
	var err error
	c.tip, c.mergeBase, err = c.checkout.MergeBase(ctx, c.Base)
	if err != nil {
		return err
	}
	c.branches = c.targetBranches(ctx)
	urls, defaults := c.checkout.Identify(ctx, c.branches...)
	c.identify = func() (_, _ []string) { return urls, defaults }
	return nil
}

// targetBranches returns the branch that the base names. A bare commit may be the one before a push, the tip of a
// pull request's target, or a merge base, so every branch that contains it counts. HEAD~1 is HEAD's own history.
func (c *gitChange) targetBranches(ctx context.Context) []string {
	if branch := c.checkout.BranchName(ctx, c.Base); branch != "" {
		return []string{branch}
	}
	if strings.HasPrefix(c.Base, "HEAD~") || strings.HasPrefix(c.Base, "HEAD^") {
		if branches := c.checkout.BranchesAt(ctx, "HEAD"); len(branches) > 0 {
			return branches
		}
	}
	return c.checkout.BranchesContaining(ctx, c.tip)
}

// merge merges a tree object into the target's tip. If it cannot, the tree is compared with the merge base.
func (c *gitChange) merge(ctx context.Context, workingTree string) *merge {
	if c.tip == c.mergeBase {
		return &merge{base: c.tip, head: workingTree}
	}
	merged, err := c.snapshot.Merge(ctx, workingTree, c.tip)
	if err == nil {
		return &merge{base: c.tip, head: merged}
	}
	unknown := hub.Unknown{Subject: hub.AGitInput, Name: "the result of merging into " + c.Base, Reason: hub.NotMerged, Touched: true}
	unknown.Detail = "git cannot merge it: " + err.Error()
	unknown.Remedy = "merge " + c.Base + " into this branch, or use git 2.38 or later in a full clone"
	if conflict, ok := errors.AsType[*gitfs.ConflictError](err); ok {
		unknown.Detail = conflict.Error()
		unknown.Remedy = "merge " + c.Base + " into this branch, or rebase it"
	}
	return &merge{base: c.mergeBase, head: workingTree, unknown: []hub.Unknown{unknown}}
}

// plan compares the target with the result of a merge. It leaves that result's files open, if it gets that far.
func (c *gitChange) plan(ctx context.Context, m *merge, submoduleEdits bool) (*Plan, *tree.Revision, error) {
	before, head, err := c.openBoth(ctx, m, submoduleEdits)
	if err != nil {
		return nil, nil, err
	}
	defer before.close()

	err = c.evaluateBoth(ctx, before, head)
	if missing := neededSubmodules(m.files, false); len(missing) > 0 && (err != nil || diag.HasErrors(head.Findings)) {
		return nil, nil, fmt.Errorf("the submodule %s is not checked out; %s", missing[0], checkOutSubmodules)
	}
	if err != nil || hasNewErrors(before, head) {
		return nil, head, err
	}
	// Up to here, only a git generator lists every file, and it walks into submodules.
	baseWalked, headWalked := m.listedBase.Load(), m.listedHead.Load()
	plan, err := c.planFor(ctx, before, head)
	if err != nil {
		return nil, nil, err
	}
	plan.rosterFile = cmp.Or(plan.rosterFile, before.file)
	plan.Unknown = slices.Concat(
		m.unknown,
		missingSubmodules(before.files, m.files, baseWalked, headWalked),
		unreadableFiles(before.files, m.files),
		filteredChanges(before.files, m.files),
		plan.Unknown,
	)
	return plan, head, nil
}

func (c *gitChange) repository(files *gitfs.Tree, listed *atomic.Bool) repo.Repository {
	list := sync.OnceValues(func() ([]string, error) {
		listed.Store(true)
		return files.Files()
	})
	return repo.Repository{FS: files, Files: list, Identify: c.identify}
}

// lastValidBase returns the base, or the commit that the hub still runs in its place: the sidecar applies nothing from
// an invalid roster.
func (c *gitChange) lastValidBase(ctx context.Context, m *merge, b *base) (*base, error) {
	if b.Valid() || len(neededSubmodules(b.files, false)) > 0 || len(b.files.Unreadable()) > 0 {
		return b, nil
	}
	const furthest = 50
	earlier, err := c.checkout.Ancestors(ctx, m.base, furthest)
	if err != nil {
		b.close()
		return nil, err
	}
	for _, commit := range earlier {
		candidate, err := c.openCommit(ctx, m, commit)
		if err == nil {
			err = c.generate(candidate, cmp.Or(rosterAt(candidate.files, b.file), rosterAt(candidate.files, c.Head.File)))
		}
		if err == nil && candidate.Valid() {
			candidate.notes = slices.Concat([]Note{{Kind: EarlierBase, Subject: commit}}, b.notes, candidate.notes)
			b.close()
			return candidate, nil
		}
		candidate.close()
		if err != nil {
			b.close()
			return nil, err
		}
	}
	return b, nil
}

// openCommit returns a base without a roster, until generate gives it one. Close it, also after an error.
func (c *gitChange) openCommit(ctx context.Context, m *merge, commit string) (*base, error) {
	files, err := c.checkout.OpenAsCheckedOut(ctx, commit)
	b := c.firstImport(c.repository(files, &m.listedBase))
	b.files, b.branches = files, c.branches
	b.hasUnmergedCommits = func(other string) bool { return c.checkout.SharesChange(ctx, other, c.tip) }
	return b, err
}

// generate reads the base's roster, unless file is "".
func (c *gitChange) generate(b *base, file string) error {
	if file == "" {
		return nil
	}
	revision, err := tree.Generate(b.Repository, file, c.Options, c.Session)
	if err != nil {
		return fmt.Errorf("in the base: %w", err)
	}
	b.Revision, b.file, b.withoutRoster, b.notes = revision, file, false, nil
	return nil
}
