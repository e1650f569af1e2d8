// Package repo is one revision of the git repository that holds a roster: a working tree, a folder or a commit.
package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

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
	// SharesFiles is set for the base of a diff that is inside the head's repository, and is not a whole copy of it.
	SharesFiles bool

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

// IsRange reports a version range such as 1.2.*. It follows Argo CD, for which a tag such as 1.2 is no range.
func IsRange(revision string) bool {
	_, versionErr := semver.NewVersion(revision)
	_, rangeErr := semver.NewConstraint(revision)
	return versionErr != nil && rangeErr == nil
}

// NewestIn returns the name that has the prefix, and then the highest version in a range, or "".
func NewestIn(names []string, prefix, versions string) string {
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return ""
	}
	var newest *semver.Version
	for _, name := range names {
		text, hasPrefix := strings.CutPrefix(name, prefix)
		version, err := semver.NewVersion(text)
		if hasPrefix && err == nil && constraint.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	if newest == nil {
		return ""
	}
	return prefix + newest.Original()
}

// Opener finds the files that a source or a git generator names.
type Opener interface {
	// Open returns an *Unavailable error for a repository or revision that Roster does not have.
	Open(ctx context.Context, url, revision string) (Repository, error)
}

// Unavailable is the error for something that Argo CD can read and Roster cannot. What depends on it is unknown.
// The exception is the cause VersionMissing, on which Argo CD fails too.
type Unavailable struct {
	Cause  Cause
	What   string // a URL without its credentials, perhaps with a chart and a version; or a revision
	Detail string // of a failed download, or a missing version
}

// Cause says why something is unavailable.
type Cause int

// The causes.
const (
	NotDownloaded   Cause = iota // it is not in the cache, and --fetch was not given
	HostNotAllowed               // only the head of a diff names its host, and --allow-host does not
	DownloadFailed               // with the cause in Detail
	RevisionMissing              // this clone lacks the tag, branch or commit
	VersionMissing               // the chart repository's current index lacks the chart or its version
)

func (u *Unavailable) Error() string {
	switch u.Cause {
	case NotDownloaded:
		return u.What + " has not been downloaded"
	case HostNotAllowed:
		return u.What + " is on a host that the base does not use"
	case RevisionMissing:
		return "this clone does not have the revision " + u.What
	case VersionMissing:
		return fmt.Sprintf("cannot find %s: %s", u.What, u.Detail)
	}
	return fmt.Sprintf("cannot download %s: %s", u.What, u.Detail)
}

// IsVersionMissing reports whether an error is an *Unavailable with the cause VersionMissing.
func IsVersionMissing(err error) bool {
	unavailable, ok := errors.AsType[*Unavailable](err)
	return ok && unavailable.Cause == VersionMissing
}

// FoldersOf returns the folders that hold some files, at any depth, without the root.
func FoldersOf(files []string) map[string]bool {
	folders := map[string]bool{}
	for _, file := range files {
		for folder := path.Dir(file); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return folders
}

// Relative returns the way from a folder to a file. Both start at one place, such as the top of the repository.
func Relative(folder, name string) string {
	relative, _ := filepath.Rel(folder, name)
	return filepath.ToSlash(relative)
}
