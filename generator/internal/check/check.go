// Package check holds the rules that a resolved fleet must meet, a file for each subject.
// Every rule runs on every fleet, and is listed in docs/rules.md.
package check

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

var (
	fleetRules   = []func(*fleet.Fleet, *finding.List){namespace, purposes, anyClusters, singleActive, hubs, duplicates, selectors, sets, accesses, charts}
	clusterRules = []func(*fleet.Fleet, *fleet.Cluster, *finding.List){names, purpose, metadata, server, tls, login, settings, patch}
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
	if len(f.Clusters) == 0 {
		found.Error("no-clusters", f.Source.Locate("clusters"), "the roster has no clusters").
			Hint("list at least one: with none, Argo CD would prune every registration")
	}
}
