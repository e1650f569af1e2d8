package cleanup

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

const endingVariable = "CLEANUP_TEST_ENDING"

// TestMain is also the program under test, which has a temporary folder, and a child with a child that ignores SIGTERM.
func TestMain(m *testing.M) {
	ending, isProgram := os.LookupEnv(endingVariable)
	if !isProgram {
		os.Exit(m.Run())
	}
	OnInterrupt()
	if _, err := TempDir("test-"); err != nil {
		panic(err)
	}
	child := exec.Command("sh", "-c", `(trap "" TERM; echo ready; sleep 30; echo survived >&3) & wait`)
	child.SysProcAttr, child.ExtraFiles = &syscall.SysProcAttr{Setsid: true}, []*os.File{os.Stdout}
	ready, err := child.StdoutPipe()
	if err != nil || Start(child) != nil {
		panic("cannot start the child")
	}
	_, _ = bufio.NewReader(ready).ReadString('\n')

	switch ending {
	case "signal":
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		fmt.Println("the child failed:", Wait(child))
	case "postponed signal":
		ctx, _ := Postpone()
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		<-ctx.Done()
		time.Sleep(50 * time.Millisecond) // the work that must not be cut off
		fmt.Println("finished")
	}
	Exit(3)
}

func TestNothingOutlastsTheProcess(t *testing.T) {
	for ending, want := range map[string]string{
		"exit":             "exit status 3",
		"signal":           "signal: terminated",
		"postponed signal": "finished\nexit status 3",
	} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			temporary := t.TempDir()
			program := exec.Command(os.Args[0])
			program.Env = append(os.Environ(), endingVariable+"="+ending, "TMPDIR="+temporary)
			stdout, err := program.StdoutPipe()
			if err != nil || program.Start() != nil {
				t.Fatal("cannot start the program")
			}
			output, _ := io.ReadAll(stdout) // it ends when the children have ended too
			if got := fmt.Sprintf("%s%v", output, program.Wait()); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if left, _ := os.ReadDir(temporary); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}
