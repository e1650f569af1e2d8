package chart

import (
	"context"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Again returns the objects of a second render of the release, which shows what is random in it.
func (r *Rendered) Again(ctx context.Context) (objects []object.Object, err error) {
	if r.second == nil {
		// Its findings would repeat those of the first render.
		r.second, err = r.renderer.render(ctx, r.Release, secondRender, new(finding.List))
	}
	return objectsOf(r.second), err
}

// CheckStable renders each release a second time, and warns of what differs.
func CheckStable(ctx context.Context, all []*Rendered, found *finding.List) error {
	if len(all) == 0 {
		return nil
	}
	counter := all[0].renderer.Progress.Count("Rendering charts again", len(all))
	defer counter.Finish()
	_, err := finding.Collect(all, found, func(r *Rendered, found *finding.List) (struct{}, error) {
		defer counter.Add()
		second, err := r.Again(ctx)
		if err == nil {
			r.warnOfDifferences(second, found)
		}
		return struct{}{}, err
	})
	return err
}

func (r *Rendered) warnOfDifferences(second []object.Object, found *finding.List) {
	warn := func(what string) {
		found.Add(finding.UnstableChart, r.Chart.Source.Locate("path"), "%s differs between two renders, so Argo CD stays OutOfSync", what).
			Hint("set it in the values or take it from an existing Secret; `lookup` finds nothing here")
	}
	if len(second) != len(r.Objects) {
		warn("the number of objects")
		return
	}
	for i, first := range r.Objects {
		if object.Equal(first, second[i]) {
			continue
		}
		var paths []string
		object.Walk(object.Renders{First: first, Second: second[i]}.Masked(), nil, func(path []string, text string) {
			if strings.Contains(text, object.Unstable) {
				paths = append(paths, strings.Join(path, "."))
			}
		})
		warn(strings.Join(paths, ", ") + " of " + object.Get[string](first, "kind") + " in " + r.first[i].From.File)
	}
}
