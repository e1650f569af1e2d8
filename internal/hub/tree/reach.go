package tree

import (
	"context"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
)

// Produced returns the files that the tree turns into objects, and the folders that it looks for them in. It leaves
// out a source that may deploy to the hub and that Roster cannot follow, since nothing shows what that produces.
func (r *Revision) Produced(ctx context.Context) (files, folders []string, err error) {
	files = slices.Clone(r.Roots.rendered)
	for _, a := range r.Applications {
		render := r.walk.renders[a]
		if r.Registry.DeploysTo(a) == nil || render != nil && !render.HasResources() {
			continue
		}
		job, err := r.Prepare(ctx, a)
		if err != nil {
			return nil, nil, err
		}
		files, folders = append(files, job.Files...), append(folders, job.Folders...)
	}
	return files, folders, nil
}

// GeneratorFiles returns the files that an ApplicationSet's git generators take parameters from.
func (r *Revision) GeneratorFiles(set *hub.ApplicationSet) []string {
	return r.walk.generated[generation{set, r.Registry}].Files
}

// RosterFiles returns what the generator and the sidecar read: the roster, its included files, and its charts'
// folders, values files and values templates.
func (r *Revision) RosterFiles() []string {
	f := r.written
	if f == nil {
		return nil
	}
	files := append([]string{f.File}, r.matches(f.Include)...)
	for _, access := range f.Access {
		if access.ValuesTemplate != "" {
			files = append(files, path.Join(path.Dir(f.File), access.ValuesTemplate))
		}
	}
	for _, c := range f.Charts {
		for _, release := range c.Releases {
			files = append(append(files, release.Path), release.ValueFiles...)
		}
	}
	return files
}

// Place says which files a source or a git generator reads.
type Place int

// The places.
const (
	Elsewhere       Place = iota // another repository, or a chart repository
	ThisRevision                 // the revision that is being evaluated
	OtherRevision                // a tag, a commit or another branch of this repository
	GuessedRevision              // HEAD, which is taken to be another branch only by a guess
)

// PlaceOf returns where a source's files are.
func (r *Revision) PlaceOf(from argocd.Source) Place {
	branches := r.resolver.Branches
	tracksHead := from.TargetRevision == "" || from.TargetRevision == "HEAD"
	switch {
	case from.Chart != "" || !r.resolver.IsOwn(from.RepoURL):
		return Elsewhere
	case r.resolver.IsCurrent(from.TargetRevision):
		return ThisRevision
	case tracksHead && branches.DefaultIsGuessed && r.resolver.Revision == "HEAD":
		return GuessedRevision
	}
	return OtherRevision
}

// IsDownloaded reports whether Roster has the other repository that a source names.
func (r *Revision) IsDownloaded(ctx context.Context, from argocd.Source) bool {
	_, err := r.resolver.Open(ctx, from.RepoURL, from.TargetRevision)
	return err == nil
}
