// Package testbed runs the real programs around Roster as plain processes on
// loopback: Kubernetes API servers, Vault, the External Secrets Operator (ESO)
// and Argo CD. `make -C test tools` installs them.
//
// Each Start function returns once its program answers, and stops it when the
// test that started it ends. If that test failed, it shows the end of each log.
// StartHub puts the parts together; each can also be started alone.
package testbed

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// buildDir holds the roster binary for as long as Main runs.
var buildDir string

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "roster-bin"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	m.Run()
}

var build struct {
	sync.Once
	output []byte
	err    error
}

// release is an unpacked archive that takes the place of the checkout's binary and plugin.yaml, or "".
var release string

// UseRelease makes a test, which must not be parallel, run the roster of an unpacked archive.
func UseRelease(t testing.TB, dir string) {
	release = dir
	t.Cleanup(func() { release = "" })
}

// Roster builds the checkout's roster, once, and returns its path.
func Roster(t testing.TB) string {
	t.Helper()
	if release != "" {
		return filepath.Join(release, "roster")
	}
	if buildDir == "" {
		t.Fatal("TestMain must call testbed.Main")
	}
	root, binary := Root(t), filepath.Join(buildDir, "roster")
	build.Do(func() {
		build.output, build.err = exec.Command("go", "-C", root, "build", "-o", binary, "./cmd/roster").CombinedOutput()
	})
	if build.err != nil {
		t.Fatalf("building roster: %v\n%s", build.err, build.output)
	}
	return binary
}

// RunRoster runs a roster command that must succeed, and returns its standard output.
func RunRoster(t testing.TB, args ...string) string {
	t.Helper()
	return string(output(t, exec.Command(Roster(t), args...)))
}

// Result is what a command that may fail left behind.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs a command that must start, and may fail.
func Try(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "test", "e2e", "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the working directory is outside the checkout")
	return ""
}

// Tool returns the path of a program in one of the environments that test/Makefile installs.
func Tool(t testing.TB, environment, name string) string {
	t.Helper()
	tools := os.Getenv("ROSTER_TOOLS")
	if tools == "" {
		home, err := os.UserHomeDir()
		must(t, err)
		tools = filepath.Join(home, ".cache", "roster-tools")
	}
	path := filepath.Join(tools, environment, "bin", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is not installed: run `make -C test %s` (%v)", name, environment, err)
	}
	return path
}

// moduleDir returns the folder of a Go module in the module cache, which is
// where CRDs come from. Without an @version, the go.mod in dir chooses one.
func moduleDir(t testing.TB, dir, module string) string {
	t.Helper()
	var download struct{ Dir string }
	must(t, json.Unmarshal(output(t, exec.Command("go", "-C", dir, "mod", "download", "-json", module)), &download))
	return download.Dir
}

// output runs a short command that must succeed.
func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// writeFile writes a file and the folders above it, and returns its path.
func writeFile(t testing.TB, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
