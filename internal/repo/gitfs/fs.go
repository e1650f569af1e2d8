package gitfs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// Tree is a commit's files. It lists them at once, and reads each when it is opened.
type Tree struct {
	entries map[string]*entry

	mutex   sync.Mutex
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
}

// Open lists a commit. Close the tree when done.
func (c Checkout) Open(commit string) (*Tree, error) {
	listing, err := c.git("ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	t := &Tree{entries: map[string]*entry{".": {name: ".", mode: fs.ModeDir}}, process: c.command("cat-file", "--batch")}
	for _, line := range split(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, object
		e := &entry{name: path.Base(name), object: fields[2]}
		if fields[1] != "blob" { // a folder, or a submodule, which is shown empty
			e.mode = fs.ModeDir
		} else if fields[0] == "120000" {
			e.mode = fs.ModeSymlink
		}
		if parent := t.entries[path.Dir(name)]; parent != nil {
			t.entries[name], parent.children = e, append(parent.children, fs.FileInfoToDirEntry(e))
		}
	}
	if t.ask, err = t.process.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := t.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	t.answers = bufio.NewReader(answers)
	return t, t.process.Start()
}

// Close ends the git process behind the tree.
func (t *Tree) Close() error { return errors.Join(t.ask.Close(), t.process.Wait()) }

// Files lists the commit's files, sorted.
func (t *Tree) Files() (files []string, _ error) {
	for name, e := range t.entries {
		if !e.IsDir() {
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return files, nil
}

func (t *Tree) find(name string) (*entry, error) {
	if e := t.entries[name]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// read keeps no more of a file than it takes to see that it is too large.
func (t *Tree) read(name string) (*entry, []byte, error) {
	e, err := t.find(name)
	if err != nil || e.IsDir() {
		return e, nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var object, kind string
	var size int
	_, _ = fmt.Fprintln(t.ask, e.object) // if git has gone, the answer is missing
	header, _ := t.answers.ReadString('\n')
	if _, err := fmt.Sscan(header, &object, &kind, &size); err != nil {
		return nil, nil, fmt.Errorf("git cannot read %s; in a partial clone, run `git fetch --refetch`", name)
	}
	data := make([]byte, min(size, limit.FileBytes+1))
	if _, err = io.ReadFull(t.answers, data); err == nil {
		_, err = t.answers.Discard(size - len(data) + 1)
	}
	return e, data, err
}

// Open does not follow a symlink; source.RealPath does, within the repository.
func (t *Tree) Open(name string) (fs.File, error) {
	e, data, err := t.read(name)
	if err != nil {
		return nil, err
	}
	return file{e, bytes.NewReader(data)}, nil
}

// Stat is Lstat, as with Open.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.Lstat(name) }

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	_, target, err := t.read(name)
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(e.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// entry is a fs.FileInfo without a size, which would make git fetch every file of a partial clone.
type entry struct {
	name     string
	mode     fs.FileMode
	object   string
	children []fs.DirEntry
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return 0 }
func (e *entry) Mode() fs.FileMode  { return e.mode | 0o444 }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

type file struct {
	*entry
	io.Reader
}

func (f file) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f file) Close() error               { return nil }
