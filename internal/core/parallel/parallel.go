// Package parallel spreads independent work over the processor's cores.
package parallel

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Map calls work on every item and returns the results in the items' order.
// It starts one goroutine for each core, because one for each item would cost more than a small item does.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = work(items[i])
			}
			return nil
		})
	}
	_ = workers.Wait() // no worker returns an error
	return results
}
