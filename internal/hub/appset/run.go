package appset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub"
)

// run is the evaluation of one ApplicationSet.
type run struct {
	Controller
	ctx     context.Context
	appSet  *hub.ApplicationSet
	spec    argocd.ApplicationSetSpec
	dialect *dialect
	budget  budget
	patches parallel.Results[string, object.Object] // most rows render their patch alike
	folders parallel.Memo[[2]string, []string]      // by URL and revision
	byLabel parallel.Memo[string, hub.LabelIndex]

	newerFields schema.KeyPaths
	namedKeys   func() (labels, annotations []string)

	applications    []*hub.Application
	selections      []selection
	failed          bool
	overLimit       bool
	escapesTags     bool
	writesMapItself bool
	found           finding.List
	files           []string
	gitMatches      map[string]gitMatch // by the generator's path
	watched         *hub.Cluster        // the cluster whose rejections are recorded, or nil
	rejections      []Rejection
	err             error // Roster itself could not go on

	mutex    sync.Mutex // for unknown and emptied, which goroutines add to
	unknown  map[unknownKey]map[string]bool
	failsFor map[*hub.Cluster]bool
	emptied  map[string]emptyField // by the field's path
}

// unknownKey is a hub.Unknown without the clusters that it concerns.
type unknownKey struct {
	subject hub.Subject
	name    string
	reason  hub.Reason
	detail  string
	at      diag.Position
}

// row is the parameters from which the template generates one Application.
type row struct {
	params       map[string]any
	placeholders hub.Placeholders // those that params may hold
	cluster      *hub.Cluster
	isUnknown    bool   // it stands for any number of rows from a generator that cannot be run offline
	sampleOf     string // the kind of such a generator, if the row has parameters all the same
}

// withPlaceholders returns the row with more placeholders. Rows share their lists, so it appends to none.
func (r row) withPlaceholders(more ...*hub.Unknown) row {
	if len(r.placeholders) == 0 {
		r.placeholders = more
	} else if len(more) > 0 {
		r.placeholders = slices.Concat(r.placeholders, more)
	}
	return r
}

// failure is an error that stops an ApplicationSet, with the path in it that is to blame.
type failure struct {
	path       []string
	inTemplate bool // and not in a generator's own settings
	cluster    *hub.Cluster
	params     map[string]any  // of the row that a template fails for
	needs      *argocd.Feature // what the hub's release lacks, if that is the cause
	err        error
}

func (f *failure) Error() string { return f.err.Error() }
func (f *failure) Unwrap() error { return f.err }

// templateFailure is for a template that fails for a row.
func templateFailure(from row, path []string, err error) error {
	return &failure{path: path, inTemplate: true, cluster: from.cluster, params: from.params, err: err}
}

func failAt(path []string, format string, args ...any) error {
	return &failure{path: path, err: fmt.Errorf(format, args...)}
}

// needsRelease is for a field that the hub's CRD lacks, so that the API server refuses it or drops it.
func needsRelease(path []string, feature argocd.Feature) error {
	err := fmt.Errorf("%s needs Argo CD %s here", path[len(path)-1], feature.Since())
	return &failure{path: path, needs: &feature, err: err}
}

func below(path []string, more ...string) []string { return slices.Concat(path, more) }

func (c Controller) newRun(ctx context.Context, appSet *hub.ApplicationSet) *run {
	spec := appSet.Spec
	d := newDialect(spec, c.Fleet.ArgoCD)
	return &run{
		Controller:  c,
		ctx:         ctx,
		appSet:      appSet,
		spec:        spec,
		dialect:     d,
		newerFields: schema.NewerFields(appSet.Object, c.Fleet.ArgoCD),
		namedKeys:   sync.OnceValues(func() ([]string, []string) { return d.metadataKeys(spec.Written) }),
		unknown:     map[unknownKey]map[string]bool{},
		failsFor:    map[*hub.Cluster]bool{},
		gitMatches:  map[string]gitMatch{},
		emptied:     map[string]emptyField{},
	}
}

func (r *run) has(feature argocd.Feature) bool { return feature.In(r.Fleet.ArgoCD) }

// topGenerator is a generator of the spec's own list. An entry there may hold several.
type topGenerator struct {
	entry object.Object
	kind  string
	path  []string // of the entry
}

