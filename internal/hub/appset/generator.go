package appset

import (
	"cmp"
	"strconv"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// call is one generator, about to be run.
type call struct {
	settings     object.Object    // what is written under its kind
	placeholders hub.Placeholders // those that a matrix has templated into the settings
	path         []string
	depth        int // of matrix and merge generators around it
}

var generatorKinds = []string{"clusterDecisionResource", "clusters", "git", "list", "matrix", "merge", "oci", "plugin", "pullRequest", "scmProvider"}

// generatorOf returns a generator that can be run offline, or nil. Each has its own gen_*.go.
func (r *run) generatorOf(kind string) func(call) ([]row, error) {
	switch kind {
	case "clusters":
		return r.clusters
	case "git":
		return r.git
	case "oci":
		return r.oci
	case "list":
		return r.list
	case "matrix":
		return r.matrix
	case "merge":
		return r.merge
	}
	return nil
}

// rows runs a generator and its post selector. For a matrix's second child, outer is a row of the first.
func (r *run) rows(g object.Object, kind string, path []string, outer *row, depth int) ([]row, error) {
	c := call{settings: object.Get[object.Object](g, kind), path: below(path, kind), depth: depth}
	if field := r.newerFieldOf(c.path); field != "" {
		return r.unknownRows(c, hub.NewerRelease, field), nil
	}
	generate := r.generatorOf(kind)
	if generate == nil {
		return r.unknownRows(c, hub.NeedsNetwork, ""), nil
	}
	if outer != nil {
		known, err := r.interpolate(&c, *outer)
		if err != nil {
			return nil, err
		}
		if !known {
			return r.unknownRows(c, hub.UnknownSettings, ""), nil
		}
	}
	rows, err := generate(c)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i] = rows[i].withPlaceholders(c.placeholders...)
	}
	selectorIsDropped := depth > 1 && !r.has(argocd.NestedSelectors) && r.spec["applyNestedSelectors"] != true
	if g["selector"] == nil || selectorIsDropped {
		return rows, nil
	}
	return r.postSelect(rows, g["selector"], below(path, "selector"))
}

// child runs one of the generators of a matrix or merge.
func (r *run) child(parent call, index int, outer *row) ([]row, error) {
	path := below(parent.path, "generators", strconv.Itoa(index))
	g, _ := object.Get[[]any](parent.settings, "generators")[index].(object.Object)
	kinds := r.kindsOf(g, path)
	switch {
	case len(kinds) != 1:
		return nil, failAt(path, "each entry here must be exactly one generator, and this has %d", len(kinds))
	case parent.depth > 0 && (kinds[0] == "matrix" || kinds[0] == "merge"):
		return nil, failAt(path, "matrix and merge generators nest only one level deep")
	}
	rows, err := r.rows(g, kinds[0], path, outer, parent.depth+1)
	for i := range rows {
		rows[i] = rows[i].withPlaceholders(parent.placeholders...)
	}
	return rows, err
}

// addValues renders a generator's values against each row's own parameters. They cannot see one another.
func (r *run) addValues(rows []row, c call) error {
	settings := object.Get[object.Object](c.settings, "values")
	if len(settings) == 0 {
		return nil
	}
	keys := sortedKeys(settings)
	texts := make([]text, len(keys))
	for i, key := range keys {
		texts[i] = r.dialect.text(object.Get[string](settings, key))
	}
	errs := make([]error, len(rows))
	err := r.renderRows(rows, texts, below(c.path, "values"), func(i int, outcomes []outcome) {
		values := make(map[string]string, len(keys))
		for k, out := range outcomes {
			if out.err != nil && errs[i] == nil {
				errs[i] = &failure{path: below(c.path, "values", keys[k]), inTemplate: true, cluster: rows[i].cluster, err: out.err}
			}
			if !out.IsKnown() {
				rows[i] = rows[i].withPlaceholders(out.Unknown)
			}
			values[keys[k]] = out.Text
		}
		r.setValues(rows[i].params, values)
	})
	return cmp.Or(err, cmp.Or(errs...))
}

func (r *run) setValues(params map[string]any, values map[string]string) {
	if r.dialect.goTemplate {
		params["values"] = values
		return
	}
	for key, value := range values {
		params["values."+key] = value
	}
}
