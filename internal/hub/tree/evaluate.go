package tree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// Options say how to evaluate a revision.
type Options struct {
	NoRender  bool             // render no source, and so follow only what is in the roster and its files
	Downloads *download.Client // nil for one that may contact any host
	Branches  revisions.Branches
	// IsUnmerged, if it is set, names the commits of this repository that must not be read.
	IsUnmerged func(commit string) bool

	secrets *liveSecrets // set by OnLiveHub
}

// Evaluate works out what is on the hub. It renders the roster's charts, and the sources of the Applications
// that deploy to the hub, since those may hold more Applications. Render renders any other.
func (r *Revision) Evaluate(ctx context.Context, options Options) error {
	if r.Fleet == nil {
		return nil
	}
	if err := r.evaluate(ctx, options, argocd.Installation{}); err != nil {
		return err
	}
	// Argo CD's settings decide how the tree is rendered, and are often in the tree themselves.
	inTree := r.installation()
	inTree.Release = *cmp.Or(r.imageRelease, &inTree.Release)
	settings := argocd.NewSettings(r.Fleet, inTree)
	if !settings.RendersLike(r.Settings) {
		return r.evaluate(ctx, options, inTree)
	}
	r.Settings = settings
	return nil
}

func (r *Revision) evaluate(ctx context.Context, options Options, inTree argocd.Installation) error {
	r.found, r.Hub = nil, emptyHub(r.Fleet, inTree)
	r.Lines = &source.Lines{FS: r.Repository.FS}
	defer r.finishFindings()
	r.connect(ctx, options)
	r.jobs, r.crds = parallel.Results[*hub.Application, *Job]{}, nil
	w := newWalk(ctx, r, options)
	r.walk = w
	if err := w.readStatic(); err != nil || !r.Valid() {
		return err
	}
	if err := r.renderCharts(ctx); err != nil {
		return err
	}
	if err := w.run(); err != nil {
		return err
	}
	kube.CheckProtect(r.Fleet, &r.found)
	r.checkStoredLabels()
	return nil
}

func (r *Revision) connect(ctx context.Context, options Options) {
	downloads := cmp.Or(options.Downloads, r.Session.Downloads.Trusted())
	r.resolver = r.newResolver(ctx, options, downloads)
	r.server = reposerver.New(reposerver.Config{
		Repositories: r.resolver, Downloads: downloads, Workers: r.Session.Workers, Version: r.Settings.Release,
		Namespace: r.Fleet.Namespace, WithTagPrefix: r.resolver.WithTagPrefix,
		BuildOptions: r.Settings.Get(argocd.KustomizeBuildOptionsKey), BuildOptionsAreUnknown: !r.Settings.KnowsConfig,
		Shared: r.Session.sharedFor(options.Downloads), Cache: r.cache(options), Wrapper: r.wrapperOf,
	})
}

func (r *Revision) renderCharts(ctx context.Context) (err error) {
	renderer := chart.NewRenderer(r.Repository.FS, cmp.Or(r.written, r.Fleet), r.Session.Workers)
	renderer.Progress, renderer.Seed = r.Session.Progress, r.Session.Seed
	r.Releases, err = renderer.RenderAll(ctx, &r.found)
	r.releases = lists.KeyBy(r.Releases, func(each *chart.Rendered) releaseKey { return releaseKey{each.Chart.Name, each.Cluster.Name} })
	return err
}

// run goes round until the renders bring nothing new. Each round reaches one level deeper, and a cluster that
// it finds makes every ApplicationSet run again. An Application that is met twice has the same identity
// both times, so a cycle ends by itself.
func (w *walk) run() error {
	for range limit.TreeDepth {
		if err := w.assemble(); err != nil {
			return err
		}
		changed, err := w.renderHubApplications()
		if errors.Is(err, errTreeTooLarge) {
			w.refuse(err.Error())
			return nil
		}
		if err != nil || !changed {
			w.finish()
			return err
		}
	}
	w.refuse(fmt.Sprintf("Applications create one another more than %d levels deep", limit.TreeDepth))
	return nil
}

