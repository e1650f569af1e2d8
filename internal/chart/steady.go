package chart

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

const random = "(differs in each render)"

// steady compares two renders, warns of what differs, and gives the first with that masked.
func steady(r *fleet.Release, first, second []helm.Rendered, found *finding.List) []document.Object {
	warn := func(what string) {
		found.Warn("unstable-chart", r.Chart.Source.Locate("path"), "%s differs between two renders, so Argo CD stays OutOfSync", what).
			Hint("set it in the values or take it from an existing Secret; `lookup` finds nothing here")
	}
	objects := objectsOf(first)
	if len(first) != len(second) {
		warn("the number of objects")
		return objects
	}
	for i, object := range objects {
		if document.Equal(object, second[i].Object) {
			continue
		}
		objects[i], _ = masked(object, second[i].Object).(document.Object)
		var paths []string
		document.Walk(objects[i], nil, func(path []string, text string) {
			if strings.Contains(text, random) {
				paths = append(paths, strings.Join(path, "."))
			}
		})
		warn(strings.Join(paths, ", ") + " of " + document.Get[string](objects[i], "kind") + " in " + first[i].From.File)
	}
	return objects
}

func masked(a, b any) any {
	if document.Equal(a, b) {
		return a
	}
	switch one := a.(type) {
	case document.Object:
		other, out := document.Get[document.Object](b), document.Object{}
		for key, value := range one {
			if _, both := other[key]; both {
				out[key] = masked(value, other[key])
			} else {
				out[random] = random
			}
		}
		return out
	case []any:
		if other := document.Get[[]any](b); len(other) == len(one) {
			out := slices.Clone(one)
			for i := range out {
				out[i] = masked(one[i], other[i])
			}
			return out
		}
	case string: // line by line, so that one random line does not hide the rest of a config file
		if lines, others := strings.Split(one, "\n"), strings.Split(document.Get[string](b), "\n"); len(lines) == len(others) && !strings.Contains(one, "-----BEGIN") {
			for i := range lines {
				if lines[i] != others[i] {
					lines[i] = random
				}
			}
			return strings.Join(lines, "\n")
		}
	}
	return random
}
