//go:build limits && linux

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startRendering starts roster on a chart with the given template, and returns the process ID of its worker.
func startRendering(t *testing.T, template string, args ...string) (cmd *exec.Cmd, worker int, output *bytes.Buffer) {
	dir := folder(t, chartOf(1, "c", template))
	cmd, output = exec.Command("roster", append([]string{"generate", dir, "--chart=c", "--cluster=c0"}, args...)...), new(bytes.Buffer)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	await(t, "a worker", func() bool {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", cmd.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			if pid, err := strconv.Atoi(strings.TrimSpace(string(children))); err == nil {
				worker = pid
			}
		}
		return worker != 0 && cpuTicks(worker) >= 15 // past its start, and so in the template
	})
	return cmd, worker, output
}

// stat returns the fields of /proc/PID/stat from the state on, or none for a process that is gone.
func stat(pid int) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, fields, _ := strings.Cut(string(text), ") ")
	return strings.Fields(fields)
}

func cpuTicks(pid int) int {
	const userTime = 11
	fields := stat(pid)
	if len(fields) <= userTime {
		return 0
	}
	ticks, _ := strconv.Atoi(fields[userTime])
	return ticks
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

const aSecondOfWork = "{{ range 20000000 }}{{ end }}{apiVersion: v1, kind: ConfigMap, metadata: {name: done}}"

func TestWithinTheLimitsAPauseChangesNothing(t *testing.T) {
	for name, target := range map[string]func(parent, worker int) int{
		"the whole container": func(parent, _ int) int { return -parent },
		"only the worker":     func(_, worker int) int { return worker },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd, worker, output := startRendering(t, aSecondOfWork, "--render-cpu-seconds=4")
			if err := syscall.Kill(target(cmd.Process.Pid, worker), syscall.SIGSTOP); err != nil {
				t.Fatal(err)
			}
			time.Sleep(6 * time.Second) // longer than the limit
			if state := stat(worker); len(state) == 0 || state[0] != "T" {
				t.Fatalf("the worker is not paused: %v", state)
			}
			if err := syscall.Kill(target(cmd.Process.Pid, worker), syscall.SIGCONT); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); err != nil || !strings.Contains(output.String(), "name: done") {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}

func TestPastALimitAWorkerDiesWithItsParent(t *testing.T) {
	cmd, worker, _ := startRendering(t, endlessLoop, "--render-cpu-seconds=600")
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // it was killed
	await(t, "the worker to end", func() bool {
		state := stat(worker)
		return len(state) == 0 || state[0] == "Z"
	})
}

func TestWithinTheLimitsThatWereRaised(t *testing.T) {
	dir := folder(t, chartOf(1, "c", `{apiVersion: v1, kind: ConfigMap, metadata: {name: n{{ repeat 1200000000 "x" | len }}}}`))
	sidecar := func(more string) *exec.Cmd {
		cmd := exec.Command("roster", "sidecar")
		parameters := `[{"name":"chart","string":"c"},{"name":"cluster","string":"c0"}` + more + `]`
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "ARGOCD_APP_PARAMETERS="+parameters)
		return cmd
	}
	for cmd, says := range map[*exec.Cmd]string{
		sidecar(""): "limit of 1024 MiB of memory",
		sidecar(`,{"name":"render-memory-mib","string":"2048"}`):                                         "name: n1200000000",
		exec.Command("roster", "generate", dir, "--chart=c", "--cluster=c0", "--render-memory-mib=2048"): "name: n1200000000",
	} {
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), says) {
			t.Errorf("%s does not say %q: %s", cmd, says, out)
		}
	}
}
