package testbed

import (
	"cmp"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
	"time"
)

// stallVariable names a duration, such as 3s. It makes the testbed behave like a very busy machine, which shows the
// tests that pass only when the test or a controller is the quicker one.
const stallVariable = "ROSTER_STALL"

// runsPerStall is how much longer a program runs than it is paused, on average.
const runsPerStall = 10

// longestStall returns zero unless stalls were asked for.
func longestStall(t testing.TB) time.Duration {
	t.Helper()
	longest, err := time.ParseDuration(cmp.Or(os.Getenv(stallVariable), "0s"))
	if err != nil || longest < 0 {
		t.Fatalf("%s must be a duration such as 3s, and is %q", stallVariable, os.Getenv(stallVariable))
	}
	return longest
}

// stallTest makes the test late, so that it misses a state that the hub only passes through.
func stallTest(t testing.TB) {
	t.Helper()
	if longest := longestStall(t); longest > 0 {
		time.Sleep(rand.N(longest))
	}
}

// stallProgram pauses a program at random until it exits. A test that reads a result without waiting for it then fails.
func stallProgram(program *os.Process, longest time.Duration) {
	for {
		time.Sleep(rand.N(runsPerStall * longest))
		if program.Signal(syscall.SIGSTOP) != nil {
			return
		}
		time.Sleep(rand.N(longest))
		if program.Signal(syscall.SIGCONT) != nil {
			return
		}
	}
}
