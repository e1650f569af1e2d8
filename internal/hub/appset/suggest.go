package appset

import (
	"context"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// This file tells a template's author which parameters there are.

// Parameters returns the path of each parameter that the generators of an ApplicationSet give, sorted. Without
// goTemplate, every path is one key, such as metadata.labels.region. A generator that fails gives none.
func (c Controller) Parameters(ctx context.Context, appSet *hub.ApplicationSet) [][]string {
	r := c.newRun(ctx, appSet)
	paths := map[string][]string{}
	for _, g := range r.topGenerators() {
		rows, _ := r.rows(g.entry, g.kind, g.path, nil, 0)
		for _, each := range rows {
			eachParameter(each.params, nil, func(path []string) { paths[strings.Join(path, ".")] = path })
		}
	}
	return lists.SortedValues(paths)
}

// eachParameter visits the values that are not maps.
func eachParameter(value any, path []string, visit func(path []string)) {
	switch value.(type) {
	case map[string]any, map[string]string:
		object.EachChild(value, func(key string, child any) { eachParameter(child, below(path, key), visit) })
	default:
		visit(path)
	}
}

// missingKeyError is how Go's template engine says that a parameter is missing.
var missingKeyError = lazy.Regexp(`map has no entry for key "(\w+)"$`)

// addHint sets the hint of a failed template. It starts with the parameter that was probably meant, if there is one.
func (f *failure) addHint(draft finding.Draft, hint string) {
	draft.Hint("%s", hint)
	parts := missingKeyError().FindStringSubmatch(f.Error())
	if parts == nil {
		return
	}
	var keys []string
	eachParameter(f.params, nil, func(path []string) { keys = append(keys, path...) })
	typed := parts[1]
	if meant := finding.Nearest(typed, lists.SortedSet(keys)); meant != "" && meant != typed {
		draft.Hint("did you mean %q? %s", meant, hint).Fix(typed, meant)
	}
}
