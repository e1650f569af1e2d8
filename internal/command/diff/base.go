package diff

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// base is the revision that a change is compared with.
type base struct {
	*tree.Revision
	notes []plan.Note // how it differs from what was asked for

	withoutRoster bool
	// nested is the folder's path in the head's repository, if it is there.
	nested string

	// isBorrowed is set where neither side has a roster: it is inferred, or another repository's. The change's author did
	// not write it, so the errors that its tree already has do not fail the change.
	isBorrowed bool
	unmounted  repo.Repository // its files before the fleet's were added

	hubs      []*hubPair // once it is evaluated, with the roster's own first
	changed   func() ([]plan.File, error)
	downloads parallel.Memo[bool, *download.Client] // by Branches.OnlyTargets

	files    *gitfs.Tree  // nil for a folder
	file     string       // the roster, if the base is a commit
	branches []string     // that the change may land on
	options  tree.Options // that it was evaluated with
	cancel   []context.CancelFunc

	// hasUnmergedCommits reports whether a commit holds some of the change. It is nil for a folder.
	hasUnmergedCommits func(commit string) bool
}

func (b *base) close() {
	for _, cancel := range b.cancel {
		cancel()
	}
	if b.files != nil {
		_ = b.files.Close() // it was only read from
	}
}

// isCopy reports a copy of the roster's folder alone, or of the roster. It says nothing of the other files.
func (b *base) isCopy(head *tree.Revision) bool {
	hasOtherLayout := b.files == nil && b.Fleet != nil && head.Fleet != nil && b.Fleet.File != head.Fleet.File
	return b.Repository.SharesFiles || hasOtherLayout
}

func (b *base) changeTo(head *tree.Revision) tree.Change {
	return tree.Change{Base: b.Revision, Head: head, IsCopy: b.isCopy(head)}
}

func (b *base) changedFiles(head *tree.Revision) ([]plan.File, error) {
	if b.changed == nil {
		b.changed = sync.OnceValues(func() ([]plan.File, error) {
			if b.isCopy(head) {
				return b.changedInCopy(head)
			}
			return plan.ChangedFiles(b.Repository, head.Repository)
		})
	}
	return b.changed()
}

// changedInCopy compares the folders of two rosters that are side by side. A file that differs there is part of the
// change, although the tree may read neither.
func (b *base) changedInCopy(head *tree.Revision) ([]plan.File, error) {
	if b.Fleet == nil || head.Fleet == nil {
		return nil, nil
	}
	before, after := path.Dir(b.Fleet.File), path.Dir(head.Fleet.File)
	areSideBySide := strings.HasPrefix(repo.Relative(before, after), "../") && strings.HasPrefix(repo.Relative(after, before), "../")
	if !b.Repository.SharesFiles || !areSideBySide {
		return nil, nil
	}
	old, oldErr := fs.Sub(b.Repository.FS, before)
	updated, err := fs.Sub(head.Repository.FS, after)
	if err := cmp.Or(oldErr, err); err != nil {
		return nil, err
	}
	files, err := plan.ChangedFiles(repo.FromFS(old), repo.FromFS(updated))
	return lists.Map(files, func(file plan.File) plan.File {
		folder := after
		if file.Change == plan.Delete {
			folder = before
		}
		file.Path = path.Join(folder, file.Path)
		return file
	}), err
}

// withoutNested hides a base that is a folder of the head's repository, whose files are no part of the head.
func (b *base) withoutNested(head repo.Repository) repo.Repository {
	if b.nested != "" && !b.Repository.SharesFiles {
		all := head.Files
		head.Files = sync.OnceValues(func() ([]string, error) {
			files, err := all()
			return lists.Filter(files, func(file string) bool { return !strings.HasPrefix(file, b.nested+"/") }), err
		})
	}
	return head
}

// baseIsFolder tells a folder from a git ref.
func (r Request) baseIsFolder(ctx context.Context) (bool, error) {
	_, inGit := workspace.Checkout(r.Head.Root)
	if _, err := os.Stat(r.Base); err == nil {
		// A folder may have the same name as a branch. The folder is meant if it holds a roster.
		if !inGit || rosterIn(r.Base, r.Head.File) != "" {
			return true, nil
		}
		commit, _ := gitfs.Checkout(r.Head.Root).Commit(ctx, r.Base)
		return commit == "", nil
	}
	if !inGit {
		return false, fmt.Errorf("--base %s is not a folder, and %s is not in a git checkout", r.Base, r.Head.Show(r.Head.File))
	}
	return false, nil
}

// rosterIn tries the base as a copy of the whole repository, of the roster's folder, and of the roster.
func rosterIn(base, headFile string) string {
	for _, candidate := range []string{filepath.Join(base, headFile), filepath.Join(base, path.Base(headFile)), base} {
		if file, err := workspace.FileAt(candidate); err == nil {
			return file
		}
	}
	return ""
}

func (r Request) firstImport(repository repo.Repository) *base {
	revision := tree.Empty(r.Session)
	revision.Repository = repository
	return &base{Revision: revision, withoutRoster: true, notes: []plan.Note{{Kind: plan.FirstImport}}}
}

// borrow makes the base one of a change in which neither side has a roster.
func (b *base) borrow() { b.isBorrowed, b.withoutRoster, b.notes = true, false, nil }

func (r Request) folderBase(ctx context.Context, ignoresRoster bool) (*base, error) {
	file := rosterIn(r.Base, r.Head.File)
	if file == "" || ignoresRoster {
		files, err := workspace.Confine(r.Base)
		if err != nil {
			return nil, err
		}
		b := r.firstImport(repo.FromFS(files))
		b.nested, _ = r.Head.Within(r.Base)
		return b, nil
	}
	w, err := workspace.OpenCopy(file, r.Head)
	if err != nil {
		return nil, err
	}
	repository := repo.OnDisk(ctx, w)
	repository.Identify, repository.SharesFiles = repo.OnDisk(ctx, r.Head).Identify, w.Root == r.Head.Root
	revision, err := tree.Generate(repository, w.File, r.Options, r.Session)
	if err != nil {
		return nil, err
	}
	nested, _ := r.Head.Within(w.Root)
	return &base{Revision: revision, nested: nested}, nil
}
