package worker

import (
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// process is the parent's end of one worker.
type process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   crashLog
	tempDir  string // the worker creates it on demand, and the parent removes it, since a killed worker cannot
}

func start(limits Limits) (*process, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(binary), tempDir: filepath.Join(os.TempDir(), "roster-worker-"+rand.Text())}
	cleanup.Track(p.tempDir)
	p.cmd.Env, p.cmd.Stderr = environment(limits, p.tempDir), &p.stderr
	stdin, stdinErr := p.cmd.StdinPipe()
	stdout, stdoutErr := p.cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return nil, err
	}
	p.requests, p.replies = gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return p, cleanup.Start(p.cmd)
}

// environment passes on nothing of the parent's, so no template can see a credential there.
func environment(limits Limits, tempDir string) []string {
	return []string{
		fmt.Sprintf("%s=%d %d", limitsVariable, limits.CPUSeconds, limits.MemoryMiB),
		"TMPDIR=" + tempDir,
		// Argo CD's containers run in UTC, and the date functions use the local zone.
		"TZ=UTC",
		// Garbage must not count against the memory limit, so the collector has to know of it.
		fmt.Sprintf("GOMEMLIMIT=%dMiB", limits.MemoryMiB/2),
		// The CPU time and the address space that a task takes must not grow with the number of cores.
		"GOMAXPROCS=2",
		"MALLOC_ARENA_MAX=1",
	}
}

func (p *process) interrupt() { _ = p.cmd.Process.Kill() } // it may be dead already

func (p *process) kill() {
	p.interrupt()
	_ = cleanup.Wait(p.cmd) // the error only says that it was killed
	cleanup.Remove(p.tempDir)
}

// causeOfDeath explains why a conversation with the worker failed.
func (p *process) causeOfDeath(failure error, limits Limits) error {
	p.kill()
	pipeClosed := errors.Is(failure, io.EOF) || errors.Is(failure, io.ErrUnexpectedEOF) || errors.Is(failure, syscall.EPIPE)
	switch code := p.cmd.ProcessState.ExitCode(); {
	case !pipeClosed:
		return fmt.Errorf("cannot talk to a worker process: %w", failure)
	case code == exitCPU:
		return &Stopped{Resource: CPU, Limits: limits}
	case code == exitBroken:
		return fmt.Errorf("a worker process failed: %s", p.stderr.line())
	case outOfMemory.MatchString(p.stderr.line()):
		return &Stopped{Resource: Memory, Limits: limits}
	case p.stderr.line() == "":
		return &Stopped{Resource: Crash, Detail: p.cmd.ProcessState.String() + ", as happens when the container runs out of memory"}
	}
	return &Stopped{Resource: Crash, Detail: p.stderr.line()}
}

// The Go runtime has one exit code for every fatal error, so only its message tells them apart.
var (
	fatalLine   = regexp.MustCompile(`(?m)^(fatal error: |panic: |runtime: |runtime/cgo: |SIGSEGV|` + brokenPrefix + `).*`)
	outOfMemory = regexp.MustCompile(`out of memory|cannot allocate memory|stack overflow|stack exceeds|` +
		`pthread_create failed|failed to create new OS thread`)
)

// crashLog keeps the first fatal message on a worker's stderr. The libraries' warnings there are dropped.
// Read it only after the process has been waited for, which ends the writing.
type crashLog struct {
	tail  []byte
	found bool
}

func (l *crashLog) Write(text []byte) (int, error) {
	const kept = 1024
	if l.found && len(l.tail) >= kept {
		return len(text), nil
	}
	l.tail = append(l.tail, text...)
	if at := fatalLine.FindIndex(l.tail); at != nil {
		l.tail, l.found = l.tail[at[0]:], true
	} else {
		l.tail = l.tail[max(0, len(l.tail)-kept):]
	}
	return len(text), nil
}

func (l *crashLog) line() string { return string(fatalLine.Find(l.tail)) }
