package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall"
	"time"
)

// programVariable makes a worker's child run the Program of a task.
const programVariable = "ROSTER_WORKER_PROGRAM"

// Program stands in for another program that a library in a worker insists on starting by itself. It returns what
// that program would print. It runs under the worker's limits, and ends when the worker dies.
type Program func(settings json.RawMessage, args []string) (string, error)

type programCall struct {
	Task     string
	Settings json.RawMessage
	Worker   int // the process id
}

// Command returns the command that runs a task's Program. The library must pass on the worker's environment. The
// command's exit code is 1 for an error of the Program, and any other failure means that it was stopped.
func Command(task string, settings any) (string, error) {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return "", err
	}
	call, _ := json.Marshal(programCall{Task: task, Settings: encoded, Worker: os.Getpid()}) // all of it can be encoded
	if err := os.Setenv(programVariable, string(call)); err != nil {
		return "", err
	}
	return os.Executable()
}

// runProgramIfAsked never returns in a process that was started by Command.
func runProgramIfAsked(tasks map[string]Handler, limits Limits) {
	encoded, asked := os.LookupEnv(programVariable)
	if !asked {
		return
	}
	var call programCall
	exitOn(json.Unmarshal([]byte(encoded), &call))
	exitOn(setHardCPULimit(limits.CPUSeconds))
	go func() {
		for os.Getppid() == call.Worker {
			time.Sleep(50 * time.Millisecond)
		}
		os.Exit(exitBroken)
	}()
	output, err := tasks[call.Task].program()(call.Settings, os.Args[1:])
	if err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	_, err = os.Stdout.WriteString(output)
	exitOn(err)
	os.Exit(0)
}

// setHardCPULimit has the kernel kill the process. Go ignores the signal at the soft limit.
func setHardCPULimit(seconds int) error {
	var current syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_CPU, &current); err != nil {
		return err
	}
	value := min(uint64(seconds), current.Max)
	return syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{Cur: value, Max: value})
}
