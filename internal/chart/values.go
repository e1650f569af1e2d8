package chart

import (
	"context"
	"strconv"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

// values merges a release's values: its files, its inline values, the derived ones, and the standard ones.
// It returns nil after a finding.
func (r *Renderer) values(ctx context.Context, release *fleet.Release, n attempt, found *finding.List) (object.Object, error) {
	var values object.Object
	for i := range release.ValueFiles {
		fromFile, ok := r.valuesFile(release, i, found)
		if !ok {
			return nil, nil
		}
		values = helm.MergeValues(values, fromFile)
	}
	var inline object.Object // with floats for numbers, as from a file
	_ = object.Into(release.Values, &inline)
	values = helm.MergeValues(values, inline)
	for _, a := range release.ValuesFrom {
		derived, err := r.deriveOnce(ctx, derivation{a, a.ValuesTemplate, n}, found)
		if derived == nil {
			return nil, err
		}
		values = withDerived(values, derived)
	}
	return withStandard(values, r.fleet, release.Cluster), nil
}

func (r *Renderer) valuesFile(release *fleet.Release, index int, found *finding.List) (object.Object, bool) {
	file, at := release.ValueFiles[index], release.Chart.Source.Locate("valueFiles", strconv.Itoa(index))
	data, err := source.ReadFile(r.fsys, file)
	if err != nil {
		unreadable(at, file, err, found)
		return nil, false
	}
	// Roster's parser goes first, for its limits and its messages. Helm's decides what the values mean.
	var syntaxErrors finding.List
	if _, ok := source.Parse(file, data, &syntaxErrors); !ok {
		*found = append(*found, syntaxErrors...)
		return nil, false
	}
	values, err := helm.Values([]byte(source.Decode(data)))
	if err != nil {
		unreadable(at, file, err, found)
	}
	return values, err == nil
}
