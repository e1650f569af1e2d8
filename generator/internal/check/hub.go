package check

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/standby"
)

func hubs(f *fleet.Fleet, found *finding.List) {
	all := standby.Hubs(f)
	if f.Hub == "" {
		if len(all) > 1 {
			found.Warn("no-hub", all[1].Source.Locate("name"), "there are several platform clusters, and no hub says which one is asking").
				Hint("if each runs an Argo CD, give --hub or the plugin parameter hub; if not, mark the line with # roster:ignore no-hub")
		}
		return
	}
	hub := f.Cluster(f.Hub)
	if !slices.Contains(all, hub) {
		var names []string
		for _, c := range f.Clusters {
			if slices.Contains(f.SingleActive, c.Purpose) {
				names = append(names, c.Name)
			}
		}
		found.Error("invalid-hub", f.Source.Locate("clusters"), "the hub %q is not a cluster of a single-active purpose", f.Hub).Suggest(f.Hub, "Those are", names)
		return
	}
	for _, c := range f.Clusters {
		if c != hub && c.InCluster() {
			found.Error("invalid-hub", serverAt(c), "%q has the in-cluster address, which belongs to the hub %q", c.Name, hub.Name).
				Also(hub.Source.Locate("name")).Hint("give every hub the server and auth by which the others reach it")
		}
	}
	// Found in controller/sharding/cache.go of v3.4.0, and not of v3.3.6.
	if !hub.Active && !f.ArgoCD.AtLeast(3, 4) {
		found.Error("needs-newer-argocd", f.Source.Locate("argocdVersion"), "%q is a standby, and before 3.4 Argo CD would sync every cluster all the same", hub.Name).
			Hint("upgrade the hubs and argocdVersion")
	}
}
