package watchdog

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhatAStepIsChargedFor(t *testing.T) {
	const tick = 10 * time.Millisecond
	for name, c := range map[string]struct {
		start, growth int64 // MiB of heap: at first, and more at each sample
		steps         int64 // at each sample
		samples       int
		gap           time.Duration
		stopped       string
	}{
		"many steps between sparse samples": {start: 50, growth: 60, steps: 8000, samples: 30, gap: 5 * tick},
		"a machine with many cores":         {start: 50, growth: 300, steps: 40_000, samples: 6, gap: tick},
		"few steps that make much garbage":  {start: 50, growth: 15, steps: 1, samples: 100, gap: tick},
		"the garbage of a large heap":       {start: 700, growth: 42, samples: 10, gap: tick},
		"a throttled container":             {samples: 10, gap: time.Second},
		"a step that grows":                 {start: 20, growth: 30, samples: 10, gap: tick, stopped: "of memory"},
		"a step that grows a large heap":    {start: 700, growth: 100, samples: 10, gap: tick, stopped: "of memory"},
		"a runaway beside other workers":    {start: 20, growth: 100, steps: 1000, samples: 5, gap: tick, stopped: "of memory"},
		"a step that never ends":            {samples: 301, gap: tick, stopped: "after 3 seconds"},
		"steps without end":                 {steps: 1, samples: 12_001, gap: tick, stopped: "in all"},
	} {
		spent := account{before: c.start << 20}
		var err error
		for i := int64(1); i <= int64(c.samples) && err == nil; i++ {
			err = spent.add(sample{gap: c.gap, steps: i * c.steps, heap: (c.start + i*c.growth) << 20})
		}
		if (err == nil) != (c.stopped == "") || !strings.Contains(fmt.Sprint(err), c.stopped) {
			t.Errorf("%s: got %v, want %q", name, err, c.stopped)
		}
	}
}
