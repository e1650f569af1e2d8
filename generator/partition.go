package generator

import (
	"fmt"
	"strconv"
	"strings"
)

// Partition is part K of N, from 1, where several Applications share one roster. The zero value is the whole.
type Partition struct{ K, N int }

const mostParts = 256

// ParsePartition reads "K/N". Empty text is the whole.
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

func (p Partition) valid() bool { return p.K >= 1 && p.K <= p.N && p.N <= mostParts }

func invalidPartition(text string) error {
	return fmt.Errorf("partition %q is not K/N, such as 1/3, with K from 1 to N and N at most %d", text, mostParts)
}
