package appset

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/templating"
)

// call is one generator, about to be run.
type call struct {
	settings document.Object // what stands under its kind
	path     []string
	depth    int // of matrix and merge generators around it
}

// generators are those that can be run offline. Each has its own gen_*.go.
var generators = map[string]func(*run, call) ([]row, error){}

var needNetwork = []string{"scmProvider", "clusterDecisionResource", "pullRequest", "plugin"}

func kindsOf(g document.Object) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(key string) bool { return generators[key] == nil && !slices.Contains(needNetwork, key) })
}

// rows runs a generator and its post selector. Outer is the row of a matrix's first child, for the second.
func (r *run) rows(g document.Object, kind string, path []string, outer *row, depth int) ([]row, error) {
	r.steps.Next()
	c := call{settings: document.Get[document.Object](g, kind), path: below(path, kind), depth: depth}
	if generators[kind] == nil {
		return r.offline(c.path, "the "+kind+" generator", "it needs the network"), nil
	}
	if outer != nil {
		var known bool
		var err error
		if c.settings, known, err = r.interpolate(c, *outer); err != nil {
			return nil, err
		} else if !known {
			return r.offline(c.path, "the "+kind+" generator", "its settings depend on something unknown"), nil
		}
	}
	rows, err := generators[kind](r, c)
	// Argo CD 2 drops the selectors inside a nested matrix or merge, unless told otherwise.
	if err != nil || g["selector"] == nil || depth > 1 && r.version.Major == 2 && r.spec["applyNestedSelectors"] != true {
		return rows, err
	}
	return r.postSelect(rows, g["selector"], below(path, "selector"))
}

// child runs one of the generators of a matrix or merge.
func (r *run) child(parent call, index int, outer *row) ([]row, error) {
	path := below(parent.path, "generators", fmt.Sprint(index))
	g, _ := document.Get[[]any](parent.settings, "generators")[index].(document.Object)
	kinds := kindsOf(g)
	switch {
	case len(kinds) != 1:
		return nil, failAt(path, "each entry here must be exactly one generator, and this has %d", len(kinds))
	case parent.depth > 0 && (kinds[0] == "matrix" || kinds[0] == "merge"):
		return nil, failAt(path, "matrix and merge generators nest only one level deep")
	}
	return r.rows(g, kinds[0], path, outer, parent.depth+1)
}

// addValues renders a generator's values against the row's own parameters. They cannot see one another.
func (r *run) addValues(to row, c call) error {
	settings := document.Get[document.Object](c.settings, "values")
	if len(settings) == 0 {
		return nil
	}
	values := make(map[string]string, len(settings))
	for key, value := range settings {
		text, _ := value.(string)
		rendered, err := r.bounded(r.dialect.text(text).render(to.params))
		if err != nil {
			return &failure{path: below(c.path, "values", key), template: true, cluster: to.cluster, err: err}
		}
		values[key] = rendered
	}
	if r.dialect.goTemplate {
		to.params["values"] = values
		return nil
	}
	for key, value := range values {
		to.params["values."+key] = value
	}
	return nil
}

var errTooMany = fmt.Errorf("the set makes more than %d Applications", limit.Applications)

func withinLimit(count int, path []string) error {
	if count > limit.Applications {
		return &failure{path: path, err: errTooMany}
	}
	return nil
}

var errTooMuch = fmt.Errorf("the set's templates build more than %s", limit.Size(limit.SetBytes))

// bounded counts a rendered text against the set's limit. Short ones cannot add up to it, and spare the shared counter.
func (r *run) bounded(text string, err error) (string, error) {
	if isLimit(err) {
		r.written.Add(limit.SetBytes + 1)
	} else if len(text) > 256 && r.written.Add(int64(len(text))) > limit.SetBytes {
		return "", errTooMuch
	}
	return text, err
}

func isLimit(err error) bool {
	return errors.Is(err, errTooMany) || errors.Is(err, errTooMuch) || errors.Is(err, templating.ErrTooLong)
}
