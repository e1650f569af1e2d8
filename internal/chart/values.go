package chart

import (
	"context"
	"maps"
	"strconv"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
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

const (
	standardKey = "roster"
	clustersKey = "clusters" // below it
)

// describe is a cluster as charts and values templates see it. A server that is in the store is absent, so that `required` catches it.
func describe(c *fleet.Cluster) object.Object {
	described := object.Object{
		"name": c.Name, "purpose": c.Purpose, "active": c.Active,
		"labels": object.FromTexts(c.UserLabels()), "annotations": object.FromTexts(c.Annotations),
	}
	if c.Server.Text != "" {
		described["server"] = c.Server.Text
	}
	return described
}

func clusterList(f *fleet.Fleet) []any {
	byName := lists.KeyBy(f.Clusters, func(c *fleet.Cluster) string { return c.Name })
	return lists.Map(lists.SortedValues(byName), func(c *fleet.Cluster) any { return describe(c) })
}

// withStandard adds the standard values. Each replaces a value of the user's with the same key.
func withStandard(values object.Object, f *fleet.Fleet, c *fleet.Cluster) object.Object {
	standard := object.Object{}
	maps.Copy(standard, object.Get[object.Object](values, standardKey))
	delete(standard, "server")
	maps.Copy(standard, describe(c))
	standard[clustersKey] = []any{} // the chart has the list, which all its releases share
	standard["hub"] = object.Object{"name": f.Hub, "active": f.Hub == "" || f.Cluster(f.Hub).Active}
	values = maps.Collect(maps.All(values))
	values[standardKey] = standard
	return values
}
