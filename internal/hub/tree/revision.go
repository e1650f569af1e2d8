// Package tree follows one revision of a roster past its manifests, to everything that Argo CD makes of them:
// through ApplicationSets and Applications, at any depth, down to the resources on each cluster.
package tree

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// Revision is a roster as it is in a working tree, a folder or a commit.
type Revision struct {
	*generator.Result
	Repository repo.Repository
	Session    *Session
	Findings   []diag.Finding // of the roster, and of all that has been evaluated or rendered

	// Evaluate sets these. With an invalid roster, they are empty.
	Hub
	Lines    *source.Lines
	Releases []*chart.Rendered
	Roots    *Render // the objects under roots, and those of listed files that are no Applications or ApplicationSets

	written      *fleet.Fleet              // the roster as the sidecar reads it. Fleet differs under another description of the hub.
	description  *description              // set under another revision's description
	capabilities map[string]*fleet.Cluster // the entries whose kubeVersion and apiVersions count, if not its own
	imageRelease *fleet.Version            // counts in place of that of Argo CD's image in the tree, if it is set
	amendments   map[string][]Amendment    // by Application, in a revision from Edited

	files      *files
	isOtherHub bool
	otherHubs  []*Revision

	rosterFindings []diag.Finding // without the one that there is nothing to generate
	adopted        []*hub.Cluster // the unmanaged clusters of the roster that Adopt was given
	found          finding.List
	walk           *walk // of the last call of Evaluate
	resolver       *revisions.Resolver
	server         *reposerver.Server
	rendered       sync.Map // the key of each job that has run, to its resources
	jobs           parallel.Results[*hub.Application, *Job]
	crds           *crdIndex // nil until the walk has found Applications
	releases       map[releaseKey]*chart.Rendered
}

// Hub is the objects that one revision puts on the hub.
type Hub struct {
	Settings        *argocd.Settings
	Registry        *hub.Registry
	ApplicationSets []*hub.ApplicationSet
	Applications    []*hub.Application // sorted by name
	Projects        []*hub.Project
	Unknown         []hub.Unknown

	RootFiles   []string           // that patterns match, and that hold objects or do not parse
	RootSources []*hub.Application // one for each root that is a source
	Shadowed    []*kube.Resource   // objects under roots that an earlier root declares differently

	HasRosterApplication bool // an Application on the hub syncs the roster
	SecondRegistrations  []SecondRegistration
	// TreeFindings are the problems of the objects that come out of a render. Findings has them as warnings.
	TreeFindings finding.List
}

// Generate reads a revision as far as the sidecar does.
func Generate(repository repo.Repository, file string, options generator.Options, session *Session) (*Revision, error) {
	r := Empty(session)
	r.Repository = repository
	return r, r.ReadRoster(repository.FS, file, options)
}

// ReadRoster gives a revision that has no roster the one in a file system.
func (r *Revision) ReadRoster(fsys fs.FS, file string, options generator.Options) error {
	result, err := generator.Generate(fsys, file, options)
	if err != nil {
		return err
	}
	r.Result, r.written = result, result.Fleet
	r.rosterFindings = slices.DeleteFunc(slices.Clone(result.Findings), finding.NothingToGenerate.Is)
	if r.IsInferred() { // one side of a change may have no Application
		r.rosterFindings = slices.DeleteFunc(r.rosterFindings, finding.NoClusters.Is)
	}
	r.Findings, r.otherHubs = r.rosterFindings, nil
	if r.Fleet != nil && r.Valid() {
		r.otherHubs = lists.Map(r.Fleet.OtherHubs, r.otherHub)
	}
	return nil
}

// InferredRoster is the file name of a roster that exists only in memory, at the top of its repository.
const InferredRoster = "(inferred roster)"

// IsInferred reports whether the roster was worked out from the repository.
func (r *Revision) IsInferred() bool {
	return r.Fleet != nil && path.Base(r.Fleet.File) == InferredRoster
}

// Empty is a revision without a roster.
func Empty(session *Session) *Revision {
	return &Revision{
		Result: &generator.Result{}, Session: session, files: &files{},
		Hub: emptyHub(&fleet.Fleet{}, argocd.Installation{}), Roots: &Render{},
	}
}

