package appset

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// This file tells a template's author which parameters there are.

// Parameters returns the path of each parameter that the generators of an ApplicationSet give, sorted. Without
// goTemplate, every path is one key, such as metadata.labels.region. A generator that fails gives none.
func (c Controller) Parameters(ctx context.Context, set *hub.ApplicationSet) [][]string {
	r := c.newRun(ctx, set)
	paths := map[string][]string{}
	for i, entry := range object.Get[[]any](r.spec, "generators") {
		g, _ := entry.(object.Object)
		at := []string{"spec", "generators", strconv.Itoa(i)}
		for _, kind := range r.kindsOf(g, at) {
			rows, _ := r.rows(g, kind, at, nil, 0)
			for _, each := range rows {
				eachParameter(each.params, nil, func(path []string) { paths[strings.Join(path, ".")] = path })
			}
		}
	}
	return lists.SortedValues(paths)
}

// eachParameter visits the values that are no maps.
func eachParameter(value any, path []string, visit func(path []string)) {
	switch value.(type) {
	case map[string]any, map[string]string:
		object.EachChild(value, func(key string, child any) { eachParameter(child, below(path, key), visit) })
	default:
		visit(path)
	}
}

// missingKeyError is how Go's template engine says that a parameter is missing.
var missingKeyError = regexp.MustCompile(`map has no entry for key "(\w+)"$`)

func (f *failure) missingKey() string {
	if parts := missingKeyError.FindStringSubmatch(f.Error()); parts != nil {
		return parts[1]
	}
	return ""
}

// suggestParameter sets the hint, and starts it with the parameter that was probably meant, if there is one.
func suggestParameter(draft finding.Draft, typed string, params map[string]any, hint string) {
	var keys []string
	eachParameter(params, nil, func(path []string) { keys = append(keys, path...) })
	slices.Sort(keys)
	meant := finding.Nearest(typed, keys)
	if meant == "" || meant == typed {
		draft.Hint("%s", hint)
		return
	}
	draft.Hint("did you mean %q? %s", meant, hint).Fix(typed, meant)
}
