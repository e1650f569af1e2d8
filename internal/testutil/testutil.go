// Package testutil holds what the tests of several packages share.
package testutil

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/argocd-roster/roster/internal/engine/worker"
)

// UpdatingGolden reports whether this run rewrites the expectations instead of comparing.
func UpdatingGolden() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// Golden fails the test unless the file holds exactly that content.
func Golden(t testing.TB, name, content string) {
	t.Helper()
	if UpdatingGolden() {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if string(kept) != content {
		t.Errorf("%s is stale; run `make golden` if this change is meant:\n%s", name,
			udiff.Unified("kept", "now", string(kept), content))
	}
}

// Workers returns a pool that is closed when the test ends. The package's TestMain must call worker.ServeIfChild.
func Workers(t testing.TB) *worker.Pool {
	pool := worker.NewPool(worker.DefaultLimits)
	t.Cleanup(pool.Close)
	return pool
}
