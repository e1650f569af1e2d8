package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

// asInCluster is the asking hub's own entry. The other hubs reach it by what is written; it reaches itself in-cluster.
func asInCluster(merged, own *source.Node) (_, _ *source.Node) {
	if merged.Get("inCluster").Bool() {
		return merged, own
	}
	yes := own.Get("name").Rewrite(func(*source.Node) string { return "true" })
	merged = merged.Without("server", "auth", "onePasswordItem", "tls", "proxyUrl", "externalSecret")
	return merged.With(source.Field{Key: "inCluster", Pos: yes.Pos, Value: yes}), own.Without("externalSecret")
}

// pauseOnStandby lets a standby hold the whole fleet and touch none of it. It still syncs itself, and so
// takes over when git says that it is active.
func pauseOnStandby(f *fleet.Fleet) {
	if f.Hub == "" {
		return
	}
	if hub := f.Cluster(f.Hub); hub != nil && !hub.Active {
		for _, c := range f.Clusters {
			c.SkipReconcile = c.SkipReconcile || c != hub
		}
	}
}
