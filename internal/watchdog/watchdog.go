// Package watchdog gives up on a runaway template. Go cannot stop one, so the work is abandoned
// where it runs, and the caller is expected to report and exit.
package watchdog

import (
	"errors"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/argocd-roster/roster/internal/limit"
)

// ErrRunaway is wrapped by the errors of Run.
var ErrRunaway = errors.New("was stopped")

// Steps lets long work show that it is not stuck: the time and memory allowed start anew at each step.
type Steps struct{ taken atomic.Int64 }

// Next marks a step.
func (s *Steps) Next() { s.taken.Add(1) }

// Run gives the work's result, unless one step takes too long or too much memory.
func Run[T any](work func(*Steps) T) (T, error) {
	// A long gap between ticks is not counted in full: a throttled container was standing still.
	const tick, longestGap = 10 * time.Millisecond, 50 * time.Millisecond
	var steps Steps
	done := make(chan T, 1)
	go func() { done <- work(&steps) }()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()

	var none T
	seen, waited, before := int64(0), time.Duration(0), bytesOf(heap)
	for total, last := time.Duration(0), time.Now(); ; last = time.Now() {
		select {
		case result := <-done:
			return result, nil
		case <-ticker.C:
		}
		now, gap := bytesOf(heap), min(time.Since(last), longestGap)
		total += gap
		if taken := steps.taken.Load(); taken != seen {
			seen, waited, before = taken, 0, min(now, before+limit.TemplateHeap/16)
		}
		if waited += gap; waited > limit.TemplateTime*time.Second {
			return none, fmt.Errorf("%w after %d seconds", ErrRunaway, limit.TemplateTime)
		}
		if total > limit.SetTime*time.Second {
			return none, fmt.Errorf("%w after %d seconds in all", ErrRunaway, limit.SetTime)
		}
		if bytesOf(stacks) > limit.TemplateStack { // as by printing a map that holds itself
			return none, fmt.Errorf("%w after taking more than %s of stack", ErrRunaway, limit.Size(limit.TemplateStack))
		}
		// Garbage counts too. Forcing a collection first would hold this loop up while a runaway doubles.
		if now-before > limit.TemplateHeap {
			return none, fmt.Errorf("%w after taking more than %s of memory", ErrRunaway, limit.Size(limit.TemplateHeap))
		}
	}
}

const (
	heap   = "/memory/classes/heap/objects:bytes"
	stacks = "/memory/classes/heap/stacks:bytes"
)

func bytesOf(class string) int64 {
	sample := []metrics.Sample{{Name: class}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
