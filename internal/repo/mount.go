package repo

import (
	"io/fs"
	"strings"
	"testing/fstest"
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

// WithContent returns a repository in which some of the files have other content.
func (r Repository) WithContent(files map[string][]byte) Repository {
	original, edited := r.FS, fstest.MapFS{}
	for name, data := range files {
		edited[name] = &fstest.MapFile{Data: data}
	}
	r.FS = &router{func(name string) (fs.FS, string) {
		if edited[name] != nil {
			return edited, name
		}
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
