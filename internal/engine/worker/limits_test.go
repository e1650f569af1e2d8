//go:build limits

package worker

import (
	"runtime"
	"testing"
)

func TestPastALimitARunawayIsStoppedAndThePoolGoesOn(t *testing.T) {
	for what, want := range map[string]Resource{"loop": CPU, "allocate 4 GiB at once": Memory, "panic": Crash} {
		if want == Memory && runtime.GOOS != "linux" {
			continue // only Linux limits memory
		}
		t.Run(what, func(t *testing.T) {
			pool := smallPool(t)
			_, err := act.Run(t.Context(), pool, what)
			if stopped := AsStopped(err); stopped == nil || stopped.Resource != want {
				t.Errorf("got %v", err)
			}
			if _, err := act.Run(t.Context(), pool, "nothing"); err != nil {
				t.Errorf("the next task failed: %v", err)
			}
		})
	}
}

func TestWithinTheLimitsEachTaskGetsAWholeBudgetInTheSameWorker(t *testing.T) {
	pool, workers := smallPool(t), map[int]bool{}
	for _, what := range []string{"work for 0.7 s", "work for 0.7 s", "work for 0.7 s", "work for 0.7 s", "allocate 1 GiB of garbage", "print"} {
		pid, err := act.Run(t.Context(), pool, what)
		if err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		workers[pid] = true
	}
	if len(workers) != 1 {
		t.Errorf("%d workers were started", len(workers))
	}
}
