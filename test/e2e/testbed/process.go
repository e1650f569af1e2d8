package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const logTailLines, logLineWidth = 25, 500

// program says how to run something.
type program struct {
	name  string
	path  string
	args  []string
	env   []string
	ready func() error // nil if nothing needs to wait for it
}

// process is a program that can be stopped and started again, with the same ports and files.
type process struct {
	program
	dir          string
	longestStall time.Duration

	mutex  sync.Mutex // for the fields below
	pid    int
	exited chan struct{}
}

// run starts a program that lives until t ends.
func run(t testing.TB, what program) *process {
	t.Helper()
	p := &process{program: what, dir: t.TempDir(), longestStall: longestStall(t)}
	t.Cleanup(func() {
		p.stop()
		if t.Failed() {
			t.Logf("the log of %s ends:\n%s", p.name, p.logTail())
		}
		// A child that outlives the program by a moment may still write there, and t.TempDir tries only once.
		Eventually(t, func() error { return os.RemoveAll(p.dir) })
	})
	p.start(t)
	return p
}

// start returns when the program is ready.
func (p *process) start(t testing.TB) {
	t.Helper()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.running() {
		t.Fatalf("%s is already running", p.name)
	}
	must(t, p.launch())
	if p.ready != nil {
		Eventually(t, func() error {
			if !p.running() {
				t.Fatalf("%s exited while starting", p.name)
			}
			return p.ready()
		})
	}
}

func (p *process) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.kill()
}

// restart leaves a program alone that a test has stopped.
func (p *process) restart() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.running() {
		return nil
	}
	p.kill()
	return p.launch()
}

func (p *process) launch() (err error) {
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()

	cmd := exec.Command(p.path, p.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, log, log
	// Nothing else is inherited, so no program finds the developer's clusters or credentials.
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "TMPDIR=" + p.dir}, p.env...)
	cmd.SysProcAttr = processAttributes()

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait() // being killed is the usual end; the log explains any other
	}()
	if err := <-started; err != nil {
		return err
	}
	p.pid, p.exited = cmd.Process.Pid, exited
	if p.longestStall > 0 {
		go stallProgram(cmd.Process, p.longestStall)
	}
	return nil
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.exited != nil
	}
}

// kill ends the process and its children. A graceful stop would only be slower.
func (p *process) kill() {
	if p.running() {
		_ = syscall.Kill(-p.pid, syscall.SIGKILL) // fails only if it has just exited
		<-p.exited
	}
}

func (p *process) logPath() string { return filepath.Join(p.dir, "log") }

func (p *process) logTail() string {
	text, err := os.ReadFile(p.logPath())
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines = lines[max(0, len(lines)-logTailLines):]
	for i, line := range lines {
		lines[i] = line[:min(len(line), logLineWidth)]
	}
	return strings.Join(lines, "\n")
}

// processes are the programs that make up one service, in starting order.
type processes []*process

// Stop kills the programs, as a power cut would.
func (ps processes) Stop() {
	for _, p := range ps {
		p.stop()
	}
}

// Start runs them again after Stop, on the same ports and files.
func (ps processes) Start(t testing.TB) {
	t.Helper()
	for _, p := range ps {
		p.start(t)
	}
}

// Logged is a check that one of the programs has written the text.
func (ps processes) Logged(text string) error {
	for _, p := range ps {
		if log, err := os.ReadFile(p.logPath()); err != nil || strings.Contains(string(log), text) {
			return err
		}
	}
	return fmt.Errorf("no log holds %q", text)
}
