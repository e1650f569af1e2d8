// Package chart renders a roster's Helm releases: it merges the values, runs Helm, and adds the mounts.
package chart

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo/progress"
)

// Find returns a chart's release for a cluster.
func Find(f *fleet.Fleet, name, cluster string) (*fleet.Release, error) {
	charts := lists.Map(f.Charts, func(c *fleet.Chart) string { return c.Name })
	if !slices.Contains(charts, name) {
		return nil, fmt.Errorf("unknown chart %q; %s", name, finding.Suggestion(name, "Declared", charts))
	}
	releases := f.Charts[slices.Index(charts, name)].Releases
	clusters := lists.Map(releases, func(r *fleet.Release) string { return r.Cluster.Name })
	if !slices.Contains(clusters, cluster) {
		hint := finding.Suggestion(cluster, "It has one for", clusters)
		return nil, fmt.Errorf("chart %s has no release for cluster %q here; %s", name, cluster, hint)
	}
	return releases[slices.Index(clusters, cluster)], nil
}

// Renderer renders the releases of one roster. Its methods report problems in the input as findings, and
// return an error only if a worker cannot be run.
type Renderer struct {
	Progress *progress.Line // or nil
	Seed     gotmpl.Seed

	fsys     fs.FS
	fleet    *fleet.Fleet
	workers  *worker.Pool
	clusters func() []any // for the standard values

	charts  parallel.Memo[string, loadedChart] // by path
	derived parallel.Memo[derivation, derivedValues]
}

type loadedChart struct {
	chart *helm.Chart
	err   error

	// stopped ends when a release of the chart reaches a limit. The others would take as long to say the same.
	stopped context.Context
	stop    context.CancelFunc
	report  *sync.Once
}

// NewRenderer returns a renderer for a valid roster.
func NewRenderer(fsys fs.FS, f *fleet.Fleet, workers *worker.Pool) *Renderer {
	return &Renderer{fsys: fsys, fleet: f, workers: workers, clusters: sync.OnceValue(func() []any { return clusterList(f) })}
}

// Render returns one release's objects, or nil and a finding.
func (r *Renderer) Render(ctx context.Context, release *fleet.Release, found *finding.List) ([]object.Object, error) {
	rendered, err := r.render(ctx, release, firstRender, found)
	return lists.Map(rendered, func(o helm.Rendered) object.Object { return o.Object }), err
}

// Rendered is a release with its objects.
type Rendered struct {
	*fleet.Release
	Objects []helm.Rendered

	renderer *Renderer

	second []helm.Rendered // rendered when first asked for
}

// RenderAll renders every release once. It leaves out those that fail.
func (r *Renderer) RenderAll(ctx context.Context, found *finding.List) ([]*Rendered, error) {
	for _, a := range r.fleet.Access {
		if a.ValuesTemplate == "" {
			continue
		}
		if _, err := r.Derive(ctx, a, a.ValuesTemplate, found); err != nil {
			return nil, err
		}
	}
	releases := lists.FlatMap(r.fleet.Charts, func(c *fleet.Chart) []*fleet.Release { return c.Releases })
	counter := r.Progress.Count("Rendering charts", len(releases))
	defer counter.Finish()
	all, err := finding.Collect(releases, found, func(release *fleet.Release, found *finding.List) (*Rendered, error) {
		defer counter.Add()
		first, err := r.render(ctx, release, firstRender, found)
		if first == nil {
			return nil, err
		}
		return &Rendered{Release: release, Objects: first, renderer: r}, nil
	})
	return slices.DeleteFunc(all, func(rendered *Rendered) bool { return rendered == nil }), err
}

// attempt keeps the two renders of a release apart, so that the second shares no result with the first.
type attempt int

const (
	firstRender attempt = iota
	secondRender
)

func (r *Renderer) load(path string) loadedChart {
	return r.charts.Get(path, func() loadedChart {
		loaded := loadedChart{report: new(sync.Once)}
		loaded.chart, loaded.err = helm.Load(r.fsys, path)
		if loaded.err == nil {
			loaded.chart.Share(helm.Shared{Key: standardKey, Values: object.Object{clustersKey: r.clusters()}})
		}
		loaded.stopped, loaded.stop = context.WithCancel(context.Background())
		return loaded
	})
}