func (r *run) topGenerators() (all []topGenerator) {
	for i, value := range r.spec.TopGenerators {
		entry, _ := value.(object.Object)
		path := []string{"spec", "generators", strconv.Itoa(i)}
		for _, kind := range r.kindsOf(entry, path) {
			all = append(all, topGenerator{entry, kind, path})
		}
	}
	return all
}

func (r *run) generate() {
	r.noteNewerFields()
	for _, g := range r.topGenerators() {
		if r.overLimit || r.err != nil {
			return
		}
		rows, err := r.rows(g.entry, g.kind, g.path, nil, 0)
		if err == nil {
			err = withinLimit(len(r.applications)+len(rows), g.path)
		}
		if err != nil {
			r.fail(err)
			continue
		}
		r.addApplications(rows, object.Get[object.Object](g.entry, g.kind, "template"))
	}
}

func (r *run) fail(err error) {
	r.failed = true
	f, isFailure := errors.AsType[*failure](err)
	if !isFailure {
		r.err = cmp.Or(r.err, err)
		return
	}
	const hint = "Argo CD would stop the whole ApplicationSet until this is fixed"
	at := r.appSet.Locate(f.path...)
	switch stopped := worker.AsStopped(f); {
	case isLimit(f) && r.overLimit: // only the first is reported, since every later row would reach it too
	case stopped != nil:
		r.found.Add(finding.Limit, at, "a template of %s %v", r.appSet.Name, stopped).Hint("%s", stopped.Hint())
	case isLimit(f):
		r.found.Add(finding.Limit, at, "%v", f).Hint("split the ApplicationSet, or look for a loop that never ends")
	case f.needs != nil:
		r.found.Add(finding.NeedsNewerArgoCD, at, "%v", f).
			Hint("remove it, or raise argocdVersion if the hub runs %s or later", f.needs.Since())
	case f.inTemplate && f.cluster != nil:
		r.failsFor[f.cluster] = true
		draft := r.found.Add(finding.TemplateError, at, "the template fails for cluster %s: %v", f.cluster.Name.Text, f)
		f.addHint(draft, hint)
	case f.inTemplate:
		draft := r.found.Add(finding.TemplateError, at, "the template fails: %v", f)
		f.addHint(draft, hint)
	default:
		r.found.Add(finding.InvalidGenerator, at, "%v", f).Hint(hint)
	}
	r.overLimit = r.overLimit || isLimit(f)
}

// noteUnknown records what cannot be known. The cluster may be nil.
func (r *run) noteUnknown(key unknownKey, cluster *hub.Cluster) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.unknown[key] == nil {
		r.unknown[key] = map[string]bool{}
	}
	if cluster != nil && cluster != hub.Local {
		r.unknown[key][cluster.Key] = true
	}
}

// noteUndecided records a selector or a merge whose result depends on a value in the secret store.
func (r *run) noteUndecided(subject hub.Subject, path []string, cluster *hub.Cluster) {
	r.noteUnknown(unknownKey{subject: subject, reason: hub.StoredValue, at: r.appSet.Locate(path...)}, cluster)
}

// unknownRows returns the one row that stands for a generator that cannot be run offline.
func (r *run) unknownRows(c call, reason hub.Reason, detail string) []row {
	kind := c.path[len(c.path)-1]
	at := r.appSet.Locate(c.path...)
	r.noteUnknown(unknownKey{subject: hub.AGenerator, name: kind, reason: reason, detail: detail, at: at}, nil)
	return []row{{isUnknown: true}}
}

func (r *run) result() (*Result, error) {
	if r.err != nil {
		return nil, r.err
	}
	result := &Result{
		Applications: r.applications, Failed: r.failed, FailsFor: r.failsFor, Files: r.files, Findings: r.found,
	}
	for _, s := range r.selections {
		result.Selections = append(result.Selections, s.Selection)
		if r.selectsNothing(s) {
			result.Unselected = append(result.Unselected, r.appSet.Locate(s.path...))
		}
	}
	isSampled := !slices.ContainsFunc(r.applications, func(a *hub.Application) bool { return a.IsPlaceholder })
	for key, clusters := range r.unknown {
		result.Unknown = append(result.Unknown, hub.Unknown{
			Subject: key.subject, Name: key.name, Reason: key.reason, Detail: key.detail,
			ApplicationSet: r.appSet.Name, Clusters: sortedKeys(clusters), Position: key.at,
			IsSampled: isSampled && key.reason == hub.NeedsNetwork,
		})
	}
	slices.SortFunc(result.Unknown, func(a, b hub.Unknown) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason),
			cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return result, nil
}
