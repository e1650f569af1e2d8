package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

// asInCluster rewrites the entry of the hub that is generated for. Other hubs reach it through the server and auth
// in the roster, but it reaches itself at the in-cluster address.
func asInCluster(merged, own *source.Node) (_, _ *source.Node) {
	if merged.Get("inCluster").Bool() {
		return merged, own
	}
	yes := own.Get("name").Rewrite(func(*source.Node) string { return "true" })
	merged = merged.Without("server", "auth", "onePasswordItem", "tls", "proxyUrl", "externalSecret")
	return merged.With(source.Field{Key: "inCluster", Pos: yes.Pos, Value: yes}), own.Without("externalSecret")
}

// pauseOnStandby pauses every other cluster on a standby hub, so that they are registered but not synced.
// The standby still syncs itself, which is how it takes over when git marks it as active.
func pauseOnStandby(f *fleet.Fleet) {
	if f.Hub == "" {
		return
	}
	if hub := f.Cluster(f.Hub); hub != nil && !hub.Active {
		for _, c := range f.Clusters {
			c.IsLeftToActiveHub = c != hub && !c.SkipReconcile
			c.SkipReconcile = c.SkipReconcile || c != hub
		}
	}
}
