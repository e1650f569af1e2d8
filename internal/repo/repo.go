// Package repo is one revision of the git repository that holds a roster: a working tree, a folder or a commit.
package repo

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Repository is a revision's files, and the names by which Argo CD may refer to it.
type Repository struct {
	FS fs.FS
	// Commit is the revision's hash, as build variables show it. A working tree has that of its HEAD, or none.
	Commit string
	// Current is set for the revision that is being evaluated, and not for a tag, another branch or a download.
	Current bool

	Files    func() ([]string, error)         // sorted
	Identify func() (urls, branches []string) // its remotes, and its default branch
}

// OnDisk is the repository around a workspace. It runs git only when Files or Identify is called.
func OnDisk(ctx context.Context, w workspace.Workspace) Repository {
	if top, inGit := workspace.Checkout(w.Root); !inGit || top != w.Root {
		return FromFS(w.FS)
	}
	checkout := gitfs.Checkout(w.Root)
	return Repository{
		FS:       w.FS,
		Files:    sync.OnceValues(func() ([]string, error) { return checkout.Files(ctx) }),
		Identify: sync.OnceValues(func() (_, _ []string) { return checkout.Identify(ctx) }),
	}
}

// FromFS is a repository that git knows nothing about.
func FromFS(fsys fs.FS) Repository {
	return Repository{
		FS:       fsys,
		Files:    sync.OnceValues(func() ([]string, error) { return filesIn(fsys) }),
		Identify: func() (_, branches []string) { return nil, []string{"main", "master"} },
	}
}

func filesIn(fsys fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files = append(files, name)
		case entry.Name() == ".git":
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// WithPrefix returns the part of a sorted list of paths that starts with a prefix.
func WithPrefix(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	rest := sorted[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })]
}

var urlParts = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^@/]*@)?([^:/]*)(?::\d+/|[:/])?(.*?)(?:\.git)?/*$`)

// NormalizeURL keeps a git URL's host and path, so that the SSH and HTTPS forms of one repository are equal.
func NormalizeURL(url string) string {
	return urlParts.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
}

// Opener finds the files that a source or a git generator names.
type Opener interface {
	// Open returns an *Unavailable error for a repository or revision that Roster does not have.
	Open(ctx context.Context, url, revision string) (Repository, error)
}
