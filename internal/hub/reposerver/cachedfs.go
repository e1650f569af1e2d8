package reposerver

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
)

// cachedFS asks a file system each question once, since many sources share a base, a chart or a values file.
type cachedFS struct {
	fsys fs.FS

	infos     parallel.Memo[string, answer[fs.FileInfo]]
	listings  parallel.Memo[string, answer[[]fs.DirEntry]]
	contents  parallel.Memo[string, file]
	realPaths parallel.Memo[string, bool]
}

type answer[T any] struct {
	value T
	err   error
}

func (c *cachedFS) lstat(name string) (fs.FileInfo, error) {
	got := c.infos.Get(name, func() answer[fs.FileInfo] {
		info, err := fs.Lstat(c.fsys, name)
		return answer[fs.FileInfo]{info, err}
	})
	return got.value, got.err
}

// isRealPath reports a clean path that exists, and leads through no symlink.
func (c *cachedFS) isRealPath(name string) bool {
	return c.realPaths.Get(name, func() bool {
		if !fs.ValidPath(name) || source.IsGit(path.Base(name)) {
			return false
		}
		if name != "." && !c.isRealPath(path.Dir(name)) {
			return false
		}
		info, err := c.lstat(name)
		return err == nil && info.Mode()&fs.ModeSymlink == 0
	})
}

func (c *cachedFS) readDir(name string) ([]fs.DirEntry, error) {
	got := c.listings.Get(name, func() answer[[]fs.DirEntry] {
		entries, err := fs.ReadDir(c.fsys, name)
		return answer[[]fs.DirEntry]{entries, err}
	})
	return slices.Clone(got.value), got.err
}

func (c *cachedFS) read(name string) file {
	return c.contents.Get(name, func() file {
		opened, err := c.fsys.Open(name)
		if err != nil {
			return file{err: err}
		}
		defer opened.Close()
		data, err := source.ReadAll(opened)
		return file{name: name, data: data, digest: sha256.Sum256(data), err: err}
	})
}

// openFile is a cached file that is being read.
type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f openFile) Close() error               { return nil }
