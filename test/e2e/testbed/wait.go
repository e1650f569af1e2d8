package testbed

import (
	"testing"
	"time"
)

const (
	// Patience is how long a test waits for what must happen. It costs nothing when the test passes. It outlasts
	// Argo CD's own recovery from a missed event: a poll, after up to three minutes, of a cache that is as old.
	Patience     = 7 * time.Minute
	pollInterval = 200 * time.Millisecond
)

// Eventually waits until check returns nil, and fails with its last error if it never does.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	Within(t, Patience, check)
}

// Within is Eventually for what takes long.
func Within(t testing.TB, limit time.Duration, check func() error) {
	t.Helper()
	stallTest(t)
	deadline := time.Now().Add(limit)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("after %s: %v", limit, err)
		}
		time.Sleep(pollInterval)
	}
}

// Consistently fails if check returns an error at any time in the period.
func Consistently(t testing.TB, period time.Duration, check func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(pollInterval) {
		if err := check(); err != nil {
			t.Fatalf("after %s: %v", time.Since(start).Round(time.Millisecond), err)
		}
		if time.Since(start) > period {
			return
		}
	}
}
