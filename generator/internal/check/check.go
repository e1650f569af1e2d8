// Package check implements the rules that a resolved fleet must meet. Each subject has its own file.
// Every rule runs on every fleet, and is listed in docs/reference.md.
package check

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

var (
	fleetRules = []func(*fleet.Fleet, *finding.List){
		namespace, purposes, anyClusters, protectedKinds, fieldRules, argoCDSettings, singleActive, hubs, duplicates,
		selectors, labelRules, applicationSets, accesses, charts, plugins, otherHubs,
	}
	clusterRules = []func(*fleet.Fleet, *fleet.Cluster, *finding.List){
		names, kubeVersion, purpose, metadata, server, tls, auth, settings, patch,
	}
)

// Fleet runs every rule.
func Fleet(f *fleet.Fleet, found *finding.List) {
	for _, rule := range fleetRules {
		rule(f, found)
	}
	*found = append(*found, slices.Concat(parallel.Map(f.Clusters, func(c *fleet.Cluster) (found finding.List) {
		for _, rule := range clusterRules {
			rule(f, c, &found)
		}
		return found
	})...)...)
}

func anyClusters(f *fleet.Fleet, found *finding.List) {
	at := f.Source.Locate("clusters")
	registersAny := slices.ContainsFunc(f.Clusters, func(c *fleet.Cluster) bool { return !c.Unmanaged })
	switch {
	case len(f.Clusters) == 0 && !f.HasTree():
		found.Add(finding.NoClusters, at, "the roster has no clusters").
			Hint("list at least one: with none, Argo CD would prune every registration")
	case !registersAny && len(f.ApplicationSets)+len(f.Access)+len(f.Charts) == 0:
		found.Add(finding.NothingToGenerate, at, "the roster manages no cluster and has no ApplicationSet, so there is nothing to generate").
			Hint("it can still be used with validate, apps, render and diff")
	}
}
