package render

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// Partition keeps the objects of part k of n.
func Partition(objects []Object, k, n int) []Object {
	return slices.DeleteFunc(objects, func(o Object) bool { return o.Part(n) != k })
}

// Part returns which of n parts has the object. It is always the first for an object that does not belong to one cluster, so that changing n never moves an
// ApplicationSet.
func (o Object) Part(n int) int {
	if o.clusterName == "" || n == 1 {
		return 1
	}
	return partOf(o.clusterName, n)
}

// partOf returns the part with the highest hash for the name. When a part is added, clusters move only to that part.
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
