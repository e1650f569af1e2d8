package repo

import (
	"io/fs"
	"maps"
	"slices"
	"sync"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// WithContent returns a repository in which some files have other content. They need not exist yet.
func (r Repository) WithContent(files map[string][]byte) Repository {
	original, listFiles := r.FS, r.Files
	isNew := func(name string) bool {
		_, err := fs.Lstat(original, name)
		return err != nil
	}
	edited := fstest.MapFS(lists.MapValues(files, func(data []byte) *fstest.MapFile { return &fstest.MapFile{Data: data} }))
	newFiles := lists.Filter(slices.Collect(maps.Keys(files)), isNew)
	newFolders := lists.SetOf(lists.Filter(slices.Collect(maps.Keys(FoldersOf(newFiles))), isNew))
	r.FS = &overlay{edited: edited, router: router{func(name string) (fs.FS, string) {
		if edited[name] != nil || newFolders[name] {
			return edited, name
		}
		return original, name
	}}}
	r.Files = sync.OnceValues(func() ([]string, error) {
		names, err := listFiles()
		return lists.SortedSet(names, newFiles), err
	})
	return r
}

// overlay is a router that lists the edited files in their folders.
type overlay struct {
	router
	edited fstest.MapFS
}

func (o *overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := o.router.ReadDir(name)
	edited, _ := o.edited.ReadDir(name) // most folders have no edited file
	if err != nil || len(edited) == 0 {
		return entries, err
	}
	return lists.SortedValues(lists.KeyBy(slices.Concat(entries, edited), fs.DirEntry.Name)), nil
}
