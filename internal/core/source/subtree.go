package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// ErrSprawling is wrapped by the error for a tree that is too wide or too deep.
var ErrSprawling = errors.New("too much to read")

// Subtree calls visit for every file below a folder, except those that skip rejects. Names are relative to the folder.
func Subtree(
	fsys fs.FS, dir string, skip func(name string, info fs.FileInfo) bool, visit func(name string, data []byte) error,
) error {
	resolved, err := RealPath(fsys, dir)
	if err != nil {
		return err
	}
	return (&subtree{fsys: fsys, top: dir, skip: skip, visit: visit}).folder(resolved, ".", 0)
}

type subtree struct {
	fsys  fs.FS
	top   string
	skip  func(string, fs.FileInfo) bool
	visit func(string, []byte) error
	seen  int // skipped entries too: symlinks can multiply a few folders without end
}

func (s *subtree) folder(resolved, below string, depth int) error {
	if depth > limit.ChartNesting {
		return fmt.Errorf("%w: folders or symlinks are nested more than %d deep", ErrSprawling, limit.ChartNesting)
	}
	entries, err := fs.ReadDir(s.fsys, resolved)
	if err != nil {
		return err
	}
	s.seen += len(entries)
	if s.seen > limit.Files {
		return fmt.Errorf("%w: more than %d files and folders", ErrSprawling, limit.Files)
	}
	for _, entry := range entries {
		name := path.Join(below, entry.Name())
		info, err := entry.Info()
		if err == nil && !IsGit(entry.Name()) && !s.skip(name, info) {
			err = s.entry(path.Join(resolved, entry.Name()), name, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *subtree) entry(at, name string, depth int) error {
	resolved, err := RealPath(s.fsys, at)
	var data []byte
	if err == nil {
		if info, err := fs.Stat(s.fsys, resolved); err == nil && info.IsDir() {
			return s.folder(resolved, name, depth+1)
		}
		data, err = ReadFile(s.fsys, resolved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path.Join(s.top, name), err)
	}
	return s.visit(name, data)
}
