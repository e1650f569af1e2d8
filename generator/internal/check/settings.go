package check

import (
	"slices"
	"strconv"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func settings(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	interval(c.RefreshInterval, c.Source.Locate("refreshInterval"), found)
	syncOptions(c.SyncOptions, c.Source, found)
	if c.Store.Name != "" {
		objectName("a store", c.Store.Name, c.Source.Locate("store", "name"), found)
	}
	if shard, err := strconv.ParseUint(c.Shard, 10, 31); c.Shard != "" && err != nil {
		found.Error("invalid-shard", c.Source.Locate("shard"), "shard %q is not a whole number from 0", c.Shard).
			Hint("write one, or remove it and let Argo CD choose")
	} else if err == nil && f.ControllerReplicas > 0 && int(shard) >= f.ControllerReplicas {
		found.Error("invalid-shard", c.Source.Locate("shard"), "there is no shard %d among %d replicas, so Argo CD would choose another", shard, f.ControllerReplicas).
			Also(f.Source.Locate("controllerReplicas")).Hint("shards count from 0")
	}
}

func interval(text string, at diag.Position, found *finding.List) {
	if d, err := time.ParseDuration(text); err != nil {
		found.Error("invalid-duration", at, "%q is not a duration", text).Hint("write it like 15m or 24h; the units are s, m and h")
	} else if d <= 0 {
		found.Error("invalid-duration", at, "a refresh interval of %s would also stop label changes from reaching the Secret", text).
			Hint("write a long one instead, such as 8760h")
	}
}

// Argo CD passes over a sync option that it does not know, which for Prune=false would lose the protection.
var knownSyncOptions = []string{
	"Prune=false", "Prune=confirm", "PruneLast=true", "Delete=false", "Delete=confirm", "Replace=true", "Validate=false",
	"ServerSideApply=true", "ServerSideApply=false", "SkipDryRunOnMissingResource=true",
}

func syncOptions(options []string, in diag.Locator, found *finding.List) {
	for i, option := range options {
		if !slices.Contains(knownSyncOptions, option) {
			found.Error("unknown-sync-option", in.Locate("syncOptions", strconv.Itoa(i)), "unknown sync option %q", option).
				Suggest(option, "Known", knownSyncOptions)
		}
	}
}
