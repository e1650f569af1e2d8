package render

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/finding"
)

// Partition keeps the objects of part k of n. All but the clusters' are in the first, so that a change of n
// never moves an ApplicationSet.
func Partition(objects []Object, k, n int) []Object {
	return slices.DeleteFunc(objects, func(o Object) bool {
		if o.Cluster == nil {
			return k != 1
		}
		return partOf(o.Cluster.Name, n) != k
	})
}

// partOf gives the part that scores highest for the name, so a new part takes clusters only for itself.
// Changing this function would move registrations between Applications, which can prune them.
func partOf(name string, n int) (part int) {
	var highest uint64
	for k := 1; k <= n; k++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s", k, name))
		if score := binary.BigEndian.Uint64(sum[:]); score >= highest {
			part, highest = k, score
		}
	}
	return part
}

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
