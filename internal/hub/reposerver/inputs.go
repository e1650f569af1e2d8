package reposerver

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
)

// inputs is a record of what has been read.
type inputs struct {
	files, folders []string // of the current revision
	remotes        []string
	contents       []content // of every file, wherever it is from
	looked         []string  // every name that was opened, listed or looked up
}

type content struct {
	name   string
	digest Key
}

func (in *inputs) add(other inputs) {
	in.files = append(in.files, other.files...)
	in.folders = append(in.folders, other.folders...)
	in.remotes = append(in.remotes, other.remotes...)
}

// gathered is something that was worked out from a repository's files, once for all the jobs that need it.
type gathered[T any] struct {
	value  T
	err    error
	inputs inputs
	digest Key // of every file that was read, unless the caller knows that fewer of them matter
}

// gather calls read with a file system that records what it is asked for.
func gather[T any](r *repository, read func(fsys fs.FS, record *inputs) (T, error)) gathered[T] {
	var result gathered[T]
	result.value, result.err = read(recorder{r, &result.inputs}, &result.inputs)
	key := newKey()
	for _, file := range result.inputs.contents {
		key.text(file.name)
		key.digest(file.digest)
	}
	result.digest = key.sum()
	result.inputs.contents = nil
	result.inputs.files = lists.SortedSet(result.inputs.files)
	result.inputs.folders = lists.SortedSet(result.inputs.folders)
	return result
}

// recorder is a repository's file system. Its callers resolve symlinks themselves, with source.RealPath.
type recorder struct {
	*repository
	record *inputs
}

// look skips a repeat, since a file is resolved, looked up and opened in turn.
func (r recorder) look(name string) {
	if looked := r.record.looked; len(looked) == 0 || looked[len(looked)-1] != name {
		r.record.looked = append(r.record.looked, name)
	}
}

func (r recorder) noteFile(name string, digest Key) {
	r.record.contents = append(r.record.contents, content{name, digest})
	if r.current {
		r.record.files = append(r.record.files, name)
	}
}

func (r recorder) noteFolder(name string) {
	if r.current {
		r.record.folders = append(r.record.folders, name)
	}
}

func (r recorder) Open(name string) (fs.File, error) {
	info, err := r.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return r.fsys.Open(name)
	}
	file, err := r.contents.get(r.fsys, name, readContent)
	r.noteFile(name, file.digest)
	if err != nil {
		return nil, err
	}
	return source.OpenInMemory(file.data, info), nil
}

func (r recorder) Lstat(name string) (fs.FileInfo, error) {
	r.look(name)
	info, err := r.infos.get(r.fsys, name, fs.Lstat)
	if err != nil {
		r.noteFolder(path.Dir(name))
	}
	return info, err
}

// IsRealPath reports a clean path that exists, and leads through no symlink. It is for source.RealPath.
func (r recorder) IsRealPath(name string) bool {
	r.look(name)
	return r.isRealPath(name)
}

func (r *repository) isRealPath(name string) bool {
	return r.realPaths.Get(name, func() bool {
		if !fs.ValidPath(name) || source.IsGit(path.Base(name)) {
			return false
		}
		if name != "." && !r.isRealPath(path.Dir(name)) {
			return false
		}
		info, err := r.infos.get(r.fsys, name, fs.Lstat)
		return err == nil && info.Mode()&fs.ModeSymlink == 0
	})
}

func (r recorder) Stat(name string) (fs.FileInfo, error) { return r.Lstat(name) }

func (r recorder) ReadLink(name string) (string, error) {
	r.look(name)
	target, err := fs.ReadLink(r.fsys, name)
	r.noteFile(name, keyOf("symlink", target))
	return target, err
}

func (r recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	r.look(name)
	r.noteFolder(name)
	entries, err := r.listings.get(r.fsys, name, fs.ReadDir)
	return slices.Clone(entries), err
}

// remote is the engines' way to other repositories. It records what it is asked for.
type remote struct {
	server *Server
	record *inputs
}

func (r remote) Open(ctx context.Context, url, revision string) (repo.Repository, error) {
	found := r.server.open(ctx, address{url: url, revision: revision})
	r.record.remotes = append(r.record.remotes, found.remote)
	if found.err != nil {
		return repo.Repository{}, found.err
	}
	return repo.Repository{FS: recorder{found.repository, r.record}}, nil // the engines only read its files
}

func (r remote) Chart(ctx context.Context, repoURL, name, version string) (*download.Chart, error) {
	r.record.remotes = append(r.record.remotes, mask.URL(repoURL))
	chart, err := r.server.config.Downloads.Chart(ctx, repoURL, name, version)
	if err == nil {
		r.record.contents = append(r.record.contents, content{name, keyOf(chart.Digest)})
	}
	return chart, err
}

func (r remote) File(ctx context.Context, url string) ([]byte, error) {
	r.record.remotes = append(r.record.remotes, mask.URL(url))
	file, err := r.server.download(ctx, url)
	r.record.contents = append(r.record.contents, content{url, file.digest})
	return file.data, err
}

// answers holds what a file system has said about each name, since many sources share a base, a chart or a values file.
type answers[T any] struct{ byName parallel.Results[string, T] }

func (a *answers[T]) get(fsys fs.FS, name string, ask func(fs.FS, string) (T, error)) (T, error) {
	return a.byName.Get(name, func() (T, error) { return ask(fsys, name) })
}

func readContent(fsys fs.FS, name string) (file, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return file{}, err
	}
	defer opened.Close()
	data, err := source.ReadAll(opened)
	return file{data: data, digest: sha256.Sum256(data)}, err
}
