// Package chart renders a roster's Helm releases: values in, Helm, and then the mounts.
package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
)

// Find gives a chart's release for a cluster.
func Find(f *fleet.Fleet, name, cluster string) (*fleet.Release, error) {
	var charts, clusters []string
	for _, c := range f.Charts {
		if charts = append(charts, c.Name); c.Name != name {
			continue
		}
		for _, r := range c.Releases {
			if clusters = append(clusters, r.Cluster.Name); r.Cluster.Name == cluster {
				return r, nil
			}
		}
		return nil, fmt.Errorf("chart %s has no release for cluster %q here; %s", name, cluster, finding.Suggestion(cluster, "It has one for", clusters))
	}
	return nil, fmt.Errorf("unknown chart %q; %s", name, finding.Suggestion(name, "Declared", charts))
}

// Render gives one release's objects, or nil and a finding.
func Render(fsys fs.FS, f *fleet.Fleet, r *fleet.Release, found *finding.List) []document.Object {
	return objectsOf(newRenderer(fsys, f).render(r, found))
}

// Rendered is a release as it can be compared.
type Rendered struct {
	*fleet.Release
	Steady []document.Object // with a marker for whatever differs from one render to the next
}

// RenderAll renders every release twice, and checks that it comes out the same.
func RenderAll(fsys fs.FS, f *fleet.Fleet, found *finding.List) (all []*Rendered) {
	renderer := newRenderer(fsys, f)
	for _, a := range f.Access {
		if a.ValuesTemplate != "" {
			renderer.derive(a, a.ValuesTemplate, found)
		}
	}
	var releases []*fleet.Release
	for _, c := range f.Charts {
		releases = append(releases, c.Releases...)
	}
	type outcome struct {
		rendered *Rendered
		found    finding.List
	}
	for _, o := range parallel.Map(releases, func(r *fleet.Release) (o outcome) {
		var twice [2][]helm.Rendered
		for i := range twice {
			o.found = nil // the second render repeats the first one's warnings
			if twice[i] = renderer.render(r, &o.found); twice[i] == nil {
				return o
			}
		}
		o.rendered = &Rendered{Release: r, Steady: steady(r, twice[0], twice[1], &o.found)}
		return o
	}) {
		if *found = append(*found, o.found...); o.rendered != nil {
			all = append(all, o.rendered)
		}
	}
	return all
}

type renderer struct {
	fsys     fs.FS
	fleet    *fleet.Fleet
	clusters func() []any // for the standard values
	charts   sync.Map     // loaded once for each path
	tooLong  sync.Map     // paths of charts that build too much, which is slow to find out again
	runaway  atomic.Bool  // it goes on running, so start nothing that could be blamed for it
}

func newRenderer(fsys fs.FS, f *fleet.Fleet) *renderer {
	return &renderer{fsys: fsys, fleet: f, clusters: sync.OnceValue(func() []any { return clusterList(f) })}
}

func (r *renderer) load(path string) (*helm.Chart, error) {
	load, _ := r.charts.LoadOrStore(path, sync.OnceValues(func() (*helm.Chart, error) { return helm.Load(r.fsys, path) }))
	return load.(func() (*helm.Chart, error))()
}

// turns bounds the renders in progress. The watchdog charges each for the memory of all and for
// the time that it waits for a core, so without this a chart would fail on a larger machine.
var turns = make(chan struct{}, min(runtime.GOMAXPROCS(0), limit.Renders))

// render gives nil after an error, and never for a chart that merely has no objects.
func (r *renderer) render(release *fleet.Release, found *finding.List) []helm.Rendered {
	at := release.Chart.Source.Locate("path")
	loaded, err := r.load(release.Path)
	if err != nil {
		unreadable(at, release.Path, err, found)
		return nil
	}
	turns <- struct{}{} // before the check, since the wait may have been for a runaway
	defer func() { <-turns }()
	if _, tooLong := r.tooLong.Load(release.Path); tooLong || r.runaway.Load() {
		return nil
	}
	values, ok := r.values(release, found)
	if !ok {
		return nil
	}
	objects, err := loaded.Render(helm.Release{
		Name: release.Name, Namespace: release.Namespace, Values: values, Standard: standardKey,
		KubeVersion: release.KubeVersion, APIVersions: release.APIVersions,
	})
	if err != nil {
		r.failed(release, loaded, err, found)
		return nil
	}
	before := len(*found)
	for i, o := range objects {
		objects[i].Object = withMounts(o.Object, release)
		checkObject(objects[i], release, found)
	}
	if diag.HasErrors((*found)[before:]) {
		return nil
	}
	return withNamespace(append([]helm.Rendered{}, objects...), release)
}

