package worker

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// limitsVariable makes a process a worker, and holds its limits.
const limitsVariable = "ROSTER_WORKER_LIMITS"

// A worker's exit codes. The Go runtime uses 2.
const (
	exitCPU    = 3
	exitBroken = 4 // a bug in Roster, or a system that refuses the limits
)

const brokenPrefix = "worker: "

// Handler is a Task of any type.
type Handler interface {
	name() string
	program() Program
	// read takes one request, and returns the function that answers it.
	read(requests *gob.Decoder) (func(replies *gob.Encoder) error, error)
}

func (t Task[In, Out]) name() string { return t.Name }

func (t Task[In, Out]) program() Program { return t.Program }

func (t Task[In, Out]) read(requests *gob.Decoder) (func(*gob.Encoder) error, error) {
	var in In
	err := requests.Decode(&in)
	return func(replies *gob.Encoder) error {
		before := cpuTime()
		out := t.Do(in)
		return replies.Encode(reply[Out]{Out: out, CPU: cpuTime() - before})
	}, err
}

// ServeIfChild never returns in a worker, and does nothing in any other process. Call it first in main,
// and in the TestMain of a package whose tests run tasks.
func ServeIfChild(tasks ...Handler) {
	text, isWorker := os.LookupEnv(limitsVariable)
	if !isWorker {
		return
	}
	var limits Limits
	_, err := fmt.Sscan(text, &limits.CPUSeconds, &limits.MemoryMiB)
	exitOn(err)
	exitOn(limitMemory(limits.MemoryMiB))
	byName := lists.KeyBy(tasks, Handler.name)
	runProgramIfAsked(byName, limits)

	// The kernel sends SIGXCPU at the CPU limit. Ctrl-C reaches the whole process group, and is the parent's to handle.
	overLimit := make(chan os.Signal, 1)
	signal.Notify(overLimit, syscall.SIGXCPU)
	signal.Ignore(os.Interrupt)
	go func() {
		<-overLimit
		os.Exit(exitCPU)
	}()

	replies := gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // whatever a library prints must not end up in a reply
	work := make(chan func(*gob.Encoder) error)
	go readRequests(byName, work)
	for answer := range work {
		exitOn(limitCPU(limits.CPUSeconds))
		exitOn(answer(replies))
	}
}

// readRequests goes on reading while a task runs. The pipe closes when the parent dies, even by SIGKILL,
// and so the worker dies with it.
func readRequests(byName map[string]Handler, work chan<- func(*gob.Encoder) error) {
	requests := gob.NewDecoder(os.Stdin)
	for {
		var name string
		err := requests.Decode(&name)
		if errors.Is(err, io.EOF) {
			os.Exit(0)
		}
		exitOn(err)
		if byName[name] == nil {
			exitOn(fmt.Errorf("ServeIfChild was not given the task %q", name))
		}
		answer, err := byName[name].read(requests)
		exitOn(err)
		work <- answer
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, brokenPrefix+err.Error())
		os.Exit(exitBroken)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// limitCPU gives the next task a whole budget. The kernel counts in whole seconds from the start of the
// process, so a task gets up to one second more.
func limitCPU(seconds int) error {
	used := uint64(cpuTime()/time.Second) + 1
	return setSoftLimit(syscall.RLIMIT_CPU, used+uint64(seconds))
}

// setSoftLimit leaves the hard limit alone, since a process without privileges could never raise it again.
func setSoftLimit(resource int, value uint64) error {
	var current syscall.Rlimit
	if err := syscall.Getrlimit(resource, &current); err != nil {
		return err
	}
	current.Cur = min(value, current.Max)
	return syscall.Setrlimit(resource, &current)
}

// programVariable makes a worker's child run the Program of a task.
const programVariable = "ROSTER_WORKER_PROGRAM"

// Program takes the place of another program that a library in a worker insists on starting by itself. It returns what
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
	call := programCall{Task: task, Settings: object.Encode(settings), Worker: os.Getpid()}
	if err := os.Setenv(programVariable, string(object.Encode(call))); err != nil {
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
