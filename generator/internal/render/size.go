package render

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// An Application lists each of its objects in its status, and must itself fit in one etcd request.
// docs/scale.md has the measurements.
const (
	applicationBytes = 3 << 19
	bytesPerObject   = 350
	copiesOfName     = 3
	warnAtPercent    = 75
)

// CheckSize warns before the Application that syncs these objects grows too large to be stored.
func CheckSize(f *fleet.Fleet, objects []Object, found *finding.List) {
	size := 0
	for _, o := range objects {
		size += bytesPerObject + copiesOfName*len(o.Name)
	}
	if percent := size * 100 / applicationBytes; percent >= warnAtPercent {
		found.Warn("large-application", f.Source.Locate("clusters"), "an Application with these %d objects takes about %d%% of what etcd stores", len(objects), percent).
			Hint("share the roster among several Applications, with the plugin parameter partition")
	}
}
