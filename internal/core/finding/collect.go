package finding

import (
	"cmp"

	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Collect calls work on every item, on all cores. It returns the results and adds the findings in the order
// of the items, and returns the first error.
func Collect[In, Out any](items []In, found *List, work func(In, *List) (Out, error)) ([]Out, error) {
	type outcome struct {
		result Out
		found  List
		err    error
	}
	outcomes := parallel.Map(items, func(item In) (o outcome) {
		o.result, o.err = work(item, &o.found)
		return o
	})
	results := make([]Out, len(items))
	var err error
	for i, o := range outcomes {
		results[i] = o.result
		*found = append(*found, o.found...)
		err = cmp.Or(err, o.err)
	}
	return results, err
}