var errTreeTooLarge = fmt.Errorf("the sources of Applications hold more than %d Applications and ApplicationSets", limit.TreeSize)

// IsPastLimit reports a tree that was too deep or too large to be followed to its end.
func (r *Revision) IsPastLimit() bool { return r.walk != nil && r.walk.refused }

func (w *walk) refuse(cause string) {
	w.refused = true
	w.finish()
	w.found.Add(finding.Limit, w.Fleet.Source.Locate("roots"), "%s", cause).
		Hint("look for an Application that renders renamed copies of itself")
}

// OnHub reports whether an Application deploys to the cluster that Argo CD runs in.
func (r *Revision) OnHub(a *hub.Application) bool { return r.IsHub(r.Registry.DeploysTo(a)) }

// IsHub reports whether Argo CD runs in a cluster, which may be nil or of another revision.
func (r *Revision) IsHub(cluster *hub.Cluster) bool {
	if cluster == nil || cluster.IsHub() {
		return cluster != nil
	}
	if cluster.Entry == nil || cluster.Entry.Purpose != "platform" {
		return false
	}
	own := argocd.OwnCluster(r.Fleet)
	return own != nil && own.Name == cluster.Entry.Name
}

// IsHubAt is IsHub for a cluster's address.
func (r *Revision) IsHubAt(cluster hub.Address) bool {
	return cluster == hub.Local.Address() || r.IsHub(r.Registry.At(cluster))
}

// RemoteURLs lists every repository, registry and file elsewhere that the revision uses. It downloads the sources,
// since one may lead to further repositories.
func (r *Revision) RemoteURLs(ctx context.Context) []string {
	if r.resolver == nil {
		return nil
	}
	ofApplications := parallel.Map(r.Applications, func(a *hub.Application) []string {
		job, err := r.server.Prepare(ctx, r.request(a, nil))
		if err != nil {
			return nil
		}
		return job.Remotes
	})
	return lists.SortedSet(slices.Concat(ofApplications...), r.resolver.RemoteURLs(), r.Roots.remotes)
}

// TracksBranch reports whether a source follows this branch of the repository.
func (r *Revision) TracksBranch(branch string) bool {
	return slices.ContainsFunc(r.Applications, func(a *hub.Application) bool {
		return slices.ContainsFunc(a.Spec().AllSources(), func(from argocd.Source) bool {
			follows := from.TargetRevision == branch || from.TargetRevision == "refs/heads/"+branch
			return follows && r.resolver.IsOwn(from.RepoURL)
		})
	})
}

// HubResources returns all that the roots and the rendered Applications put on the hub itself, with the roots first.
func (r *Revision) HubResources() []kube.Placed {
	all := kube.Place(r.Roots.Resources, r.Fleet.Namespace)
	for _, a := range r.Applications {
		if render := r.walk.renders[a]; render != nil {
			all = append(all, kube.Place(render.Resources, a.Destination.Namespace.Text)...)
		}
	}
	return all
}

// installation finds Argo CD's own ConfigMaps and image. What an Application syncs wins over a root.
func (r *Revision) installation() (found argocd.Installation) {
	for _, placed := range r.HubResources() {
		switch {
		case placed.Key.Namespace != r.Fleet.Namespace:
		case placed.Kind == "ConfigMap" && placed.Name == argocd.ConfigMap:
			found.Config = object.Texts(placed.Object(), "data")
		case placed.Kind == "ConfigMap" && placed.Name == argocd.ParamsConfigMap:
			found.Params = object.Texts(placed.Object(), "data")
		case placed.Group == "apps" && strings.HasSuffix(placed.Name, "application-controller"):
			found.Release = releaseIn(placed.JSON)
		}
	}
	return found
}

var argoCDImage = regexp.MustCompile(`"image":"[^"]*\bargocd:v([23])\.(\d+)\.(\d+)`)

func releaseIn(workload []byte) (release fleet.Version) {
	if parts := argoCDImage.FindSubmatch(workload); parts != nil {
		_, _ = fmt.Sscan(string(bytes.Join(parts[1:], []byte(" "))), &release.Major, &release.Minor, &release.Patch) // all are digits
	}
	return release
}
