package check

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func hubs(f *fleet.Fleet, found *finding.List) {
	all := argocd.Hubs(f)
	if f.Hub == "" {
		if len(all) > 1 {
			found.Add(finding.NoHub, all[1].Source.Locate("name"),
				"there are several platform clusters, but no hub was chosen to generate for").
				Hint("if each runs Argo CD, pass --hub or set the plugin parameter hub; if not, mark the line with # roster:ignore no-hub")
		}
		return
	}
	hub := f.Cluster(f.Hub)
	if !argocd.CanBeHub(f, hub) {
		var names []string
		for _, c := range f.Clusters {
			if argocd.CanBeHub(f, c) {
				names = append(names, c.Name)
			}
		}
		found.Add(finding.InvalidHub, f.Source.Locate("clusters"),
			"the hub %q is not a cluster of a single-active purpose", f.Hub).Suggest(f.Hub, "Possible hubs", names)
		return
	}
	for _, c := range f.Clusters {
		if c != hub && c.InCluster() {
			found.Add(finding.InvalidHub, serverAt(c),
				"%q has the in-cluster address, which belongs to the hub %q", c.Name, hub.Name).
				Also(hub.Source.Locate("name")).
				Hint("give every hub the server and auth that the other hubs use to reach it")
		}
	}
	// Argo CD checks skip-reconcile in controller/sharding/cache.go of v3.4.0, but not of v3.3.6.
	if !hub.Active && !argocd.SkipReconcile.In(f.ArgoCD) {
		found.Add(finding.NeedsNewerArgoCD, f.Source.Locate("argocdVersion"),
			"%q is a standby, but before 3.4 Argo CD cannot pause clusters and would still sync them", hub.Name).
			Hint("upgrade the hubs and argocdVersion")
	}
}
