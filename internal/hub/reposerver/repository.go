package reposerver

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// repository is the files of a git revision, a chart or an artifact, and all that has been worked out from them.
type repository struct {
	fsys    fs.FS
	current bool
	shared  *Shared
	version fleet.Version

	infos     answers[fs.FileInfo]
	listings  answers[[]fs.DirEntry]
	contents  answers[file]
	realPaths parallel.Memo[string, bool]

	// checkSymlinks fails if any symlink leads out of the repository. Argo CD then refuses all its sources.
	checkSymlinks func() error

	gathered parallel.Memo[any, any] // by the subject of gatherOnce
}

func (s *Server) newRepository(fsys fs.FS, current bool) *repository {
	r := &repository{fsys: fsys, current: current, shared: s.config.Shared, version: s.config.Version}
	r.checkSymlinks = sync.OnceValue(func() error { return checkSymlinks(fsys) })
	return r
}

func checkSymlinks(fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // a source that reads this folder reports it
		case entry.IsDir() && (entry.Name() == ".git" || gitfs.IsMissingSubmodule(entry)):
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink == 0:
			return nil
		}
		target, err := fs.ReadLink(fsys, name)
		if err == nil && (path.IsAbs(target) || !fs.ValidPath(path.Join(path.Dir(name), target))) {
			message := "the symlink " + name + " leads outside the repository, so Argo CD refuses every source in it"
			return &engine.Failure{Message: message, File: name}
		}
		return err
	})
}

// address is what a source names. Only a Helm repository has a chart.
type address struct{ url, chart, revision, tagPrefix string }

func addressOf(s argocd.Source) address {
	if isArtifact(s.RepoURL) {
		return address{url: s.RepoURL, revision: s.TargetRevision}
	}
	return address{url: s.RepoURL, chart: s.Chart, revision: s.TargetRevision, tagPrefix: s.TagPrefix}
}

func isArtifact(url string) bool { return strings.HasPrefix(url, "oci://") }

// opened is the result of looking an address up.
type opened struct {
	*repository        // or nil, after an error
	revision    string // as the build variables show it
	remote      string // the URL without its credentials
	err         error
}

func (s *Server) open(ctx context.Context, at address) opened {
	return s.opened.Get(at, func() opened {
		found, err := s.find(ctx, at)
		result := opened{revision: found.Commit, remote: mask.URL(at.url), err: err}
		switch {
		case err != nil:
		case found.Current:
			result.repository = s.config.Cache.current.Get(s.config.Version, func() *repository { return s.newRepository(found.FS, true) })
		default:
			result.repository = s.newRepository(found.FS, false)
		}
		return result
	})
}

func (s *Server) find(ctx context.Context, at address) (repo.Repository, error) {
	switch {
	case isArtifact(at.url):
		return s.config.Downloads.Artifact(ctx, at.url, at.revision)
	case at.chart == "" && at.tagPrefix != "" && argocd.TagPrefix.In(s.config.Version):
		tag, err := s.config.WithTagPrefix(ctx, at.url, at.tagPrefix, at.revision)
		if err != nil {
			return repo.Repository{}, err
		}
		return s.config.Repositories.Open(ctx, at.url, tag)
	case at.chart == "":
		return s.config.Repositories.Open(ctx, at.url, at.revision)
	}
	chart, err := s.config.Downloads.Chart(ctx, at.url, at.chart, at.revision)
	if err != nil {
		return repo.Repository{}, err
	}
	fsys, err := helm.Unpack(at.chart, chart.Archive)
	return repo.Repository{FS: fsys, Commit: chart.Version}, err
}

// file is the content of a file that many jobs may share.
type file struct {
	name   string // its real path, if it is in a repository
	data   []byte
	digest Key
}

func (r *repository) file(name string) gathered[file] {
	return gatherOnce(r, fileAt(name), func() gathered[file] {
		return gather(r, func(fsys fs.FS, _ *inputs) (file, error) {
			resolved, err := source.RealPath(fsys, name)
			if err != nil {
				return file{name: name}, err
			}
			data, err := source.ReadFile(fsys, resolved)
			return file{name: resolved, data: data, digest: sha256.Sum256(data)}, err
		})
	})
}

func (s *Server) download(ctx context.Context, url string) (file, error) {
	return s.files.Get(url, func() (file, error) {
		data, err := s.config.Downloads.File(ctx, url)
		return file{data: data, digest: sha256.Sum256(data)}, err
	})
}
