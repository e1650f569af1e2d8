package chart

import (
	"context"
	"crypto/sha256"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

// Again returns the objects of a second render of the release, which shows what is random in it.
func (r *Rendered) Again(ctx context.Context) (_ []helm.Rendered, err error) {
	if r.second == nil {
		// Its findings would repeat those of the first render.
		r.second, err = r.renderer.render(ctx, r.Release, secondRender, new(finding.List))
	}
	return r.second, err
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

func (r *Rendered) warnOfDifferences(second []helm.Rendered, found *finding.List) {
	warn := func(what string) {
		found.Add(finding.UnstableChart, r.Chart.Source.Locate("path"), "%s differs between two renders, so Argo CD stays OutOfSync", what).
			Hint("set it in the values or take it from an existing Secret; `lookup` finds nothing here")
	}
	if len(second) != len(r.Objects) {
		warn("the number of objects")
		return
	}
	for i, first := range r.Objects {
		isSameCRD := first.CRDDigest == second[i].CRDDigest && first.CRDDigest != [sha256.Size]byte{}
		if isSameCRD || object.Equal(first.Object, second[i].Object) {
			continue
		}
		var paths []string
		object.Walk(object.Renders{First: first.Object, Second: second[i].Object}.Masked(), nil, func(path []string, text string) {
			if strings.Contains(text, object.Unstable) {
				paths = append(paths, strings.Join(path, "."))
			}
		})
		warn(strings.Join(paths, ", ") + " of " + object.Get[string](first.Object, "kind") + " in " + first.From.File)
	}
}
