package render

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// An Application lists each of its objects in its status, and must itself fit in one etcd request.
// docs/performance.md has the measurements.
const (
	applicationBytes = 3 << 19
	bytesPerObject   = 350
	copiesOfName     = 3
	warnAtPercent    = 75
)

// CheckSize warns before an Application that syncs these objects grows too large to be stored. If they are divided
// among several, it judges the largest.
func CheckSize(f *fleet.Fleet, objects []Object, parts int, found *finding.List) {
	type part struct{ objects, size int }
	all := make([]part, max(parts, 1))
	for _, o := range objects {
		own := &all[o.Part(len(all))-1]
		own.objects++
		own.size += bytesPerObject + copiesOfName*len(o.Name)
	}
	largest := slices.MaxFunc(all, func(a, b part) int { return cmp.Compare(a.size, b.size) })
	if percent := largest.size * 100 / applicationBytes; percent >= warnAtPercent {
		found.Add(finding.LargeApplication, f.Source.Locate("clusters"),
			"an Application with these %d objects takes about %d%% of etcd's size limit", largest.objects, percent).
			Hint("share the roster among more Applications with the plugin parameter partition, and state their number under partitions")
	}
}
