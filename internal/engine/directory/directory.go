// Package directory reads a folder of plain manifests as Argo CD's repo server does.
package directory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/jsonnet"
)

// skipMarker, anywhere in a file, hides that file from Argo CD.
const skipMarker = "+argocd:skip-file-rendering"

// Request is the files of one source, in the order of their objects.
type Request struct {
	Files   []File
	Jsonnet jsonnet.Environment // for the files that are programs
}

// File is one manifest file.
type File struct {
	Name string // in the repository
	Text []byte // as UTF-8
}

// Prepare gathers the manifest files in a folder, whose path holds no symlink. A problem in the input is an
// *engine.Failure.
func Prepare(fsys fs.FS, folder string, settings argocd.Directory, release fleet.Version) (Request, error) {
	var request Request
	selects, size := selector(settings), 0
	err := fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != folder && (!settings.Recurse || entry.Name() == ".git"):
			return fs.SkipDir
		case entry.IsDir() || !selects(strings.TrimPrefix(name, folder+"/")):
			return nil
		}
		text, isManifest, err := read(fsys, name)
		if !isManifest || argocd.SkipFileMarker.In(release) && bytes.Contains(text, []byte(skipMarker)) {
			return err
		}
		size += len(text)
		if size > limit.InputBytes {
			message := fmt.Sprintf("the manifests in %s are more than %s", folder, limit.Size(limit.InputBytes))
			return &engine.Failure{Message: message, TooLong: true}
		}
		request.Files = append(request.Files, File{Name: name, Text: text})
		return nil
	})
	if programs := lists.Filter(request.Files, File.isJsonnet); err == nil && len(programs) > 0 {
		names := lists.Map(programs, func(f File) string { return f.Name })
		request.Jsonnet, err = jsonnet.Gather(fsys, folder, names, settings.Jsonnet)
	}
	return request, err
}

// isJsonnet reports whether Argo CD evaluates the file as a program.
func (f File) isJsonnet() bool { return path.Ext(f.Name) == ".jsonnet" }

// selector returns the test for a file's path below the folder. In a pattern, * also matches a slash. An invalid
// pattern matches nothing.
func selector(settings argocd.Directory) func(name string) bool {
	include, includeErr := glob.Compile(settings.Include)
	exclude, excludeErr := glob.Compile(settings.Exclude)
	return func(name string) bool {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name))
		isIncluded := settings.Include == "" || includeErr == nil && include.Match(name)
		isExcluded := settings.Exclude != "" && excludeErr == nil && exclude.Match(name)
		return (isManifest || settings.DisableExtensionFilter) && isIncluded && !isExcluded
	}
}

// read skips a symlink that leads to nothing or to a folder.
func read(fsys fs.FS, name string) (text []byte, isManifest bool, err error) {
	resolved, err := source.RealPath(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, &engine.Failure{Message: fmt.Sprintf("%s: %v", name, err), File: name}
	}
	if info, err := fs.Stat(fsys, resolved); err != nil || !info.Mode().IsRegular() {
		return nil, false, err
	}
	data, err := source.ReadFile(fsys, resolved)
	if errors.Is(err, source.ErrTooLarge) {
		return nil, false, &engine.Failure{Message: fmt.Sprintf("%s %v", name, err), File: name, TooLong: true}
	}
	if err != nil {
		return nil, false, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return text, err == nil, err
}
