package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
)

// Reader reads the files of one repository, within the limits. Problems in the files go to Found;
// a Go error means that a file could not be read at all.
type Reader struct {
	FS    fs.FS
	Found *finding.List

	files, bytes int
}

// Glob lists the files that match a pattern relative to dir. Findings are reported at the given position.
func (r *Reader) Glob(dir, pattern string, at diag.Position) ([]string, error) {
	files, outside, err := glob(r.FS, dir, pattern)
	switch {
	case errors.Is(err, doublestar.ErrBadPattern):
		r.Found.Add(finding.NoMatch, at, "%q is not a valid pattern", pattern).
			Hint("close each [ and {, or escape it with a backslash")
	case err != nil:
		return nil, err
	case outside != "":
		r.reportOutside(outside, at)
	case len(files) == 0:
		r.Found.Add(finding.NoMatch, at, "%q matches no file", pattern).
			Hint("patterns start at the roster's folder and use forward slashes; * stays within a folder and ** crosses folders")
	case len(files) > limit.Files:
		r.Found.Add(finding.Limit, at, "%q matches more than %d files", pattern, limit.Files).Hint("narrow the pattern")
	case sizeOf(r.FS, files) > limit.InputBytes: // known before any is parsed
		r.Found.Add(finding.Limit, at, "%q matches more than %s", pattern, limit.Size(limit.InputBytes)).
			Hint("narrow the pattern")
	default:
		return files, nil
	}
	return nil, nil
}

func sizeOf(fsys fs.FS, files []string) (size int64) {
	for _, file := range files {
		if info, err := fs.Stat(fsys, file); err == nil { // else reading it will say why
			size += info.Size()
		}
	}
	return size
}

func (r *Reader) reportOutside(name string, at diag.Position) {
	r.Found.Add(finding.OutsideRepository, at, "%q %v", name, ErrOutside).
		Hint("Argo CD sees only the repository: move the file into it, and keep symlinks relative")
}

// Documents reads and parses a file. If the file is invalid, it adds a finding and returns false.
func (r *Reader) Documents(name string) (documents []*Node, ok bool, err error) {
	data, ok, err := r.Read(name)
	if !ok {
		return nil, false, err
	}
	documents, ok = Parse(name, data, r.Found)
	return documents, ok, nil
}

// Read returns a file's bytes. If the file is refused, it adds a finding and returns false.
func (r *Reader) Read(name string) (data []byte, ok bool, err error) {
	if r.exhausted() {
		return nil, false, nil // reported at the file that exceeded the limit
	}
	whole := diag.Position{File: name}
	data, err = ReadFile(r.FS, name)
	r.files, r.bytes = r.files+1, r.bytes+len(data)
	switch {
	case errors.Is(err, ErrOutside):
		r.reportOutside(name, whole)
	case errors.Is(err, ErrTooLarge):
		r.Found.Add(finding.Limit, whole, "the file %v", ErrTooLarge).Hint("split it into several files")
	case err != nil:
		return nil, false, err
	case r.exhausted():
		r.Found.Add(finding.Limit, whole, "the input is more than %d files or %s", limit.Files,
			limit.Size(limit.InputBytes)).
			Hint("narrow the patterns, or split the fleet into several rosters")
	default:
		return data, true, nil
	}
	return nil, false, nil
}

func (r *Reader) exhausted() bool { return r.files > limit.Files || r.bytes > limit.InputBytes }

// ErrTooLarge is returned for a file beyond limit.FileBytes.
var ErrTooLarge = errors.New("is larger than " + limit.Size(limit.FileBytes))

// ReadFile reads a regular file that lies within the repository and the size limit.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	resolved, err := RealPath(fsys, name)
	if err != nil {
		return nil, err
	}
	if info, err := fs.Stat(fsys, resolved); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := fsys.Open(resolved)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll reads a stream that lies within the size limit. Do not change the result.
func ReadAll(r io.Reader) ([]byte, error) {
	var data []byte
	var err error
	if file, isInMemory := r.(InMemory); isInMemory {
		data = slices.Clip(file.data)
	} else {
		data, err = io.ReadAll(io.LimitReader(r, limit.FileBytes+1))
	}
	if len(data) > limit.FileBytes {
		return nil, ErrTooLarge
	}
	return data, err
}

// ErrSprawling is wrapped by the error for a tree that is too wide or too deep.
var ErrSprawling = errors.New("too much to read")

// Subtree calls visit for every file below a folder, except those that skip rejects. Names are relative to the folder.
func Subtree(
	fsys fs.FS, dir string, skip func(name string, info fs.FileInfo) bool, visit func(name string, data []byte) error,
) error {
	resolved, err := RealPath(fsys, dir)
	if err != nil {
		return err
	}
	return (&subtree{fsys: fsys, top: dir, skip: skip, visit: visit}).folder(resolved, ".", 0)
}

type subtree struct {
	fsys  fs.FS
	top   string
	skip  func(string, fs.FileInfo) bool
	visit func(string, []byte) error
	seen  int // skipped entries too: symlinks can multiply a few folders without end
}

func (s *subtree) folder(resolved, below string, depth int) error {
	if depth > limit.ChartNesting {
		return fmt.Errorf("%w: folders or symlinks are nested more than %d deep", ErrSprawling, limit.ChartNesting)
	}
	entries, err := fs.ReadDir(s.fsys, resolved)
	if err != nil {
		return err
	}
	s.seen += len(entries)
	if s.seen > limit.Files {
		return fmt.Errorf("%w: more than %d files and folders", ErrSprawling, limit.Files)
	}
	for _, entry := range entries {
		name := path.Join(below, entry.Name())
		info, err := entry.Info()
		if err == nil && !IsGit(entry.Name()) && !s.skip(name, info) {
			err = s.entry(path.Join(resolved, entry.Name()), name, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *subtree) entry(at, name string, depth int) error {
	resolved, err := RealPath(s.fsys, at)
	var data []byte
	if err == nil {
		if info, err := fs.Stat(s.fsys, resolved); err == nil && info.IsDir() {
			return s.folder(resolved, name, depth+1)
		}
		data, err = ReadFile(s.fsys, resolved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path.Join(s.top, name), err)
	}
	return s.visit(name, data)
}

// InMemory is an open file that is read without a copy.
type InMemory struct {
	*bytes.Reader
	data []byte
	info fs.FileInfo
}

// OpenInMemory returns a file with some content.
func OpenInMemory(data []byte, info fs.FileInfo) InMemory {
	return InMemory{bytes.NewReader(data), data, info}
}

// Stat implements fs.File.
func (f InMemory) Stat() (fs.FileInfo, error) { return f.info, nil }

// Close implements fs.File.
func (InMemory) Close() error { return nil }
