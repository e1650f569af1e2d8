package generator

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// Partition is part K of N, counted from 1, when several Applications share one roster.
// The zero value is the whole roster.
type Partition struct{ K, N int }

// ParsePartition parses "K/N". An empty string means the whole roster.
func ParsePartition(text string) (Partition, error) {
	k, n, _ := strings.Cut(text, "/")
	var p Partition
	p.K, _ = strconv.Atoi(k) // anything else is 0, and refused below
	p.N, _ = strconv.Atoi(n)
	if text != "" && !p.valid() {
		return Partition{}, invalidPartition(text)
	}
	return p, nil
}

func (p Partition) valid() bool { return p.K >= 1 && p.K <= p.N && p.N <= limit.Partitions }

func invalidPartition(text string) error {
	return fmt.Errorf("partition %q is not K/N, such as 1/3, with K from 1 to N and N at most %d", text, limit.Partitions)
}
