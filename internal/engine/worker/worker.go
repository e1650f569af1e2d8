// Package worker runs other people's templates in child processes, which the operating system holds to a
// limit on CPU time and on memory. Go cannot stop a goroutine, but it can kill a process.
//
// A worker is this same binary, started again. No limit is in wall time, so valid input never fails because
// the machine is busy or the container is throttled.
package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// Resource is what a stopped task used too much of.
type Resource int

// The reasons for which a worker dies.
const (
	CPU Resource = iota
	Memory
	Crash // none of the limits: a library panicked, or something else killed the process
)

// Stopped is the error for a task whose worker died. It is a problem in the input, and so becomes a finding.
type Stopped struct {
	Resource Resource
	Limits   Limits
	Detail   string // of a Crash
}

func (s *Stopped) Error() string {
	switch s.Resource {
	case CPU:
		return fmt.Sprintf("was stopped at the limit of %d s of CPU time", s.Limits.CPUSeconds)
	case Memory:
		return fmt.Sprintf("was stopped at the limit of %d MiB of memory", s.Limits.MemoryMiB)
	}
	return "crashed: " + s.Detail
}

// Hint says what to do about it.
func (s *Stopped) Hint() string {
	const loop = "look for a loop that never ends; if the input is valid, raise the limit with the flag or plugin parameter "
	switch s.Resource {
	case CPU:
		return loop + CPUSetting
	case Memory:
		return loop + MemorySetting
	}
	return "run the command again; if it crashes again, simplify the template"
}

// AsStopped returns the Stopped in an error's chain, or nil.
func AsStopped(err error) *Stopped {
	stopped, _ := errors.AsType[*Stopped](err)
	return stopped
}

// Task is a function that runs in a worker. In and Out travel by encoding/gob. A problem in the input is
// part of Out.
type Task[In, Out any] struct {
	Name    string
	Do      func(In) Out
	Program Program // if Do needs one
}

// Run runs the task in one of the pool's workers. The error is a *Stopped if the worker died. Any other
// error means that the context ended, or that no worker could be started.
func (t Task[In, Out]) Run(ctx context.Context, pool *Pool, in In) (Out, error) {
	out, _, err := t.Measure(ctx, pool, in)
	return out, err
}

// Measure is Run, and also returns the CPU time that the task took.
func (t Task[In, Out]) Measure(ctx context.Context, pool *Pool, in In) (Out, time.Duration, error) {
	var answer reply[Out]
	err := pool.exchange(ctx, func(requests *gob.Encoder, replies *gob.Decoder) error {
		if err := requests.Encode(t.Name); err != nil {
			return err
		}
		if err := requests.Encode(in); err != nil {
			return err
		}
		return replies.Decode(&answer)
	})
	return answer.Out, answer.CPU, err
}

type reply[Out any] struct {
	Out Out
	CPU time.Duration
}

// Limits apply to each task on its own.
type Limits struct {
	CPUSeconds int
	MemoryMiB  int
}

// DefaultLimits are well above what the largest public charts need.
var DefaultLimits = Limits{CPUSeconds: limit.RenderCPUSeconds, MemoryMiB: limit.RenderMemoryMiB}

// The names of the flags and plugin parameters that change the limits.
const (
	CPUSetting    = "render-cpu-seconds"
	MemorySetting = "render-memory-mib"
)

// ParseCPUSeconds reads the value of CPUSetting.
func ParseCPUSeconds(text string) (int, error) { return parseWithin(text, 1, 24*60*60) }

// ParseMemoryMiB reads the value of MemorySetting. The Go runtime takes memory in blocks of 64 MiB, so a
// worker could not run with much less than the minimum.
func ParseMemoryMiB(text string) (int, error) { return parseWithin(text, 256, 1<<20) }

func parseWithin(text string, least, most int) (int, error) {
	value, err := strconv.Atoi(text)
	if err != nil || value < least || value > most {
		return 0, fmt.Errorf("it takes a whole number from %d to %d, without a unit", least, most)
	}
	return value, nil
}
