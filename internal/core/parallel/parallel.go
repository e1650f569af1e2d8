// Package parallel spreads independent work over the processor's cores.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/argocd-roster/roster/internal/core/lists"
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
type Memo[K comparable, V any] struct {
	lock    sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value, and calls compute if no one has asked for it before.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.lock.Lock()
	if m.entries == nil {
		m.entries = map[K]*entry[V]{}
	}
	e := m.entries[key]
	if e == nil {
		e = &entry[V]{}
		m.entries[key] = e
	}
	m.lock.Unlock()
	e.once.Do(func() { e.value = compute() })
	return e.value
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

// Try is Map for work that can fail. It returns the error of the first item that has one.
func Try[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	outcomes := Map(items, func(item In) outcome[Out] { return outcomeOf(work(item)) })
	failed := lists.Find(outcomes, func(o outcome[Out]) bool { return o.err != nil })
	return lists.Map(outcomes, func(o outcome[Out]) Out { return o.value }), failed.err
}

// Results is a Memo for work that can fail. It remembers the error too.
type Results[K comparable, V any] struct{ outcomes Memo[K, outcome[V]] }

// Get returns the key's result, and calls compute if no one has asked for it before.
func (r *Results[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	got := r.outcomes.Get(key, func() outcome[V] { return outcomeOf(compute()) })
	return got.value, got.err
}

type outcome[V any] struct {
	value V
	err   error
}

func outcomeOf[V any](value V, err error) outcome[V] { return outcome[V]{value, err} }
