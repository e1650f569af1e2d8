package tree

import (
	"context"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// Production is the files that a tree turns into objects.
type Production struct {
	OnHub, OnOtherClusters []string
	Folders                []string // in which it looks for more
	Read                   []string // all that its sources read, including those that Roster cannot follow
}

// Produced leaves out a source that may deploy to the hub and that Roster cannot follow, since nothing shows what that
// produces.
func (r *Revision) Produced(ctx context.Context) (Production, error) {
	p := Production{OnHub: slices.Clone(r.Roots.rendered), Read: slices.Clone(r.Roots.Files)}
	applications := lists.Filter(r.Applications, func(a *hub.Application) bool { return !a.IsPlaceholder })
	jobs, err := parallel.Try(applications, func(a *hub.Application) (*Job, error) { return r.Prepare(ctx, a) })
	if err != nil {
		return p, err
	}
	for i, a := range applications {
		p.Read = append(p.Read, jobs[i].Files...)
		switch render := r.walk.renders[a]; {
		case r.Registry.DeploysTo(a) == nil || render != nil && !render.HasResources():
		case r.OnHub(a):
			p.OnHub, p.Folders = append(p.OnHub, jobs[i].Files...), append(p.Folders, jobs[i].Folders...)
		default:
			p.OnOtherClusters, p.Folders = append(p.OnOtherClusters, jobs[i].Files...), append(p.Folders, jobs[i].Folders...)
		}
	}
	return p, nil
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
