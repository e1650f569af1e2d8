package repo

import (
	"io/fs"
	"strings"
)

// Mount returns a file system that has another one at a folder. Its top folder does not list that one.
func Mount(outer fs.FS, folder string, inner fs.FS) fs.FS {
	return &router{func(name string) (fs.FS, string) {
		if name == folder {
			return inner, "."
		}
		if below, isInside := strings.CutPrefix(name, folder+"/"); isInside {
			return inner, below
		}
		return outer, name
	}}
}

// Observed returns a repository that reports each name that is opened, listed or looked up. Goroutines share it.
func (r Repository) Observed(see func(name string)) Repository {
	original := r.FS
	r.FS = &router{func(name string) (fs.FS, string) {
		see(name)
		return original, name
	}}
	return r
}

// router is a file system that finds each name in another one.
type router struct {
	locate func(name string) (fs.FS, string)
}

func (r *router) Open(name string) (fs.File, error) {
	fsys, name := r.locate(name)
	return fsys.Open(name)
}

func (r *router) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(r.locate(name)) }
func (r *router) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(r.locate(name)) }
func (r *router) ReadLink(name string) (string, error)       { return fs.ReadLink(r.locate(name)) }
func (r *router) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(r.locate(name)) }
