package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/merge"
)

// gitChange is a request whose base is a git ref.
type gitChange struct {
	*merge.Request
	diff Request
}

// merged is the two sides of one version of the working tree.
type merged struct {
	merge.Result
	unknown    []hub.Unknown
	files      *gitfs.Tree // of the head
	listedBase atomic.Bool // something has listed all the files of the base
	listedHead atomic.Bool
}

func (r Request) runInGit(ctx context.Context) (Result, error) {
	request, err := merge.Open(ctx, r.Head.Root, r.Base)
	if err != nil {
		return Result{}, err
	}
	defer request.Close()
	return (&gitChange{request, r}).planWithAndWithoutUntracked(ctx)
}

func (c *gitChange) merge(ctx context.Context, workingTree string) *merged {
	m := &merged{Result: c.Merge(ctx, workingTree)}
	if m.Failure != nil {
		m.unknown = []hub.Unknown{plan.NotMerged(c.diff.Base, m.Failure)}
	}
	return m
}

func (m *merged) close() {
	if m.files != nil {
		_ = m.files.Close() // it was only read from
	}
}

// plan compares the target with the result of a merge. It leaves that result's files open, if it gets that far.
func (c *gitChange) plan(ctx context.Context, m *merged, submoduleEdits bool) (Result, error) {
	before, head, err := c.openBoth(ctx, m, submoduleEdits)
	if err != nil {
		return Result{}, err
	}
	defer before.close()

	err = c.diff.evaluateBoth(ctx, before, head)
	if missing := plan.NeededSubmodules(m.files, false); len(missing) > 0 && (err != nil || diag.HasErrors(head.Findings) && !before.isBorrowed) {
		return Result{}, fmt.Errorf("the submodule %s is not checked out; %s", missing[0], plan.CheckOutSubmodules)
	}
	if err != nil {
		return Result{}, err
	}
	if len(before.newErrors()) > 0 {
		return before.withoutComparison(head)
	}
	// Up to here, only a git generator lists every file, and it walks into submodules.
	baseWalked, headWalked := m.listedBase.Load(), m.listedHead.Load()
	p, err := c.diff.planFor(ctx, before, head)
	if err != nil {
		return Result{}, err
	}
	behind, err := c.harmWhileBehind(ctx, m, before, p)
	if err != nil {
		return Result{}, err
	}
	p.RosterFile = cmp.Or(p.RosterFile, before.file)
	p.Unknown = slices.Concat(m.unknown, plan.UnknownsOfGit(before.files, m.files, baseWalked, headWalked), p.Unknown, behind)
	return before.result(p, head), nil
}

func (c *gitChange) repository(files *gitfs.Tree, listed *atomic.Bool) repo.Repository {
	list := sync.OnceValues(func() ([]string, error) {
		listed.Store(true)
		return files.Files()
	})
	return repo.Repository{FS: files, Files: list, Identify: c.Identify}
}

// lastValidBase returns the base, or the commit that the hub still runs in its place: the sidecar applies nothing from
// an invalid roster.
func (c *gitChange) lastValidBase(ctx context.Context, m *merged, b *base) (*base, error) {
	if b.Valid() || lacksHub(b.Revision) || len(plan.NeededSubmodules(b.files, false)) > 0 || len(b.files.Unreadable()) > 0 {
		return b, nil
	}
	const furthest = 50
	earlier, err := c.Checkout.Ancestors(ctx, m.Base, furthest)
	if err != nil {
		b.close()
		return nil, err
	}
	for _, commit := range earlier {
		candidate, err := c.openEarlier(ctx, m, commit, b)
		if err == nil && candidate.Valid() {
			candidate.notes = slices.Concat([]plan.Note{{Kind: plan.EarlierBase, Subject: commit[:8]}}, b.notes, candidate.notes)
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

// openEarlier opens a commit before the base, with its roster if it has one. Close it, also after an error.
func (c *gitChange) openEarlier(ctx context.Context, m *merged, commit string, later *base) (*base, error) {
	b, err := c.openCommit(ctx, m, commit)
	if err != nil {
		return b, err
	}
	return b, c.generate(b, cmp.Or(rosterAt(b.files, later.file), rosterAt(b.files, c.diff.Head.File)))
}

// openCommit returns a base without a roster, until generate gives it one. Close it, also after an error.
func (c *gitChange) openCommit(ctx context.Context, m *merged, commit string) (*base, error) {
	files, err := c.Checkout.OpenAsCheckedOut(ctx, commit)
	b := c.diff.firstImport(c.repository(files, &m.listedBase))
	b.files, b.branches = files, c.Branches
	b.hasUnmergedCommits = func(other string) bool { return c.Checkout.SharesChange(ctx, other, c.Tip) }
	return b, err
}

// generate reads the base's roster, unless file is "".
func (c *gitChange) generate(b *base, file string) error {
	if file == "" {
		return nil
	}
	revision, err := tree.Generate(b.Repository, file, c.diff.Options, c.diff.Session)
	if err != nil {
		return fmt.Errorf("in the base: %w", err)
	}
	b.Revision, b.file, b.withoutRoster, b.notes = revision, file, false, nil
	return nil
}

// planWithAndWithoutUntracked counts untracked files as part of the change, since most are about to be added. But one
// may be a leftover that keeps a deleted folder alive, so the change must also do no more harm without them.
func (c *gitChange) planWithAndWithoutUntracked(ctx context.Context) (Result, error) {
	everything := c.merge(ctx, c.Snapshot.Everything)
	defer everything.close()
	result, err := c.plan(ctx, everything, true)
	p := result.Plan
	if p == nil {
		return result, err
	}
	untracked := c.UntrackedInUse(everything.files)
	if len(untracked) == 0 {
		return result, nil
	}
	tracked := c.merge(ctx, c.Snapshot.Tracked)
	defer tracked.close()
	withoutUntracked, _ := c.plan(ctx, tracked, false)
	other := withoutUntracked.Plan
	// If the change does not work at all without those files, they are part of it, and CI fails if they are forgotten.
	if other == nil || !other.HarmsMore(p) {
		return result, ctx.Err()
	}
	files := lists.Few(untracked, 1, func(name string) string { return name })
	if !c.Snapshot.HasUnstagedEdits && !p.HarmsMore(other) {
		other.Notes = append(other.Notes, plan.Note{Kind: plan.WithoutUntracked, Subject: files})
		return withoutUntracked, nil
	}
	unknown := plan.UnknownFile(untracked[0], hub.NotCommitted, "run `git add` for what belongs to the change, and remove the rest")
	unknown.Name, unknown.Detail = "what will be committed", files
	p.Unknown = slices.Insert(p.Unknown, 0, unknown)
	return result, nil
}
