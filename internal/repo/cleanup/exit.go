package cleanup

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var interrupts = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

// OnInterrupt makes SIGINT, SIGTERM and SIGHUP clean up before they end the process. Call it once, from main.
func OnInterrupt() {
	received := make(chan os.Signal, 1)
	for _, interrupt := range interrupts {
		if !signal.Ignored(interrupt) { // as under nohup
			signal.Notify(received, interrupt)
		}
	}
	go func() {
		for interrupt := range received {
			tracked.Lock()
			if tracked.postponed == 0 {
				dieOf(interrupt.(syscall.Signal))
			}
			tracked.Unlock()
		}
	}()
}

// Postpone is for work that must not be cut off. Until resume is called, an interrupt only cancels the context.
func Postpone() (_ context.Context, resume func()) {
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	addPostponed(1)
	return ctx, func() {
		addPostponed(-1)
		stop()
	}
}

func addPostponed(count int) {
	tracked.Lock()
	defer tracked.Unlock()
	tracked.postponed += count
}

// Exit cleans up what work in the background has left, and ends the process.
func Exit(code int) {
	tracked.Lock()
	removeEverything()
	os.Exit(code)
}

// dieOf ends the process by the signal itself, which tells a shell to stop its script too.
func dieOf(interrupt syscall.Signal) {
	// The run goes on for a moment, without its files. The errors that follow must not be printed.
	_, _ = os.Stdout.Close(), os.Stderr.Close()
	removeEverything()
	signal.Reset(interrupt)
	_ = syscall.Kill(os.Getpid(), interrupt)
	time.Sleep(time.Second) // another thread may take the signal
	os.Exit(128 + int(interrupt))
}

func removeEverything() {
	// SIGTERM lets git remove its lock files.
	if !stopChildren(syscall.SIGTERM, 500*time.Millisecond) {
		stopChildren(syscall.SIGKILL, 100*time.Millisecond)
	}
	// A goroutine may still be writing to a folder, which it cannot do once the folder is gone.
	const attempts = 100
	for path := range tracked.paths {
		for range attempts {
			if os.RemoveAll(path) == nil {
				break
			}
		}
	}
}
