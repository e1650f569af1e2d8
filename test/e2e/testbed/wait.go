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

// Require fails unless the check passes now. To show that something did not happen, call it after AwaitHandled.
func Require(t testing.TB, check func() error) {
	t.Helper()
	must(t, check())
}
