// Package watchdog gives up on a runaway template. Go cannot stop one, so the work is abandoned
// where it runs, and the caller is expected to report and exit.
package watchdog

import (
	"errors"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// ErrRunaway is wrapped by the errors of Run.
var ErrRunaway = errors.New("was stopped")

// Steps lets long work show that it is not stuck: the time and memory allowed start anew at each step.
type Steps struct{ taken atomic.Int64 }

// Next marks a step.
func (s *Steps) Next() { s.taken.Add(1) }

// Run gives the work's result, unless one step takes too long or too much memory.
func Run[T any](work func(*Steps) T) (T, error) {
	var steps Steps
	done := make(chan T, 1)
	spent := account{before: bytesOf(heap)}
	go func() { done <- work(&steps) }()
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()

	for last := time.Now(); ; {
		select {
		case result := <-done:
			return result, nil
		case <-ticker.C:
		}
		gap := time.Since(last)
		last = last.Add(gap)
		if err := spent.add(sample{gap, steps.taken.Load(), bytesOf(heap), bytesOf(stacks)}); err != nil {
			var none T
			return none, err
		}
	}
}

// sample is one look at the work. Go measures memory only for the process as a whole.
type sample struct {
	gap                 time.Duration // since the last
	steps, heap, stacks int64
}

// account is what the work has cost so far.
type account struct {
	total, waited time.Duration // in all, and since the last step
	steps         int64
	before        int64 // the heap that the running step is not charged for
}

func (a *account) add(s sample) error {
	const (
		longestGap = 50 * time.Millisecond // in a longer one, a throttled container was standing still
		// One worker's steps must not cover for another's runaway, so they excuse only so much growth.
		// That goes by their number as well, since a quick machine takes many between two samples.
		perSample, perStep = limit.TemplateHeap / 16, 8 << 10
	)
	if taken := s.steps - a.steps; taken > 0 {
		a.steps, a.waited, a.before = s.steps, 0, min(s.heap, a.before+max(perSample, taken*perStep))
	}
	gap := min(s.gap, longestGap)
	a.total, a.waited = a.total+gap, a.waited+gap
	switch {
	case a.waited > limit.TemplateTime*time.Second:
		return fmt.Errorf("%w after %d seconds", ErrRunaway, limit.TemplateTime)
	case a.total > limit.SetTime*time.Second:
		return fmt.Errorf("%w after %d seconds in all", ErrRunaway, limit.SetTime)
	case s.stacks > limit.TemplateStack: // as by printing a map that holds itself
		return fmt.Errorf("%w after taking more than %s of stack", ErrRunaway, limit.Size(limit.TemplateStack))
	// The collector lets garbage grow in proportion to the heap, so doubling is free. Forcing a
	// collection instead would hold the watchdog up while a runaway grows.
	case s.heap > 2*a.before+limit.TemplateHeap:
		return fmt.Errorf("%w after taking more than %s of memory", ErrRunaway, limit.Size(limit.TemplateHeap))
	}
	return nil
}

const (
	heap   = "/memory/classes/heap/objects:bytes"
	stacks = "/memory/classes/heap/stacks:bytes"
)

func bytesOf(class string) int64 {
	read := []metrics.Sample{{Name: class}}
	metrics.Read(read)
	return int64(read[0].Value.Uint64())
}
