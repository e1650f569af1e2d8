package tree

import (
	"cmp"
	"context"
	"io/fs"
	"path"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// FleetFolder is where a revision shows the files of another repository that holds its roster.
const FleetFolder = "(fleet)"

// JoinFleet is for a revision of a repository that holds only sources. It takes the roster of the one that has the
// Applications, whose files stay as they are. The roster's file system is that of the other's, unless it was inferred.
func (r *Revision) JoinFleet(other *Revision, rosterFS fs.FS, options generator.Options) error {
	r.files.fleet = other
	file := path.Join(FleetFolder, other.Fleet.File)
	err := r.ReadRoster(repo.Mount(r.Repository.FS, FleetFolder, rosterFS), file, options)
	r.Repository.FS = repo.Mount(r.Repository.FS, FleetFolder, other.Repository.FS)
	for _, each := range r.otherHubs {
		each.Repository = r.Repository
	}
	return err
}

// HasOtherFleet reports a revision whose roster is in another repository.
func (r *Revision) HasOtherFleet() bool { return r.files.fleet != nil }

// ownRepository is what the roster says of the repository that the revision is of.
func (r *Revision) ownRepository() fleet.Repository {
	if r.HasOtherFleet() {
		return fleet.Repository{Revision: "HEAD"}
	}
	return r.Fleet.Repository
}

func (r *Revision) newResolver(ctx context.Context, options Options, downloads *download.Client) *revisions.Resolver {
	current, own := r.Repository, r.ownRepository()
	// Both sides of a diff get the same commit, or every source that uses ARGOCD_APP_REVISION would always differ.
	current.Current, current.Commit = true, r.Session.clone.Head(ctx)
	resolver := &revisions.Resolver{
		Current: current, URLs: append([]string{own.URL}, own.Aliases...), Revision: own.Revision,
		Branches: options.Branches, Clone: r.Session.clone, IsUnmerged: options.IsUnmerged, Downloads: downloads,
	}
	if r.HasOtherFleet() {
		resolver.Fleet = r.files.fleet.newResolver(ctx, Options{}, downloads)
	}
	return resolver
}

// rosterResolver opens the repository that holds the roster.
func (r *Revision) rosterResolver() *revisions.Resolver { return cmp.Or(r.resolver.Fleet, r.resolver) }
