package chart

import (
	"cmp"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
)

const (
	standardKey = "roster"
	clustersKey = "clusters" // below it
)

// describe is a cluster as charts and values templates see it. A server that is in the store is absent, so that `required` catches it.
func describe(c *fleet.Cluster) object.Object {
	described := object.Object{
		"name": c.Name, "purpose": c.Purpose, "active": c.Active,
		"labels": stringValues(c.UserLabels()), "annotations": stringValues(c.Annotations),
	}
	if c.Server.Text != "" {
		described["server"] = c.Server.Text
	}
	return described
}

func stringValues(texts map[string]string) object.Object {
	values := make(object.Object, len(texts))
	for key, text := range texts {
		values[key] = text
	}
	return values
}

func clusterList(f *fleet.Fleet) (list []any) {
	for _, c := range slices.SortedFunc(slices.Values(f.Clusters), func(a, b *fleet.Cluster) int { return cmp.Compare(a.Name, b.Name) }) {
		list = append(list, describe(c))
	}
	return list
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
