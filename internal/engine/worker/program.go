package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// programVariable makes a worker's child the supervisor of a Program.
const programVariable = "ROSTER_WORKER_PROGRAM"

// ProgramStopped is on the stderr of a Program that reached a limit or crashed.
const ProgramStopped = "the program was stopped at a limit on CPU time or memory"

// Program is another program that a library in a worker insists on starting by itself. The library is given
// this binary in its place, which holds the program to the worker's limits and ends it when the worker dies.
type Program struct {
	Path        string
	Subcommands []string // the only ones that it may run
	Environment []string // all of it
}

type supervision struct {
	Program
	Worker int // the process id
}

// Command returns the command to give to the library, which must pass on the worker's environment.
func (p Program) Command() (string, error) {
	encoded, err := json.Marshal(supervision{Program: p, Worker: os.Getpid()})
	if err != nil {
		return "", err
	}
	if err := os.Setenv(programVariable, string(encoded)); err != nil {
		return "", err
	}
	return os.Executable()
}

// superviseIfAsked never returns in a process that was started by a Program's command.
func superviseIfAsked(limits Limits) {
	encoded, asked := os.LookupEnv(programVariable)
	if !asked {
		return
	}
	var s supervision
	exitOn(json.Unmarshal([]byte(encoded), &s))
	args := os.Args[1:]
	if len(args) == 0 || !slices.Contains(s.Subcommands, args[0]) {
		exitOn(fmt.Errorf("%s may run only %v", s.Path, s.Subcommands))
	}
	exitOn(setHardCPULimit(limits.CPUSeconds))

	cmd := exec.Command(s.Path, args...)
	cmd.Env = append([]string{"TZ=UTC", "GOMAXPROCS=2", "GOMEMLIMIT=" + os.Getenv("GOMEMLIMIT")}, s.Environment...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	exitOn(cmd.Start())
	go func() {
		for os.Getppid() == s.Worker {
			time.Sleep(50 * time.Millisecond)
		}
		_ = cmd.Process.Kill() // it may have ended already
	}()
	err := cmd.Wait()
	if failed, isExit := errors.AsType[*exec.ExitError](err); isExit && failed.ExitCode() == 1 {
		os.Exit(1)
	}
	if err != nil { // a signal, or the Go runtime's exit code for running out of memory
		exitOn(errors.New(ProgramStopped))
	}
	os.Exit(0)
}

// setHardCPULimit is for a program that ignores the signal at the soft limit, as those written in Go do.
func setHardCPULimit(seconds int) error {
	var current syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_CPU, &current); err != nil {
		return err
	}
	value := min(uint64(seconds), current.Max)
	return syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{Cur: value, Max: value})
}
