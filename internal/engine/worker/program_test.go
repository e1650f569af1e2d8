package worker

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// startProgram starts a program that holds a named pipe open for as long as it runs.
var startProgram = Task[string, bool]{
	Name: "start",
	Do: func(pipe string) bool {
		command, err := Command("start", nil)
		return err == nil && exec.Command(command, pipe).Run() == nil
	},
	Program: func(_ json.RawMessage, args []string) (string, error) {
		pipe, err := os.OpenFile(args[0], os.O_WRONLY, 0)
		if err != nil {
			return "", err
		}
		time.Sleep(time.Hour)
		return "", pipe.Close()
	},
}

func TestAProgramEndsWithItsWorker(t *testing.T) {
	pool, pipe := smallPool(t), filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { _, _ = startProgram.Run(ctx, pool, pipe) })

	reader, err := os.Open(pipe) // returns once the program runs
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if _, err := io.ReadAll(reader); err != nil { // returns once it has ended
		t.Fatal(err)
	}
}