// render returns nil after a finding that is an error. A chart without objects gives an empty list.
func (r *Renderer) render(ctx context.Context, release *fleet.Release, n attempt, found *finding.List) ([]helm.Rendered, error) {
	loaded := r.load(release.Path)
	if loaded.err != nil {
		unreadable(release.Chart.Source.Locate("path"), release.Path, loaded.err, found)
		return nil, nil
	}
	values, err := r.values(ctx, release, n, found)
	if values == nil || loaded.stopped.Err() != nil {
		return nil, err
	}
	renderCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(loaded.stopped, cancel)()
	objects, err := loaded.chart.Objects(renderCtx, r.workers, r.options(release, n), values)
	if renderCtx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, reportFailure(release, loaded, err, found)
	}
	before := len(*found)
	for i, o := range objects {
		objects[i].Object = withMounts(o.Object, release)
		checkObject(objects[i], release, found)
	}
	if diag.HasErrors((*found)[before:]) {
		return nil, nil
	}
	return withNamespace(append([]helm.Rendered{}, objects...), release), nil
}

// options are those that Argo CD would render the chart with, as a source on the release's destination.
func (r *Renderer) options(release *fleet.Release, n attempt) helm.Options {
	var cluster helm.Capabilities
	if destination := release.Destination; destination != nil {
		cluster = helm.Capabilities{KubeVersion: destination.KubeVersion, APIVersions: destination.APIVersions}
	}
	own := helm.Capabilities{KubeVersion: release.KubeVersion, APIVersions: release.APIVersions}
	options := helm.OptionsFor(r.fleet.ArgoCD, own, cluster)
	options.Name, options.Namespace = release.Name, release.Namespace
	options.Seed = r.Seed
	if n == secondRender {
		options.Seed = r.Seed.Other()
	}
	return options
}

// reportFailure turns a problem in the input into a finding, and returns any other error.
func reportFailure(release *fleet.Release, loaded loadedChart, err error, found *finding.List) error {
	chart, cluster := release.Chart.Name, release.Cluster.Name
	at := release.Chart.Source.Locate("path")
	reportLimit := func(message, hint string) {
		loaded.report.Do(func() {
			found.Add(finding.Limit, at, "chart %s for %s: %s", chart, cluster, message).Hint("%s", hint)
		})
		loaded.stop()
	}
	failure, isFailure := errors.AsType[*helm.Failure](err)
	switch stopped := worker.AsStopped(err); {
	case stopped != nil:
		reportLimit("rendering "+stopped.Error(), stopped.Hint())
	case !isFailure:
		return err
	case failure.TooLong:
		reportLimit(failure.Message, "look for a count that is too large, or split the chart")
	default:
		blamed := loaded.chart.Blame(failure)
		if blamed.File == loaded.chart.Path {
			blamed = at
		}
		found.Add(finding.ChartRender, blamed, "chart %s does not render for %s: %v", chart, cluster, failure).
			Also(at).Hint("fix the template or its values, and try `roster generate --chart %s --cluster %s`", chart, cluster)
	}
	return nil
}

func unreadable(at diag.Position, path string, err error, found *finding.List) {
	switch {
	case errors.Is(err, source.ErrOutside):
		found.Add(finding.OutsideRepository, at, "%s: %v", path, err).
			Hint("Argo CD sees only the repository: move the file into it, and keep symlinks relative")
	case errors.Is(err, helm.ErrTooLarge), errors.Is(err, source.ErrTooLarge):
		found.Add(finding.Limit, at, "%s: %v", path, err).Hint("leave large files out with .helmignore")
	case errors.Is(err, source.ErrSprawling):
		found.Add(finding.Limit, at, "%s: %v", path, err).
			Hint("look for symlinks that lead back into the chart, and leave folders out with .helmignore")
	case errors.Is(err, fs.ErrNotExist):
		found.Add(finding.ChartRender, at, "%s does not exist", path).Hint("paths start at the roster's folder")
	default:
		found.Add(finding.ChartRender, at, "cannot load %s: %v", path, err).Hint("fix it, and compare with `helm template`")
	}
}

// withNamespace emits the release's Namespace, or labels the chart's own. Pruning one would delete all within it.
func withNamespace(objects []helm.Rendered, r *fleet.Release) []helm.Rendered {
	if r.NamespaceLabels == nil {
		return objects
	}
	labelled := object.At(object.FromTexts(r.NamespaceLabels), "metadata", "labels")
	for i, o := range objects {
		if o.Object["kind"] == "Namespace" && object.Get[string](o.Object, "metadata", "name") == r.Namespace {
			objects[i].Object = helm.MergeValues(labelled, object.Patch(nil, o.Object))
			return objects
		}
	}
	neverDeleted := object.Object{argocd.SyncOptionsAnnotation: argocd.DeleteFalse + "," + argocd.PruneFalse}
	return slices.Insert(objects, 0, helm.Rendered{Object: object.Patch(labelled, object.Object{
		"apiVersion": "v1",
		"kind":       "Namespace",
		"metadata":   object.Object{"name": r.Namespace, "annotations": neverDeleted},
	})})
}
