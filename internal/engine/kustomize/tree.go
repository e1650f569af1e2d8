package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// tree is all that Kustomize can read: a request's files as its file system, and the downloaded files as
// its network. Kustomize's own in-memory file system has no symlinks, and refuses many valid file names.
type tree struct {
	filesys.FileSystem // an empty one, for the methods that a build does not use

	request Request
	root    string // what Kustomize sees before the request's paths; empty unless helm needs the files on disk
	files   map[string][]byte
	folders map[string]bool

	lastRead string // the real path of a file
	missed   bool   // Kustomize asked for something that was not gathered
}

func newTree(request Request) *tree {
	t := &tree{FileSystem: filesys.MakeFsInMemory(), request: request, files: map[string][]byte{}, folders: map[string]bool{}}
	for name, data := range request.Files {
		t.add(name, data)
	}
	for name, target := range request.Links {
		t.addFoldersAbove(name)
		t.addFoldersAbove(target)
	}
	return t
}

func (t *tree) add(name string, data []byte) {
	t.files[name] = data
	t.addFoldersAbove(name)
}

func (t *tree) addFoldersAbove(name string) {
	for dir := path.Dir(name); !t.folders[dir]; dir = path.Dir(dir) {
		t.folders[dir] = true
	}
}

// find returns the path in the request that Kustomize names, and its real path.
func (t *tree) find(name string) (named, resolved string, err error) {
	named, inside := strings.CutPrefix(path.Clean(name), t.root)
	resolved = cmp.Or(t.request.Links[named], named)
	if _, isFile := t.files[resolved]; inside && (isFile || t.folders[resolved]) {
		return named, resolved, nil
	}
	isProbe := slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
	t.missed = t.missed || !isProbe
	return "", "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// CleanedAbs returns the real folder of a path, and the name of the file if it is one.
func (t *tree) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	named, resolved, err := t.find(name)
	switch {
	case err != nil:
		return "", "", err
	case t.folders[resolved]:
		return filesys.ConfirmedDir(t.root + resolved), "", nil
	case t.request.Edited[named] != nil: // several folders may link to one file, and the edits hold for only one
		resolved = named
	}
	return filesys.ConfirmedDir(t.root + path.Dir(resolved)), path.Base(resolved), nil
}

// ReadFile implements filesys.FileSystem.
func (t *tree) ReadFile(name string) ([]byte, error) {
	named, resolved, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if t.folders[resolved] {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("is a directory")}
	}
	t.lastRead = resolved
	if edited := t.request.Edited[named]; edited != nil {
		return edited, nil
	}
	return t.files[resolved], nil
}

// RoundTrip answers Kustomize's HTTP requests from memory.
func (t *tree) RoundTrip(request *http.Request) (*http.Response, error) {
	data, found := t.request.URLs[request.URL.String()]
	if !found {
		t.missed = true
		return nil, errors.New("the file has not been downloaded")
	}
	t.lastRead = ""
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(data))}, nil
}

// writeToDisk writes every file below the root, with a copy in place of each symlink, and makes the folders.
func (t *tree) writeToDisk(folders []string) error {
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return err
	}
	defer root.Close()
	write := func(name string, data []byte) {
		err = cmp.Or(err, root.MkdirAll("."+path.Dir(name), 0o700), root.WriteFile("."+name, data, 0o600))
	}
	for name, data := range t.files {
		write(name, data)
	}
	for name, target := range t.request.Links {
		if data, isFile := t.files[target]; isFile {
			write(name, data)
		}
	}
	for _, folder := range folders {
		err = cmp.Or(err, root.MkdirAll("."+folder, 0o700))
	}
	return err
}
