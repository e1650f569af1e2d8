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

// work is one side of a race.
type work func() (cost, error)

// cost is wall time, and the peak resident memory of the largest process.
type cost struct{ seconds, mebibytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.3f s, %.0f MiB", c.seconds, c.mebibytes) }

// command is one program, with its output going to a file.
type command struct {
	args       []string
	dir, input string
	output     string // or "" for none
	exitCode   int
}

func (c command) run() (cost, error) {
	out, err := os.Create(cmp.Or(c.output, os.DevNull))
	if err != nil {
		return cost{}, err
	}
	var stderr strings.Builder
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, strings.NewReader(c.input), out, &stderr
	start := time.Now()
	err = cmd.Run()
	seconds := time.Since(start).Seconds()
	if closed := out.Close(); closed != nil || cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != c.exitCode {
		return cost{}, errors.Join(fmt.Errorf("%v did not exit with %d: %.2000s", c.args, c.exitCode, &stderr), err, closed)
	}
	return cost{seconds, peakMebibytes(cmd.ProcessState)}, nil
}

func peakMebibytes(ended *os.ProcessState) float64 {
	peak := float64(ended.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		return peak / 1024
	}
	return peak
}

func inSequence(commands ...command) work {
	return func() (total cost, _ error) {
		for _, c := range commands {
			one, err := c.run()
			if err != nil {
				return total, err
			}
			total = cost{total.seconds + one.seconds, max(total.mebibytes, one.mebibytes)}
		}
		return total, nil
	}
}

// compare gives the medians of two pieces of work. They take turns, so that a busy spell slows both.
func compare(rounds int, a, b work) (ofA, ofB cost, _ error) {
	var costs [2][]cost
	for range rounds + 1 {
		for side, run := range []work{a, b} {
			c, err := run()
			if err != nil {
				return ofA, ofB, err
			}
			costs[side] = append(costs[side], c)
		}
	}
	return median(costs[0][1:]), median(costs[1][1:]), nil // the first run fills the file cache
}

func median(costs []cost) cost {
	var seconds, mebibytes []float64
	for _, c := range costs {
		seconds, mebibytes = append(seconds, c.seconds), append(mebibytes, c.mebibytes)
	}
	slices.Sort(seconds)
	slices.Sort(mebibytes)
	return cost{seconds[len(costs)/2], mebibytes[len(costs)/2]}
}
