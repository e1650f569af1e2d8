package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// step is one command, with its output going to a file.
type step struct {
	args       []string
	dir, input string
	output     string // or "" for none
	status     int
}

// cost is wall time and peak resident memory.
type cost struct{ seconds, mebibytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.3f s, %.0f MiB", c.seconds, c.mebibytes) }

func run(steps []step) (total cost, err error) {
	for _, s := range steps {
		out, err := os.Create(cmp.Or(s.output, os.DevNull))
		if err != nil {
			return total, err
		}
		var stderr strings.Builder
		cmd := exec.Command(s.args[0], s.args[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.dir, strings.NewReader(s.input), out, &stderr
		start := time.Now()
		err = cmd.Run()
		total.seconds += time.Since(start).Seconds()
		if closed := out.Close(); closed != nil || cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != s.status {
			return total, errors.Join(fmt.Errorf("%v did not end in status %d: %s", s.args, s.status, &stderr), err, closed)
		}
		peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
		if runtime.GOOS == "darwin" { // which counts bytes
			peak /= 1024
		}
		total.mebibytes = max(total.mebibytes, peak)
	}
	return total, nil
}

// compare gives the medians of two pieces of work. They take turns, so that a busy spell slows both.
func compare(rounds int, a, b []step) (costs [2]cost, err error) {
	var seconds, mebibytes [2][]float64
	for round := range rounds + 1 {
		for side, steps := range [][]step{a, b} {
			c, err := run(steps)
			if err != nil {
				return costs, err
			}
			if round > 0 || rounds == 0 { // the first fills the file cache
				seconds[side], mebibytes[side] = append(seconds[side], c.seconds), append(mebibytes[side], c.mebibytes)
			}
		}
	}
	for side := range costs {
		slices.Sort(seconds[side])
		slices.Sort(mebibytes[side])
		costs[side] = cost{seconds[side][rounds/2], mebibytes[side][rounds/2]}
	}
	return costs, nil
}
