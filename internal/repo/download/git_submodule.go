package download

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// mountedTree is a commit with its submodules in their folders, as Argo CD checks it out.
type mountedTree struct {
	tree   *gitfs.Tree
	mounts map[string]func() (repo.Repository, error)
}

// withSubmodules is done for each client, since its policy decides whether a submodule may be downloaded.
func (c *Client) withSubmodules(ctx context.Context, from address, opened *commit, depth int) repo.Repository {
	ctx = context.WithoutCancel(ctx) // the files are read after the call has returned
	files := mountedTree{tree: opened.tree, mounts: map[string]func() (repo.Repository, error){}}
	for folder, module := range opened.submodules {
		files.mounts[folder] = sync.OnceValues(func() (repo.Repository, error) {
			url, err := submoduleURL(from, module.url)
			if err != nil {
				return repo.Repository{}, unavailable(describe("the submodule", folder, "of", from.display()), err)
			}
			return c.git(ctx, url, module.commit, depth+1)
		})
	}
	return repo.Repository{
		FS:     files,
		Commit: opened.id,
		Files: sync.OnceValues(func() ([]string, error) {
			names, err := files.list()
			return names, unavailable(from.display(), err)
		}),
	}
}

func submoduleURL(parent address, url string) (string, error) {
	if url == "" {
		return "", errors.New(".gitmodules has no URL for it")
	}
	if strings.HasPrefix(url, "./") || strings.HasPrefix(url, "../") {
		if parent.Scheme == "ssh" && !strings.Contains(parent.raw, "://") {
			host := strings.TrimSuffix(parent.raw, parent.Path[1:])
			url = host + path.Join(parent.Path[1:], url)
		} else {
			url = parent.JoinPath(url).String()
		}
	}
	if parsed, err := parseAddress(url); err == nil && parsed.Scheme == "file" {
		return "", errors.New("a submodule cannot be a repository on this machine")
	}
	return url, nil
}

func (t mountedTree) list() ([]string, error) {
	names, _ := t.tree.Files() // a commit is listed when it is opened
	for _, folder := range slices.Sorted(maps.Keys(t.mounts)) {
		module, err := t.mounts[folder]()
		if err != nil {
			return nil, err
		}
		inner, err := module.Files()
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			names = append(names, folder+"/"+name)
		}
		if len(names) > limit.RepositoryEntries {
			return nil, fmt.Errorf("it has more than %d files with its submodules", limit.RepositoryEntries)
		}
	}
	slices.Sort(names)
	return names, nil
}

// within calls a function on the commit that holds a name, with the name relative to that commit.
func within[T any](t mountedTree, name string, read func(fs.FS, string) (T, error)) (none T, _ error) {
	for folder, mount := range t.mounts {
		inner, isInside := strings.CutPrefix(name+"/", folder+"/")
		if !isInside {
			continue
		}
		module, err := mount()
		if err != nil {
			return none, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		return read(module.FS, path.Clean(inner))
	}
	return read(t.tree, name)
}

func (t mountedTree) Open(name string) (fs.File, error) { return within(t, name, fs.FS.Open) }

func (t mountedTree) ReadDir(name string) ([]fs.DirEntry, error) { return within(t, name, fs.ReadDir) }

func (t mountedTree) ReadLink(name string) (string, error) { return within(t, name, fs.ReadLink) }

func (t mountedTree) Stat(name string) (fs.FileInfo, error) { return t.Lstat(name) }

func (t mountedTree) Lstat(name string) (fs.FileInfo, error) {
	if t.mounts[name] != nil {
		return t.tree.Lstat(name) // it is a folder, whatever it holds
	}
	return within(t, name, fs.Lstat)
}
