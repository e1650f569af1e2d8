package gitfs

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Tree is a commit's files. It lists them at once, and reads each when it is opened.
type Tree struct {
	entries map[string]*entry
	readers []*objectReader
	files   func() []string
	missing []*entry // the submodules whose commit is not in the clone
}

// Open lists a commit as it is stored: no filter runs, and a submodule is an empty folder. Close the tree when done.
func (c Checkout) Open(ctx context.Context, commit string) (*Tree, error) {
	t := newTree()
	_, err := t.add(ctx, c.runner(), commit, ".")
	return t, err
}

func newTree() *Tree {
	t := &Tree{entries: map[string]*entry{".": {path: ".", mode: fs.ModeDir}}}
	t.files = sync.OnceValue(func() []string { return t.where(func(e *entry) bool { return !e.IsDir() }) })
	return t
}

// add lists a commit or a tree object into a folder, and returns the new entries.
func (t *Tree) add(ctx context.Context, from runner, commit, folder string) ([]*entry, error) {
	listing, err := from.git(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	reader := newObjectReader(ctx, from)
	t.readers = append(t.readers, reader)
	var added []*entry
	for _, line := range split(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		mode, about, _ := strings.Cut(about, " ")
		kind, object, _ := strings.Cut(about, " ")
		e := &entry{path: name, pathInCommit: name, object: object, isSubmodule: kind == "commit"}
		if folder != "." {
			e.path = folder + "/" + name
		}
		e.content, e.isExecutable = reader.read, mode == "100755"
		if kind != "blob" {
			e.mode = fs.ModeDir
		} else if mode == "120000" {
			e.mode = fs.ModeSymlink
		}
		if parent := t.entries[path.Dir(e.path)]; parent != nil {
			t.entries[e.path] = e
			parent.children = append(parent.children, fs.FileInfoToDirEntry(e))
			added = append(added, e)
			reader.ahead.add(e)
		}
	}
	return added, nil
}

// Borrow reads the files that another tree has too through that tree, so that git is asked for each only once.
// The other tree must stay open for as long as this one is read.
func (t *Tree) Borrow(other *Tree) {
	for name, e := range t.entries {
		same := other.entries[name]
		if same != nil && same.object == e.object && !same.isFiltered && !e.isFiltered {
			e.content = same.content
		}
	}
}

// Close ends the git processes behind the tree.
func (t *Tree) Close() error {
	return errors.Join(lists.Map(t.readers, (*objectReader).close)...)
}

// Files lists the commit's files, sorted.
func (t *Tree) Files() ([]string, error) {
	return slices.Clone(t.files()), nil
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	for _, submodule := range t.missing {
		if name == submodule.path || strings.HasPrefix(name, submodule.path+"/") {
			submodule.wasRead.Store(true)
		}
	}
	if e := t.entries[name]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// read returns a file's content. For a file over the size limit, it keeps only enough to detect that.
func (t *Tree) read(name string) ([]byte, error) {
	if info, err := t.Lstat(name); err != nil || info.IsDir() {
		return nil, err
	}
	e := t.entries[name]
	e.wasRead.Store(true)
	data, err := e.content(e.object)
	if err != nil {
		e.unreadable.Store(true)
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

// Open does not follow a symlink; source.RealPath does, within the repository.
func (t *Tree) Open(name string) (fs.File, error) {
	data, err := t.read(name)
	if err != nil {
		return nil, err
	}
	return source.OpenInMemory(data, t.entries[name]), nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	target, err := t.read(name)
	return string(target), err
}

// Stat is the same as Lstat: like Open, it does not follow a symlink.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.Lstat(name) }

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	e := t.entries[name]
	if e == nil {
		_, err := t.Lstat(name)
		return nil, err
	}
	e.wasRead.Store(true)
	return slices.SortedFunc(slices.Values(e.children),
		func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// entry is a fs.FileInfo that has no size. Asking for sizes would make git fetch every file of a partial clone.
type entry struct {
	path         string
	pathInCommit string // differs from path within a submodule
	mode         fs.FileMode
	object       string
	children     []fs.DirEntry
	content      func(object string) ([]byte, error)

	isSubmodule, isMissing, isFiltered, isExecutable bool
	wasRead, unreadable                              atomic.Bool
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) Size() int64        { return 0 }
func (e *entry) Mode() fs.FileMode  { return e.mode | 0o444 }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

// HasSame reports whether another tree has the same at a name: nothing, a file with equal content, or a folder with
// equal names and types in it. Such a file then counts as read here if it was read there.
func (t *Tree) HasSame(other *Tree, name string) bool {
	own, theirs := t.entries[name], other.entries[name]
	switch {
	case len(t.missing)+len(other.missing) > 0: // what is needed of a missing submodule shows only by looking
		return false
	case own == nil || theirs == nil:
		return own == theirs
	case own.mode != theirs.mode || own.isFiltered || theirs.isFiltered || theirs.unreadable.Load():
		return false
	case own.IsDir():
		return slices.EqualFunc(own.children, theirs.children, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() && a.Type() == b.Type() })
	case own.object != theirs.object:
		return false
	}
	if theirs.wasRead.Load() {
		own.wasRead.Store(true)
	}
	return true
}
