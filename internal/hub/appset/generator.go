package appset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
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

var generatorKinds = []string{
	"clusterDecisionResource", "clusters", "git", "list", "matrix", "merge", "oci", "plugin", "pullRequest", "scmProvider",
}

// generatorOf returns a generator that can be run offline, or nil. Each has its own gen_*.go.
func generatorOf(kind string) func(*run, call) ([]row, error) {
	return map[string]func(*run, call) ([]row, error){
		"clusters": (*run).clusters,
		"git":      (*run).git,
		"list":     (*run).list,
		"matrix":   (*run).matrix,
		"merge":    (*run).merge,
		"oci":      (*run).oci,
	}[kind]
}

// rows runs a generator and its post selector. For a matrix's second child, outer is a row of the first.
func (r *run) rows(g object.Object, kind string, path []string, outer *row, depth int) ([]row, error) {
	c := call{settings: object.Get[object.Object](g, kind), path: below(path, kind), depth: depth}
	if field := r.newerFieldOf(c.path); field != "" {
		return r.unknownRows(c, hub.NewerRelease, field), nil
	}
	generate := generatorOf(kind)
	if generate == nil {
		return r.sampleRow(c), nil
	}
	if outer != nil {
		interpolated, known, err := r.interpolate(c, *outer)
		if err != nil {
			return nil, err
		}
		if !known {
			return r.unknownRows(c, hub.UnknownSettings, ""), nil
		}
		c = interpolated
	}
	rows, err := generate(r, c)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i] = rows[i].withPlaceholders(c.placeholders...)
	}
	selectorIsDropped := depth > 1 && !r.has(argocd.NestedSelectors) && !r.spec.ApplyNestedSelectors
	if g["selector"] == nil || selectorIsDropped {
		return rows, nil
	}
	return r.postSelect(withoutSamples(rows), g["selector"], below(path, "selector"))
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
	texts := lists.Map(keys, func(key string) text { return r.dialect.text(object.Get[string](settings, key)) })
	errs := make([]error, len(rows))
	err := r.renderRows(rows, texts, below(c.path, "values"), func(i int, outcomes []outcome) {
		values := make(map[string]string, len(keys))
		for k, out := range outcomes {
			if out.err != nil && errs[i] == nil {
				errs[i] = templateFailure(rows[i], below(c.path, "values", keys[k]), out.err)
			}
			if !out.IsKnown() {
				rows[i] = rows[i].withPlaceholders(out.Unknown)
			}
			values[keys[k]] = out.Text
		}
		if r.dialect.goTemplate {
			rows[i].params["values"] = values
			return
		}
		for key, value := range values {
			rows[i].params["values."+key] = value
		}
	})
	return cmp.Or(err, cmp.Or(errs...))
}

// kindsOf returns the generators in one entry of a list of generators. On a hub that is newer than Roster, that
// includes those that Roster does not know.
func (r *run) kindsOf(entry object.Object, path []string) []string {
	return slices.DeleteFunc(sortedKeys(entry), func(key string) bool {
		return !slices.Contains(generatorKinds, key) && r.newerFieldOf(below(path, key)) == ""
	})
}

// newerFieldOf returns a key that Roster does not know, and that is a generator or one of its settings, or "".
func (r *run) newerFieldOf(generator []string) string {
	for _, path := range r.newerFields {
		if len(path) < len(generator) || !slices.Equal(path[:len(generator)], generator) {
			continue
		}
		inner := path[len(generator):]
		if len(inner) == 0 || inner[0] != "generators" && inner[0] != "template" {
			return path[len(path)-1]
		}
	}
	return ""
}

// noteNewerFields records the other keys that Roster does not know. The Applications are generated as without them.
func (r *run) noteNewerFields() {
	for _, path := range r.newerFields {
		if slices.Contains(path, "generators") && !slices.Contains(path, "template") {
			continue
		}
		r.noteUnknown(unknownKey{
			subject: hub.AField, name: strings.Join(path, "."), reason: hub.NewerRelease,
			detail: path[len(path)-1], at: r.appSet.Origin.Locator.LocateKey(path...),
		}, nil)
	}
}

// hideRowsOfUnknownName is for a name that calls a function which Roster does not know. The Applications may or
// may not keep their names, so each row stands for unknown ones.
func (r *run) hideRowsOfUnknownName(rows []row) {
	name, isConstant := r.dialect.text(r.spec.NameTemplate()).(constant)
	if !isConstant || name.IsKnown() || name.Unknown.Reason != hub.NewerRelease {
		return
	}
	at := r.appSet.Locate("spec", "template", "metadata", "name")
	key := unknownKey{subject: hub.AField, name: "metadata.name", reason: hub.NewerRelease, at: at}
	for i := range rows {
		r.noteUnknown(key, rows[i].cluster)
		rows[i].isUnknown = true
	}
}
