package chart

import (
	"cmp"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
)

const standardKey = "roster"

// describe is a cluster as charts and values templates see it. A server that is in the store is absent, so that `required` catches it.
func describe(c *fleet.Cluster) document.Object {
	described := document.Object{
		"name": c.Name, "purpose": c.Purpose, "active": c.Active, "labels": textValues(c.Labels), "annotations": textValues(c.Annotations),
	}
	if c.Server.Text != "" {
		described["server"] = c.Server.Text
	}
	return described
}

func textValues(texts map[string]string) document.Object {
	values := make(document.Object, len(texts))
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

// withStandard mixes the standard values in. Each replaces the user's whole.
func withStandard(values document.Object, f *fleet.Fleet, c *fleet.Cluster, clusters []any) document.Object {
	standard := document.Object{}
	maps.Copy(standard, document.Get[document.Object](values, standardKey))
	delete(standard, "server")
	maps.Copy(standard, describe(c))
	standard["clusters"], standard["hub"] = clusters, document.Object{"name": f.Hub, "active": f.Hub == "" || f.Cluster(f.Hub).Active}
	values = maps.Collect(maps.All(values))
	values[standardKey] = standard
	return values
}
