package check

import (
	"slices"
	"strconv"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func settings(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	interval(c.RefreshInterval, c.Source.Locate("refreshInterval"), found)
	syncOptions(c.SyncOptions, c.Source, found)
	if c.Store.Name != "" {
		objectName("a store", c.Store.Name, c.Source.Locate("store", "name"), found)
	}
	if shard, err := strconv.ParseUint(c.Shard, 10, 31); c.Shard != "" && err != nil {
		found.Add(finding.InvalidShard, c.Source.Locate("shard"), "shard %q is not an integer of 0 or more", c.Shard).
			Hint("write a shard number, or remove it and let Argo CD choose")
	} else if err == nil && f.ControllerReplicas > 0 && int(shard) >= f.ControllerReplicas {
		found.Add(finding.InvalidShard, c.Source.Locate("shard"),
			"there is no shard %d among %d replicas, so Argo CD would choose another", shard, f.ControllerReplicas).
			Also(f.Source.Locate("controllerReplicas")).Hint("shards are numbered from 0")
	}
}

func interval(text string, at diag.Position, found *finding.List) {
	if d, err := time.ParseDuration(text); err != nil {
		found.Add(finding.InvalidDuration, at, "%q is not a duration", text).
			Hint("write it like 15m or 24h; the units are s, m and h")
	} else if d <= 0 {
		found.Add(finding.InvalidDuration, at,
			"a refresh interval of %s would also stop label changes from reaching the Secret", text).
			Hint("write a long one instead, such as 8760h")
	}
}

// syncOptions refuses a mistyped option. Argo CD ignores one that it does not know, so a typo in
// Prune=false would lose the protection.
func syncOptions(options []string, in diag.Locator, found *finding.List) {
	for i, option := range options {
		if !slices.Contains(argocd.KnownSyncOptions, option) {
			found.Add(finding.UnknownSyncOption, in.Locate("syncOptions", strconv.Itoa(i)),
				"unknown sync option %q", option).
				Suggest(option, "Known", argocd.KnownSyncOptions)
		}
	}
	if i := slices.Index(options, argocd.ForceTrue); i >= 0 && slices.Contains(options, argocd.ReplaceTrue) {
		found.Add(finding.ConflictingFields, in.Locate("syncOptions", strconv.Itoa(i)), "Force=true cannot be combined with Replace=true").
			Hint("every sync would delete the object and create it again, and its Applications could go with it; keep one")
	}
}
