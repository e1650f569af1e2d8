// Package workspace finds a roster on disk, and the repository around it.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
)

// DefaultFile is the roster's name within a folder.
const DefaultFile = "roster.yaml"

// Workspace is a roster within its repository.
type Workspace struct {
	FS   fs.FS
	Root string // the repository on disk
	File string // the roster's path within FS
	from string // the working directory, which paths are shown from
}

// Open takes a roster's file or folder. The repository is the nearest git checkout around it; failing
// that the working directory, if the roster lies below it; failing that the roster's own folder.
func Open(path string) (Workspace, error) {
	file, err := FileAt(path)
	if err != nil {
		return Workspace{}, err
	}
	dir, err := Real(filepath.Dir(file))
	if err != nil {
		return Workspace{}, err
	}
	here, err := Real(".")
	if err != nil {
		return Workspace{}, err
	}
	root, inGit := Checkout(dir)
	if below, _ := filepath.Rel(here, dir); !inGit && filepath.IsLocal(below) {
		root = here
	}
	inRoot, err := filepath.Rel(root, filepath.Join(dir, filepath.Base(file)))
	return Workspace{FS: os.DirFS(root), Root: root, File: filepath.ToSlash(inRoot), from: here}, err
}

// OpenCopy takes the roster in a copy of another workspace. Where the copy has the same layout, its
// root is at the same distance, even inside the other's checkout.
func OpenCopy(file string, of Workspace) (Workspace, error) {
	w, err := Open(file)
	if err != nil {
		return w, err
	}
	full := filepath.Join(w.Root, filepath.FromSlash(w.File))
	if root, same := strings.CutSuffix(full, string(filepath.Separator)+filepath.FromSlash(of.File)); same && root != "" {
		w.FS, w.Root, w.File = os.DirFS(root), root, of.File
	}
	return w, nil
}

// FileAt gives the roster file that a path names. Its error is fs.ErrNotExist where there is none.
func FileAt(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		for _, name := range []string{DefaultFile, "roster.yml", "roster.json"} {
			if _, err = os.Lstat(filepath.Join(path, name)); !errors.Is(err, fs.ErrNotExist) {
				return filepath.Join(path, name), err
			}
		}
		path = filepath.Join(path, DefaultFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w; name a roster's file or folder, or start one with `roster init`", path, fs.ErrNotExist)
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

// Checkout gives the top of the git checkout around an absolute folder, or else the folder.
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

// Show gives a path within the repository as the user would type it.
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

// Shown gives findings with their paths as the user would type them.
func (w Workspace) Shown(findings []diag.Finding) []diag.Finding {
	shown := make([]diag.Finding, len(findings))
	for i, f := range findings {
		f.Position.File, f.Other.File = w.Show(f.Position.File), w.Show(f.Other.File)
		shown[i] = f
	}
	return shown
}
