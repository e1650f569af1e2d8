package cleanup

import (
	"bytes"
	"os/exec"
	"syscall"
	"time"
)

// Start starts a child process. Wait for it with Wait.
func Start(command *exec.Cmd) error {
	tracked.Lock()
	defer tracked.Unlock()
	err := command.Start()
	if err == nil {
		tracked.children[command] = true
	}
	return err
}

// Wait waits for a child process that Start has started.
func Wait(command *exec.Cmd) error {
	err := command.Wait()
	tracked.Lock()
	defer tracked.Unlock()
	delete(tracked.children, command)
	return err
}

// Run starts a child process, and waits for it.
func Run(command *exec.Cmd) error {
	if err := Start(command); err != nil {
		return err
	}
	return Wait(command)
}

// Output runs a child process, and returns what it has printed.
func Output(command *exec.Cmd) (stdout, stderr []byte, _ error) {
	var out, errs bytes.Buffer
	command.Stdout, command.Stderr = &out, &errs
	err := Run(command)
	return out.Bytes(), errs.Bytes(), err
}

// stopChildren sends a signal to every child, and reports whether all have ended in time. The wait must be short,
// since an orphan that has ended still counts until init reaps it, which some containers never do.
func stopChildren(signal syscall.Signal, wait time.Duration) bool {
	const interval = 5 * time.Millisecond
	signalChildren(signal)
	for range wait / interval {
		if !signalChildren(0) {
			return true
		}
		time.Sleep(interval)
	}
	return false
}

// signalChildren reports whether any child still runs. A child with a session of its own counts with all that it started.
func signalChildren(signal syscall.Signal) (anyRuns bool) {
	for command := range tracked.children {
		target := command.Process.Pid
		_, _ = syscall.Wait4(target, nil, syscall.WNOHANG, nil) // until it is reaped, a dead child takes signals
		if command.SysProcAttr != nil && command.SysProcAttr.Setsid {
			target = -target
		}
		if syscall.Kill(target, signal) != nil {
			delete(tracked.children, command)
		}
	}
	return len(tracked.children) > 0
}
