package gitfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// OpenAsCheckedOut lists a commit as a checkout would write it: with the files of its submodules, and through the
// smudge filters. Close the tree when done.
func (c Checkout) OpenAsCheckedOut(ctx context.Context, commit string) (*Tree, error) {
	t := newTree()
	return t, t.checkOut(ctx, c.runner(), commit, ".", nil)
}

// checkOut adds a commit to a folder. Where edited has a snapshot of a submodule's commit, that takes its place.
func (t *Tree) checkOut(ctx context.Context, from runner, commit, folder string, edited map[string]*Snapshot) error {
	entries, err := t.add(ctx, from, commit, folder)
	if err != nil {
		return err
	}
	if err := useFilters(ctx, from, commit, entries); err != nil {
		return err
	}
	for _, e := range entries {
		if !e.isSubmodule {
			continue
		}
		if snapshot := edited[e.pathInCommit]; snapshot != nil && snapshot.head == e.object {
			err = t.checkOut(ctx, snapshot.runner, snapshot.Everything, e.path, snapshot.submodules)
		} else {
			err = t.checkOutSubmodule(ctx, Checkout(from.dir), e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) checkOutSubmodule(ctx context.Context, parent Checkout, e *entry) error {
	stores, err := parent.submoduleStores(ctx, e.pathInCommit)
	if err != nil {
		return err
	}
	for _, store := range stores {
		if _, err := store.git(ctx, "cat-file", "-e", e.object+"^{tree}"); err == nil {
			return t.checkOut(ctx, store, e.object, e.path, nil)
		}
	}
	t.missing, e.isMissing = append(t.missing, e), true
	// The version that is checked out is used instead, so that the submodule's content does not look added or deleted.
	if own := parent.below(e.pathInCommit); own.has(".git") {
		if head, _ := own.Commit(ctx, "HEAD"); head != "" {
			return t.checkOut(ctx, own.runner(), head, e.path, nil)
		}
	}
	return nil
}

// submoduleStores lists the repositories that may have a submodule's commits: its checkout, what git keeps of a
// submodule that was removed, and the other submodules, since it may have moved.
func (c Checkout) submoduleStores(ctx context.Context, folder string) ([]runner, error) {
	var stores []runner
	if c.below(folder).has(".git") {
		stores = append(stores, c.below(folder).runner())
	}
	kept, err := c.runner().gitPath(ctx, "modules/"+folder)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(kept); err == nil {
		stores = append(stores, runner{dir: kept}.with("GIT_DIR="+kept, "GIT_WORK_TREE="+kept))
	}
	others, err := c.checkedOutSubmodules(ctx)
	return append(stores, lists.Map(others, func(other string) runner { return c.below(other).runner() })...), err
}

func (c Checkout) checkedOutSubmodules(ctx context.Context) ([]string, error) {
	if !c.has(".gitmodules") {
		return nil, nil
	}
	listing, err := c.git(ctx, "ls-files", "-z", "--stage")
	var folders []string
	for _, line := range split(listing, "\x00") {
		_, name, _ := strings.Cut(line, "\t")
		if strings.HasPrefix(line, submoduleMode) && c.below(name).has(".git") {
			folders = append(folders, name)
		}
	}
	return slices.Compact(folders), err
}

const submoduleMode = "160000"

// useFilters makes the files that have a filter attribute read through that filter.
func useFilters(ctx context.Context, from runner, commit string, entries []*entry) error {
	files := lists.Filter(entries, func(e *entry) bool { return e.mode.IsRegular() })
	listing, err := filterAttributes(ctx, from, commit, lists.Map(files, func(e *entry) string { return e.pathInCommit }))
	if err != nil {
		return err
	}
	fields := strings.Split(listing, "\x00") // for each file: its name, "filter", the value
	if len(fields) < 3*len(files) {
		return errors.New("git check-attr did not answer for every file")
	}
	for i, e := range files {
		if value := fields[3*i+2]; value != "unspecified" && value != "unset" {
			e.isFiltered = true
			e.content = func(object string) ([]byte, error) { return from.smudge(ctx, e.pathInCommit, object) }
		}
	}
	return nil
}

// filterAttributes goes by the commit's own .gitattributes files, since the change may edit those of the working tree.
// Before 2.40, git can read them only from an index.
func filterAttributes(ctx context.Context, from runner, commit string, names []string) (string, error) {
	scratch, err := cleanup.TempDir("roster-git-")
	if err != nil {
		return "", err
	}
	defer cleanup.Remove(scratch)
	from = from.with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == ".gitattributes" }) {
		// As in a full checkout: a sparse index would leave folders out.
		if _, err := from.git(ctx, "-c", "core.sparseCheckout=false", "read-tree", "--no-recurse-submodules", commit); err != nil {
			return "", err
		}
	}
	return from.gitWithPaths(ctx, names, "check-attr", "--cached", "-z", "--stdin", "filter")
}

// MissingSubmodules lists the submodules whose commit this clone does not have.
func (t *Tree) MissingSubmodules() []string {
	return lists.Map(t.missing, func(e *entry) string { return e.path })
}

// Unreadable lists the files that were opened, and that git could not supply.
func (t *Tree) Unreadable() []string {
	return t.where(func(e *entry) bool { return e.unreadable.Load() })
}

// Filtered lists the files that are stored through a clean filter.
func (t *Tree) Filtered() []string { return t.where(func(e *entry) bool { return e.isFiltered }) }

func (t *Tree) where(holds func(*entry) bool) (names []string) {
	for name, e := range t.entries {
		if holds(e) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// WasRead reports whether a file was opened, or a folder was looked into.
func (t *Tree) WasRead(name string) bool {
	e := t.entries[name]
	return e != nil && e.wasRead.Load()
}

// IsMissingSubmodule reports a folder of a Tree whose files the clone lacks.
func IsMissingSubmodule(folder fs.DirEntry) bool {
	info, _ := folder.Info() // an entry of a Tree always has it
	e, isInTree := info.(*entry)
	return isInTree && e.isMissing
}

// IsExecutable reports a file that git checks out with the executable bit.
func (t *Tree) IsExecutable(name string) bool {
	e := t.entries[name]
	return e != nil && e.isExecutable
}

// ObjectID identifies the content of a file, a folder or a submodule. It is "" if there is none.
func (t *Tree) ObjectID(name string) string {
	if e := t.entries[name]; e != nil {
		return e.object
	}
	return ""
}
