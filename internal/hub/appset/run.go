package appset

import (
	"cmp"
	"fmt"
	"maps"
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
	"github.com/argocd-roster/roster/internal/engine/watchdog"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// run is the evaluation of one set.
type run struct {
	Hub
	set     *Set
	spec    document.Object
	version fleet.Version
	dialect *dialect
	steps   *watchdog.Steps
	patches sync.Map
	written atomic.Int64 // by its long texts; a failure for length counts as all that is allowed

	applications []*Application
	halted       bool
	escapesTags  bool
	found        finding.List

	mutex sync.Mutex // for open, which workers add to
	open  map[unknownKey]map[string]bool
}

type unknownKey struct {
	what, why  string
	at         diag.Position
	membership bool
}

// row is one set of parameters, which makes one Application.
type row struct {
	params  map[string]any
	cluster *registry.Cluster
	opaque  bool // stands for any number of rows from a generator that cannot be run offline
}

// failure is an error that halts a set, with the path in the set that is to blame.
type failure struct {
	path     []string
	template bool // as opposed to a generator's own settings
	cluster  *registry.Cluster
	release  string // the first to know the field at path, where that is the fault
	err      error
}

func (f *failure) Error() string { return f.err.Error() }

func failAt(path []string, format string, args ...any) error {
	return &failure{path: path, err: fmt.Errorf(format, args...)}
}

// needsRelease is for a field that the hub's CRD lacks, so that the API server refuses the set or drops the field.
func needsRelease(path []string, release string) error {
	return &failure{path: path, release: release, err: fmt.Errorf("%s needs Argo CD %s here", path[len(path)-1], release)}
}

func below(path []string, more ...string) []string { return slices.Concat(path, more) }

func newRun(hub Hub, set *Set, steps *watchdog.Steps) *run {
	spec := document.Get[document.Object](set.Object, "spec")
	return &run{
		Hub: hub, set: set, spec: spec, version: hub.Fleet.ArgoCD, steps: steps,
		dialect: newDialect(set, hub.Fleet.ArgoCD), open: map[unknownKey]map[string]bool{},
	}
}

func (r *run) generate() []*Application {
	var applications []*Application
	for i, entry := range document.Get[[]any](r.spec, "generators") {
		g, _ := entry.(document.Object)
		path := []string{"spec", "generators", strconv.Itoa(i)}
		for _, kind := range kindsOf(g) {
			rows, err := r.rows(g, kind, path, nil, 0)
			if err == nil {
				err = withinLimit(len(applications)+len(rows), path)
			}
			if err != nil {
				r.fail(err)
				continue
			}
			applications = append(applications, r.render(rows, document.Get[document.Object](g, kind, "template"))...)
		}
	}
	return applications
}

func (r *run) render(rows []row, override document.Object) []*Application {
	type outcome struct {
		application *Application
		err         error
	}
	t := r.compile(override)
	applications := make([]*Application, 0, len(rows))
	for _, o := range parallel.Map(rows, func(from row) (o outcome) {
		r.steps.Next()
		if r.written.Load() <= limit.SetBytes { // else a row has reported it
			o.application, o.err = t.application(from)
		}
		return o
	}) {
		if o.err != nil {
			r.fail(o.err)
		} else if o.application != nil {
			applications = append(applications, o.application)
		}
	}
	return applications
}

func (r *run) fail(err error) {
	r.halted = true
	f, _ := err.(*failure) //nolint:errorlint // every error here is made as one, and none is wrapped
	const halts = "Argo CD would stop the whole set until this is mended"
	switch at := r.set.at(f.path...); {
	case isLimit(f.err):
		r.found.Error("limit", at, "%v", f.err).Hint("split the set, or look for a loop without a bound")
	case f.release != "":
		r.found.Error("needs-newer-argocd", at, "%v", f.err).Hint("remove it, or raise argocdVersion if the hub runs %s or later", f.release)
	case f.template && f.cluster != nil:
		r.found.Error("template-error", at, "the template fails for cluster %s: %v", f.cluster.Name, f.err).Hint(halts)
	case f.template:
		r.found.Error("template-error", at, "the template fails: %v", f.err).Hint(halts)
	default:
		r.found.Error("invalid-generator", at, "%v", f.err).Hint(halts)
	}
}

// note records what cannot be known, for a cluster or for none.
func (r *run) note(key unknownKey, cluster *registry.Cluster) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.open[key] == nil {
		r.open[key] = map[string]bool{}
	}
	if cluster != nil && cluster != registry.Local {
		r.open[key][cluster.Entry()] = true
	}
}

// offline is the row for a generator that cannot be run here.
func (r *run) offline(path []string, what, why string) []row {
	r.note(unknownKey{what: what, why: why, at: r.set.at(path...), membership: true}, nil)
	return []row{{opaque: true}}
}

func (r *run) unknowns() []Unknown {
	var all []Unknown
	for key, clusters := range r.open {
		all = append(all, Unknown{
			Set: r.set.Name, What: key.what, Why: key.why, Clusters: slices.Sorted(maps.Keys(clusters)), Position: key.at, Membership: key.membership,
		})
	}
	slices.SortFunc(all, func(a, b Unknown) int {
		return cmp.Or(cmp.Compare(a.What, b.What), cmp.Compare(a.Why, b.Why), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return all
}

func (r *run) opaqueName(cluster *registry.Cluster) string {
	if cluster == nil {
		return unknown.Of("applications", r.set.Name)
	}
	return unknown.Of("applications", r.set.Name+"-on-"+cluster.Name)
}
