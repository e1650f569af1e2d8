// Package workspace finds a roster on disk, and the repository around it.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// DefaultFile is the roster's name within a folder.
const DefaultFile = "roster.yaml"

// FileNames are the names that a roster is looked for under, in order.
var FileNames = []string{DefaultFile, "roster.yml", "roster.json"}

// Workspace is a roster within its repository.
type Workspace struct {
	FS   fs.FS
	Root string // the repository on disk
	File string // the roster's path within FS
	from string // the working directory, which displayed paths are relative to
}

// Open opens a roster's file or folder. The repository is the nearest git checkout that contains it. Without a
// checkout it is the working directory, if that contains the roster, and otherwise the roster's own folder.
func Open(path string) (Workspace, error) {
	file, err := FileAt(path)
	if err != nil {
		return Workspace{}, err
	}
	w, err := Around(filepath.Dir(file))
	if err != nil {
		return Workspace{}, err
	}
	folder, _ := w.Within(filepath.Dir(file)) // the repository was chosen to hold it
	w.File = filepath.ToSlash(filepath.Join(folder, filepath.Base(file)))
	return w, nil
}

// Around opens the repository around any file or folder, as Open would for a roster there. It has no File.
func Around(path string) (Workspace, error) {
	dir, err := Real(path)
	here, hereErr := Real(".")
	if err := cmp.Or(err, hereErr); err != nil {
		return Workspace{}, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	root, inGit := Checkout(dir)
	if below, _ := filepath.Rel(here, dir); !inGit && filepath.IsLocal(below) {
		root = here
	}
	fsys, err := Confine(root)
	return Workspace{FS: fsys, Root: root, from: here}, err
}

// At opens the repository at an absolute folder, and shows paths from there. It has no File.
func At(root string) (Workspace, error) {
	fsys, err := Confine(root)
	return Workspace{FS: fsys, Root: root, from: root}, err
}

// Within returns a path that the user typed as one from the repository's root. The path need not exist.
func (w Workspace) Within(path string) (name string, isInside bool) {
	full, err := Real(path)
	if err != nil && filepath.IsAbs(path) {
		full = path
	} else if err != nil {
		full = filepath.Join(w.from, path)
	}
	name, err = filepath.Rel(w.Root, full)
	if err != nil || !filepath.IsLocal(name) {
		return "", false
	}
	return filepath.ToSlash(name), true
}

// OpenDeleted opens the git checkout in which a path used to name a roster. File is that path, which may be a folder.
func OpenDeleted(path string) (_ Workspace, inGit bool) {
	existing, rest := filepath.Clean(path), ""
	w, err := Around(existing)
	for err != nil && existing != filepath.Dir(existing) {
		rest = filepath.Join(filepath.Base(existing), rest)
		existing = filepath.Dir(existing)
		w, err = Around(existing)
	}
	if _, inGit := Checkout(w.Root); err != nil || !inGit {
		return Workspace{}, false
	}
	folder, _ := w.Within(existing) // the repository was chosen to hold it
	w.File = filepath.ToSlash(filepath.Join(folder, rest))
	return w, true
}

// Confine returns a folder as a file system that no path or symlink can leave, even if the folder changes while it
// is read. The folder stays open until the file system is garbage collected.
func Confine(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}

// OpenCopy opens the roster in a copy of another workspace. If the copy has the same layout, its root is the same
// number of folders above the roster, even when the copy is inside the other workspace's checkout.
func OpenCopy(file string, of Workspace) (Workspace, error) {
	w, err := Open(file)
	if err != nil {
		return w, err
	}
	full := filepath.Join(w.Root, filepath.FromSlash(w.File))
	root, sameLayout := strings.CutSuffix(full, string(filepath.Separator)+filepath.FromSlash(of.File))
	if !sameLayout || root == "" {
		return w, nil
	}
	w.Root, w.File = root, of.File
	w.FS, err = Confine(root)
	return w, err
}

// FileAt returns the roster file that a path names. Its error is fs.ErrNotExist where there is none.
func FileAt(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		for _, name := range FileNames {
			if _, err = os.Lstat(filepath.Join(path, name)); !errors.Is(err, fs.ErrNotExist) {
				return filepath.Join(path, name), err
			}
		}
		path = filepath.Join(path, DefaultFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w; name a roster's file or folder, or start one with `roster init`", path,
			fs.ErrNotExist)
	}
	return path, err
}

// Real is the absolute path, with symlinks followed.
func Real(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Checkout returns the root of the git checkout that contains an absolute folder. Without one, it returns the folder.
func Checkout(dir string) (root string, found bool) {
	for root = dir; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return root, true
		}
		if root == filepath.Dir(root) {
			return dir, false
		}
	}
}

// Show returns a path within the repository as the user would type it.
func (w Workspace) Show(name string) string {
	if name == "" {
		return ""
	}
	full := filepath.Join(w.Root, filepath.FromSlash(name))
	inRoot, _ := filepath.Rel(w.Root, w.from)
	if near, err := filepath.Rel(w.from, full); err == nil && (filepath.IsLocal(near) || filepath.IsLocal(inRoot)) {
		return near
	}
	return full
}

// Shown returns findings with their paths as the user would type them.
func (w Workspace) Shown(findings []diag.Finding) []diag.Finding {
	return lists.Map(findings, func(f diag.Finding) diag.Finding {
		f.Position.File, f.Other.File = w.Show(f.Position.File), w.Show(f.Other.File)
		return f
	})
}

// OpenFolder opens the repository around a folder that has no roster. File is that folder.
func OpenFolder(path string) (Workspace, error) {
	if _, err := os.ReadDir(path); err != nil {
		return Workspace{}, err
	}
	w, err := Around(path)
	w.File, _ = w.Within(path) // the repository was chosen to hold it
	return w, err
}
