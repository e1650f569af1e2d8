package testutil

import (
	"testing"

	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Workers returns a pool that is closed when the test ends. The package's TestMain must call worker.ServeIfChild.
func Workers(t testing.TB) *worker.Pool {
	pool := worker.NewPool(worker.DefaultLimits)
	t.Cleanup(pool.Close)
	return pool
}