func (r *renderer) failed(release *fleet.Release, loaded *helm.Chart, err error, found *finding.List) {
	chart, cluster := release.Chart.Name, release.Cluster.Name
	at, blamed := release.Chart.Source.Locate("path"), loaded.Blame(err)
	if blamed.File == loaded.Path {
		blamed = at
	}
	switch {
	case errors.Is(err, watchdog.ErrRunaway):
		r.runaway.Store(true)
		found.Error("limit", at, "chart %s for %s: %v", chart, cluster, err).Hint("look for a loop without a bound")
	case errors.Is(err, helm.ErrTooLong):
		r.tooLong.Store(release.Path, true)
		found.Error("limit", blamed, "chart %s for %s: %v", chart, cluster, err).Hint("look for a count that is too large, or split the chart")
	default:
		found.Error("chart-render", blamed, "chart %s does not render for %s: %v", chart, cluster, err).
			Also(at).Hint("mend the template or its values, and try `roster generate --chart %s --cluster %s`", chart, cluster)
	}
}

func unreadable(at diag.Position, path string, err error, found *finding.List) {
	switch {
	case errors.Is(err, source.ErrOutside):
		found.Error("outside-repository", at, "%s: %v", path, err).Hint("Argo CD sees only the repository: move the file into it, and keep symlinks relative")
	case errors.Is(err, helm.ErrTooLarge), errors.Is(err, source.ErrTooLarge):
		found.Error("limit", at, "%s: %v", path, err).Hint("leave large files out with .helmignore")
	case errors.Is(err, source.ErrSprawling):
		found.Error("limit", at, "%s: %v", path, err).Hint("look for symlinks that lead back into the chart, and leave folders out with .helmignore")
	case errors.Is(err, fs.ErrNotExist):
		found.Error("chart-render", at, "%s does not exist", path).Hint("paths start at the roster's folder")
	default:
		found.Error("chart-render", at, "cannot load %s: %v", path, err).Hint("mend it, and compare with `helm template`")
	}
}

func (r *renderer) values(release *fleet.Release, found *finding.List) (values document.Object, ok bool) {
	for i, file := range release.ValueFiles {
		data, err := source.ReadFile(r.fsys, file)
		var more document.Object
		if err == nil {
			// Roster's reader goes first, for its limits and its messages. Helm's decides what the values mean.
			var faults finding.List
			if _, ok := source.Parse(file, data, &faults); !ok {
				*found = append(*found, faults...)
				return nil, false
			}
			more, err = helm.Values([]byte(source.Decode(data)))
		}
		if err != nil {
			unreadable(release.Chart.Source.Locate("valueFiles", strconv.Itoa(i)), file, err, found)
			return nil, false
		}
		values = helm.MergeValues(values, more)
	}
	var inline document.Object // with floats for numbers, as from a file
	_ = document.Into(release.Values, &inline)
	values = helm.MergeValues(values, inline)
	for _, a := range release.ValuesFrom {
		derived := r.derive(a, a.ValuesTemplate, found)
		if derived == nil {
			return nil, false
		}
		values = withDerived(values, derived)
	}
	return withStandard(values, r.fleet, release.Cluster, r.clusters()), true
}

// withNamespace emits the release's Namespace, or labels the chart's own. Pruning one would delete all within it.
func withNamespace(objects []helm.Rendered, r *fleet.Release) []helm.Rendered {
	if r.NamespaceLabels == nil {
		return objects
	}
	labelled := document.At(textValues(r.NamespaceLabels), "metadata", "labels")
	for i, o := range objects {
		if o.Object["kind"] == "Namespace" && document.Get[string](o.Object, "metadata", "name") == r.Namespace {
			objects[i].Object = helm.MergeValues(labelled, document.Patch(nil, o.Object))
			return objects
		}
	}
	return slices.Insert(objects, 0, helm.Rendered{Object: document.Patch(labelled, document.Object{
		"apiVersion": "v1",
		"kind":       "Namespace",
		"metadata":   document.Object{"name": r.Namespace, "annotations": document.Object{"argocd.argoproj.io/sync-options": "Delete=false,Prune=false"}},
	})})
}

func objectsOf(rendered []helm.Rendered) (objects []document.Object) {
	for _, o := range rendered {
		objects = append(objects, o.Object)
	}
	return objects
}
