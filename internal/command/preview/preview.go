// Package preview takes one revision of a roster past its manifests, to the Applications and the rules over them.
package preview

import (
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Revision is a roster as it stands in a working tree, a folder or a commit.
type Revision struct {
	*generator.Result
	Repository appset.Repository

	// Evaluate sets these. With an invalid roster, they are empty.
	Registry *registry.Registry
	appset.Evaluation
	Releases []*chart.Rendered
	Findings []diag.Finding // of the roster and of the sets
}

// Generate reads a revision as far as the sidecar does.
func Generate(repository appset.Repository, file string, options generator.Options) (*Revision, error) {
	result, err := generator.Generate(repository.FS, file, options)
	if err != nil {
		return nil, err
	}
	return &Revision{Result: result, Repository: repository, Findings: result.Findings, Registry: registry.New(nil)}, nil
}

// Valid reports whether the sidecar would give manifests.
func (r *Revision) Valid() bool { return !diag.HasErrors(r.Result.Findings) }

// Evaluate works out the Applications. Sets in the files of also count as listed, if the files exist.
func (r *Revision) Evaluate(also []string) error {
	if r.Fleet == nil {
		return nil
	}
	var found finding.List
	sets, err := appset.Load(r.Repository.FS, r.Result, also, &found)
	if err != nil {
		return err
	}
	if r.Valid() {
		r.Registry = registry.FromManifests(r.Manifests)
		r.Evaluation = *appset.Evaluate(appset.Hub{Fleet: r.Fleet, Registry: r.Registry, Repository: r.Repository}, sets)
		if !r.Runaway {
			r.Releases = chart.RenderAll(r.Repository.FS, r.Fleet, &found)
		}
	}
	for _, u := range r.Unknown {
		if u.Membership {
			found.Warn("unknown", u.Position, "%s cannot be worked out offline: %s", u.What, u.Why).
				Hint("the Applications that depend on it are neither checked nor previewed")
		}
	}
	r.Findings = source.Finish(r.Repository.FS, slices.Concat(r.Result.Findings, found, r.Evaluation.Findings))
	return nil
}

// Objects are the manifests' objects.
func (r *Revision) Objects() document.Stream {
	stream := make(document.Stream, len(r.Manifests))
	for i := range r.Manifests {
		stream[i] = func() document.Object { return r.Manifests[i].Object() }
	}
	return stream
}

// Release renders one chart for one cluster. With findings that are errors, it gives no objects.
func (r *Revision) Release(name, cluster string) (document.Stream, error) {
	release, err := chart.Find(r.Fleet, name, cluster)
	if err != nil {
		return nil, err
	}
	var found finding.List
	objects := chart.Render(r.Repository.FS, r.Fleet, release, &found)
	if r.Findings = source.Finish(r.Repository.FS, slices.Concat(r.Result.Findings, found)); diag.HasErrors(found) {
		return nil, nil
	}
	return document.StreamOf(objects), nil
}

// SetFiles lists the hand-written sets' files.
func (r *Revision) SetFiles() (files []string) {
	if r.Fleet == nil {
		return nil
	}
	reader := source.Reader{FS: r.Repository.FS, Found: new(finding.List)} // Evaluate reports the faults
	for _, pattern := range r.Fleet.ExistingApplicationSets {
		matches, _ := reader.Glob(path.Dir(r.Fleet.File), pattern, diag.Position{})
		files = append(files, matches...)
	}
	return files
}

// OnDisk is the repository around a workspace. Git is asked only if a git generator needs it.
func OnDisk(w workspace.Workspace) appset.Repository {
	if top, inGit := workspace.Checkout(w.Root); inGit && top == w.Root {
		checkout := gitfs.Checkout(w.Root)
		return appset.Repository{FS: w.FS, Files: sync.OnceValues(checkout.Files), Identify: sync.OnceValues(checkout.Identify)}
	}
	return appset.Repository{FS: w.FS, Files: filesIn(w.FS), Identify: func() (_, branches []string) { return nil, []string{"main", "master"} }}
}

func filesIn(fsys fs.FS) func() ([]string, error) {
	return sync.OnceValues(func() (files []string, err error) {
		err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == ".git" && entry.IsDir() {
				return fs.SkipDir
			} else if err == nil && !entry.IsDir() {
				files = append(files, name)
			}
			return err
		})
		slices.Sort(files)
		return files, err
	})
}
