package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// ErrOutside is returned for a path that leaves the repository, by ".." or by a symlink, or that enters .git.
var ErrOutside = errors.New("leads outside the repository")

// IsGit reports git's own folder, which is no part of any commit, and where a CI checkout may keep a token.
func IsGit(name string) bool { return strings.EqualFold(name, ".git") }

// RealPath follows the symlinks in a path, and never looks beyond the root of the file system. It works on any
// fs.FS, including a git commit, where the operating system cannot resolve symlinks.
func RealPath(fsys fs.FS, name string) (string, error) {
	done, rest := ".", name
	if cache, isCache := fsys.(realPathCache); isCache {
		if cache.IsRealPath(name) {
			return name, nil
		}
		if fs.ValidPath(name) && cache.IsRealPath(path.Dir(name)) {
			done, rest = path.Dir(name), path.Base(name)
		}
	}
	const maxLinks = 40
	todo, links := strings.Split(rest, "/"), 0
	for len(todo) > 0 {
		next := path.Join(done, todo[0])
		todo = todo[1:]
		if !fs.ValidPath(next) || path.IsAbs(name) || IsGit(path.Base(next)) {
			return "", ErrOutside
		}
		info, err := fs.Lstat(fsys, next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		links++
		if links > maxLinks {
			return "", &fs.PathError{Op: "open", Path: name, Err: errors.New("too many levels of symbolic links")}
		}
		target, err := fs.ReadLink(fsys, next)
		if err != nil {
			return "", err
		}
		if path.IsAbs(target) {
			return "", ErrOutside
		}
		todo = append(strings.Split(target, "/"), todo...)
	}
	return done, nil
}

// realPathCache is a file system that remembers which names RealPath returns unchanged.
type realPathCache interface{ IsRealPath(name string) bool }

// walk wraps a file system for one glob, and records errors. The glob library skips what it cannot open, which
// would silently drop clusters.
type walk struct {
	fsys    fs.FS
	listed  map[string]string // a folder's real path, to the name it was first listed under
	outside string
	err     error
}

func (w *walk) note(name string, err error) {
	switch {
	case errors.Is(err, ErrOutside):
		w.outside = name
	case errors.Is(err, fs.ErrPermission):
		w.err = err
	}
}

func (w *walk) real(name string) (string, error) {
	resolved, err := RealPath(w.fsys, name)
	w.note(name, err)
	return resolved, err
}

func (w *walk) Open(name string) (fs.File, error) {
	resolved, err := w.real(name)
	if err != nil {
		return nil, err
	}
	return w.fsys.Open(resolved)
}

func (w *walk) Stat(name string) (fs.FileInfo, error) {
	resolved, err := w.real(name)
	if err != nil {
		return nil, err
	}
	return fs.Stat(w.fsys, resolved)
}

func (w *walk) ReadDir(name string) ([]fs.DirEntry, error) {
	resolved, err := w.real(name)
	if err != nil {
		return nil, err
	}
	first, again := w.listed[resolved]
	if again && first != name && name != resolved {
		return nil, nil // this ends a loop of symlinks
	}
	if !again {
		w.listed[resolved] = name
	}
	entries, err := fs.ReadDir(w.fsys, resolved)
	w.note(name, err)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return IsGit(e.Name()) }), err
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// EscapeGlob returns the pattern that matches just this path.
func EscapeGlob(name string) string { return globEscaper.Replace(name) }

// glob returns the real paths of the matching files, sorted, or else a match that lies outside.
func glob(fsys fs.FS, dir, pattern string) (files []string, outside string, err error) {
	full := path.Join(EscapeGlob(dir), pattern)
	if path.IsAbs(pattern) || !fs.ValidPath(full) {
		return nil, pattern, nil
	}
	w := &walk{fsys: fsys, listed: map[string]string{}}
	matches, err := doublestar.Glob(w, full, doublestar.WithFilesOnly())
	if err != nil {
		return nil, "", err
	}
	for _, match := range matches {
		if isTemporaryFile(fsys, match) {
			continue
		}
		resolved, err := w.real(match)
		if err != nil && !errors.Is(err, ErrOutside) {
			return nil, "", fmt.Errorf("%s: %w", match, err)
		}
		files = append(files, resolved)
	}
	return lists.SortedSet(files), w.outside, w.err
}

// temporaryFileName matches what Emacs, Vim, LibreOffice and Microsoft Office leave beside an open file, the resource
// forks of macOS, and the configuration of SOPS.
var temporaryFileName = lazy.Regexp(`^(\.#.*|\..*\.sw[a-p]|\.~lock\..*#|~\$.*|\._.*|\.DS_Store|\.sops\.ya?ml)$`)

// isTemporaryFile reports a file that a pattern matches by accident. One that holds a cluster or a manifest counts,
// whatever its name, since leaving it out would prune what it registers.
func isTemporaryFile(fsys fs.FS, name string) bool {
	if !temporaryFileName().MatchString(path.Base(name)) {
		return false
	}
	data, _ := ReadFile(fsys, name) // a lock file of Emacs is a symlink to nothing
	documents, _ := Parse(name, data, new(finding.List))
	return !slices.ContainsFunc(documents, func(n *Node) bool { return n.Has("name") || n.Has("clusters") || n.Has("kind") })
}
