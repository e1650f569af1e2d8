// Package merge chooses the two revisions of a change in git: the tip of a branch, and what merging the working tree
// into it gives.
package merge

import (
	"cmp"
	"context"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// Request is a working tree, and the git ref that it is to be merged into.
type Request struct {
	Checkout gitfs.Checkout
	Snapshot *gitfs.Snapshot
	Tip      string
	Branches []string // that the change may land on
	// Identify returns the URLs and the default branches of the repository.
	Identify func() (urls, branches []string)

	mergeBase string
}

// Open records the working tree, and finds the ref. Close the result when done.
func Open(ctx context.Context, root, ref string) (*Request, error) {
	r := &Request{Checkout: gitfs.Checkout(root)}
	var target errgroup.Group
	target.Go(func() error { return r.findTarget(ctx, ref) })
	snapshot, err := r.Checkout.Snapshot(ctx)
	if targetErr := target.Wait(); targetErr != nil || err != nil {
		if err == nil {
			snapshot.Close()
		}
		return nil, cmp.Or(targetErr, err)
	}
	r.Snapshot = snapshot
	return r, nil
}

// Close removes the record of the working tree.
func (r *Request) Close() { r.Snapshot.Close() }

func (r *Request) findTarget(ctx context.Context, ref string) (err error) {
	r.Tip, r.mergeBase, err = r.Checkout.MergeBase(ctx, ref)
	if err != nil {
		return err
	}
	r.Branches = r.targetBranches(ctx, ref)
	urls, defaults := r.Checkout.Identify(ctx, r.Branches...)
	r.Identify = func() (_, _ []string) { return urls, defaults }
	return nil
}

// targetBranches returns the branch that the ref names. A bare commit may be the one before a push, the tip of a
// pull request's target, or a merge base, so every branch that contains it counts. HEAD~1 is HEAD's own history.
func (r *Request) targetBranches(ctx context.Context, ref string) []string {
	if branch := r.Checkout.BranchName(ctx, ref); branch != "" {
		return []string{branch}
	}
	if strings.HasPrefix(ref, "HEAD~") || strings.HasPrefix(ref, "HEAD^") {
		if branches := r.Checkout.BranchesAt(ctx, "HEAD"); len(branches) > 0 {
			return branches
		}
	}
	return r.Checkout.BranchesContaining(ctx, r.Tip)
}

// Result is what one version of the working tree comes to.
type Result struct {
	Base, Head string // a commit and a tree object
	// Failure is set if git could not merge. Base is then the merge base, and Head the working tree as it is.
	Failure error
}

// Merge merges a tree object into the tip.
func (r *Request) Merge(ctx context.Context, workingTree string) Result {
	if r.Tip == r.mergeBase {
		return Result{Base: r.Tip, Head: workingTree}
	}
	merged, err := r.Snapshot.Merge(ctx, workingTree, r.Tip)
	if err != nil {
		return Result{Base: r.mergeBase, Head: workingTree, Failure: err}
	}
	return Result{Base: r.Tip, Head: merged}
}

// UntrackedInUse leaves out the untracked files that make no difference to the head, such as a report beside the README.
func (r *Request) UntrackedInUse(head *gitfs.Tree) []string {
	all, _ := head.Files()
	isUntracked := lists.SetOf(r.Snapshot.Untracked)
	withTrackedFiles := repo.FoldersOf(lists.Filter(all, func(name string) bool { return !isUntracked[name] }))
	withTrackedFiles["."] = true
	return lists.Filter(r.Snapshot.Untracked, func(name string) bool {
		info, err := head.Lstat(name)
		isSubmodule := err == nil && info.IsDir()
		return isSubmodule || head.WasRead(name) || !withTrackedFiles[path.Dir(name)]
	})
}