func emptyHub(f *fleet.Fleet, inTree argocd.Installation) Hub {
	return Hub{Settings: argocd.NewSettings(f, inTree), Registry: hub.NewRegistry(nil)}
}

// IsDefaultBranch reports whether a branch is the repository's default branch, or repository.revision.
func (r *Revision) IsDefaultBranch(branch string) bool {
	resolver := revisions.Resolver{Current: r.Repository, Revision: r.ownRepository().Revision}
	return resolver.IsDefault(branch)
}

// RequireManifests makes it an error that a roster only describes a hub. Call it before emitting manifests.
func (r *Revision) RequireManifests() {
	r.rosterFindings, r.Findings = r.Result.Findings, r.Result.Findings
}

// Valid reports whether the roster itself has no error.
func (r *Revision) Valid() bool { return !diag.HasErrors(r.rosterFindings) }

// UnmaskedFindings returns the findings of Evaluate with their secrets, to compare and never to show.
func (r *Revision) UnmaskedFindings() []diag.Finding { return r.found }

// finishFindings brings Findings up to date.
func (r *Revision) finishFindings() {
	r.Findings = source.Finish(r.Repository.FS, slices.Concat(r.rosterFindings, r.found, r.TreeFindings.AsWarnings()))
}

// CheckStable renders each release of the roster's charts a second time, and warns if it comes out differently.
func (r *Revision) CheckStable(ctx context.Context) error {
	defer r.finishFindings()
	return chart.CheckStable(ctx, r.Releases, &r.found)
}

// Controller is the revision's ApplicationSet controller, for a hub with these clusters.
func (r *Revision) Controller(clusters *hub.Registry) appset.Controller {
	described := *r.Fleet
	described.ArgoCD = r.Settings.Release // which may come from the tree
	return appset.Controller{
		Fleet: &described, Registry: clusters, Repositories: r.resolver, Workers: r.Session.Workers, OnlyPreviews: r.onlyPreviews(),
		NewFileGlobbing: r.Settings.IsTrue(argocd.NewFileGlobbingKey),
	}
}

// onlyPreviews reports a roster that has roots, and no clusters or ApplicationSets of its own.
func (r *Revision) onlyPreviews() bool {
	f := r.Fleet
	if r.written == nil {
		f = r.description.of.Fleet
	}
	return (f.HasTree() || r.IsInferred()) && len(f.Clusters) == 0 && len(f.ApplicationSets) == 0
}

// Objects returns the objects that Roster emits.
func (r *Revision) Objects() object.Stream {
	return lists.Map(r.Manifests, func(m generator.Manifest) func() object.Object { return m.Object })
}

// Release renders one chart for one cluster. After a finding that is an error, it returns no objects.
func (r *Revision) Release(ctx context.Context, name, cluster string) (object.Stream, error) {
	release, err := chart.Find(r.Fleet, name, cluster)
	if err != nil {
		return nil, err
	}
	defer r.finishFindings()
	objects, err := chart.NewRenderer(r.Repository.FS, r.Fleet, r.Session.Workers).Render(ctx, release, &r.found)
	return object.StreamOf(objects), err
}

var rosterKey = regexp.MustCompile(`(?m)(?:^|")(?:clusters|include|roots|existingApplicationSets)"?:`)

// HasRosterKey reports a text with one of the keys that give a roster its clusters or roots.
func HasRosterKey(text string) bool { return rosterKey.MatchString(text) }

// LooksLikeRoster is a quick test, and Generate gives the exact answer.
func LooksLikeRoster(files fs.FS, name string) bool {
	if !filetype.IsYAML(name) && path.Ext(name) != ".json" {
		return false
	}
	data, err := source.ReadFile(files, name)
	return err == nil && HasRosterKey(source.Decode(data))
}

// OtherRoster evaluates another roster in the same files, for the same branches and with the same right to download.
// It returns nil for a file that is no valid roster.
func (r *Revision) OtherRoster(ctx context.Context, file string) *Revision {
	other, err := Generate(r.Repository, file, generator.Options{}, r.Session)
	if err != nil || other.Fleet == nil || !other.Valid() {
		return nil
	}
	if other.Evaluate(ctx, r.walk.options) != nil {
		return nil
	}
	return other
}
