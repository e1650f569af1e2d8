package parallel

import "sync"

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
