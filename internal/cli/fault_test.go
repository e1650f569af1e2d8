package cli

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func contents(t *testing.T, dir string) files {
	all := files{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			all[strings.TrimPrefix(path, dir)] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// full takes so many bytes, and then has no space left.
type full int

func (room *full) Write(p []byte) (int, error) {
	if *room -= full(len(p)); *room < 0 {
		return 0, syscall.ENOSPC
	}
	return len(p), nil
}

func TestOutputThatCannotBeWrittenIsNeverASuccess(t *testing.T) {
	const basic = "../../examples/basic"
	for _, args := range [][]string{
		{"generate", basic}, {"generate", basic, "-o", "json"}, {"validate", basic, "--format", "json"}, {"apps", basic}, {"clusters", basic},
		{"selectors", basic}, {"diff", basic, "--base", basic}, {"schema"}, {"version"}, {"completion", "bash"}, {"--help"},
		{"values", "../../examples/flyte", "--access", "cluster-credentials"},
	} {
		var stderr strings.Builder
		room := full(2)
		if status := Run(t.Context(), args, System{Out: &room, Err: &stderr, Env: os.LookupEnv}); status != 2 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%v: status %d: %s", args, status, &stderr)
		}
	}

	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	cmd := exec.Command("roster", "generate", basic)
	if cmd.Stdout = writer; cmd.Run() == nil {
		t.Error("a closed pipe gave status 0")
	}
}

// twoHubs has the hubs in two files, the second too long for a limit of one block.
func twoHubs(t *testing.T, clusters int) string {
	return folder(t, files{
		"roster.yaml": "include: [a.yaml, b.yaml]\n" + fleetOf(clusters),
		"a.yaml":      "{name: a, purpose: platform, server: https://a.test, active: true}",
		"b.yaml":      "{name: b, purpose: platform, server: https://b.test, annotations: {long: " + strings.Repeat("x", 5000) + "}}",
	})
}

func TestAFullDiskChangesNothing(t *testing.T) {
	dir := twoHubs(t, 1)
	before := contents(t, dir)
	for _, command := range []string{"generate --output-dir out/deep", "failover --to b"} {
		cmd := exec.Command("sh", "-c", "ulimit -f 1; exec roster "+command)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		if _, err := os.Stat(filepath.Join(dir, "out")); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "nothing was changed") ||
			err == nil || !maps.Equal(contents(t, dir), before) {
			t.Errorf("%s: status %d: %s", command, cmd.ProcessState.ExitCode(), out)
		}
	}
}

func TestAnUnreadableFileStopsTheRun(t *testing.T) {
	for name, spoil := range map[string]func(string) error{
		"a dangling link": func(path string) error { return os.Symlink("gone", path) },
		"a named pipe":    func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"no permission":   func(path string) error { return os.WriteFile(path, nil, 0) },
	} {
		dir := folder(t, files{"roster.yaml": "include: [more/*.yaml]\n" + fleetOf(1), "more/a.yaml": ""})
		if err := spoil(filepath.Join(dir, "more/b.yaml")); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("roster", "generate")
		if cmd.Dir = dir; os.Geteuid() == 0 { // root reads anything, so be nobody, with a copy of the program that nobody may run
			program, _ := os.ReadFile(cmd.Path)
			cmd.Path, cmd.SysProcAttr = filepath.Join(dir, "roster"), &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			if os.WriteFile(cmd.Path, program, 0o755) != nil || os.Chmod(filepath.Dir(dir), 0o755) != nil || os.Chmod(dir, 0o755) != nil {
				t.Fatal("cannot open the folder to another user")
			}
		}
		var stderr strings.Builder
		cmd.Stderr = &stderr
		if out, err := cmd.Output(); err == nil || len(out) > 0 || !strings.Contains(stderr.String(), "more/b.yaml") {
			t.Errorf("%s: %v: %s", name, err, &stderr)
		}
	}
}

// SIGTERM is sent as soon as the first file is being written. That may be too late to stop the change, but never splits it.
func TestSIGTERMLeavesAllOrNothing(t *testing.T) {
	terminate(t, ".?.yaml[0-9]*", "failover", "--to", "b")
	for range 10 {
		if terminate(t, "out/.*.yaml[0-9]*", "generate", "--output-dir", "out") {
			return
		}
	}
	t.Error("no signal ever stopped the writing of 300 files")
}

func terminate(t *testing.T, writing string, args ...string) (stopped bool) {
	dir, whole := twoHubs(t, 300), twoHubs(t, 300)
	before := contents(t, dir)
	complete, cmd := exec.Command("roster", args...), exec.Command("roster", args...)
	if complete.Dir, cmd.Dir = whole, dir; complete.Run() != nil || cmd.Start() != nil {
		t.Fatal("cannot run roster")
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			after := contents(t, dir)
			if stopped = err != nil && maps.Equal(after, before); !stopped && !maps.Equal(after, contents(t, whole)) {
				t.Errorf("%v ended in %v, and left a part", args, err)
			}
			return stopped
		case <-time.After(50 * time.Microsecond):
			if begun, _ := filepath.Glob(filepath.Join(dir, writing)); len(begun) > 0 {
				_ = cmd.Process.Signal(syscall.SIGTERM) // it may just have ended
			}
		}
	}
}
