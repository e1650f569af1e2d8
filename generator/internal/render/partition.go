package render

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// Partition keeps the objects of part k of n. Those that are not one cluster's are in the first, so that a
// change of n never moves an ApplicationSet.
func Partition(objects []Object, k, n int) []Object {
	return slices.DeleteFunc(objects, func(o Object) bool {
		if o.madeFor == "" {
			return k != 1
		}
		return partOf(o.madeFor, n) != k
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
