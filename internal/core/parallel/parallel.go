// Package parallel spreads independent work over the processor's cores.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map calls work on every item and returns the results in the items' order.
// It starts one goroutine for each core, because one for each item would cost more than a small item does.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results
}

// Memo computes the value for each key once, however many goroutines ask for it. The zero Memo is empty.
type Memo[K comparable, V any] struct{ values sync.Map }

// Get returns the key's value, and calls compute if no one has asked for it before.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// Each calls work on every item.
func Each[T any](items []T, work func(T)) {
	Map(items, func(item T) (none struct{}) {
		work(item)
		return none
	})
}

// FirstError keeps the first failure of several goroutines. The zero value has none.
type FirstError struct{ first atomic.Pointer[error] }

// Fail takes an error, or nil.
func (f *FirstError) Fail(err error) {
	if err != nil {
		f.first.CompareAndSwap(nil, &err)
	}
}

// Err returns the first error, or nil.
func (f *FirstError) Err() error { return *cmp.Or(f.first.Load(), new(error)) }
