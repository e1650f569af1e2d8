// Package install tests each way to get Roster: as a binary, as an image, and into Argo CD.
package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const version = "v0.0.0"

func TestMain(m *testing.M) { testbed.Main(m) }

func TestGoInstall(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	run(t, testbed.Root(t), "go", "install", "./cmd/roster")
	startsAFleet(t, filepath.Join(bin, "roster"))
}

func TestMakeInstall(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	run(t, testbed.Root(t), "make", "install", "VERSION="+version)
	contains(t, run(t, bin, "./roster", "version"), version)
	startsAFleet(t, filepath.Join(bin, "roster"))
}

// startsAFleet runs a newcomer's first commands outside the checkout, and those of a hub with no sidecar.
func startsAFleet(t *testing.T, roster string) {
	t.Helper()
	dir := t.TempDir()
	run(t, dir, roster, "init")
	contains(t, run(t, dir, roster, "generate"), "argocd.argoproj.io/secret-type: cluster")

	run(t, dir, roster, "generate", "--output-dir", "rendered")
	run(t, dir, roster, "generate", "--output-dir", "rendered", "--check")
	write(t, dir, "roster.yaml", "clusters: [{name: another, purpose: platform, inCluster: true}]\n")
	check := exec.Command(roster, "generate", "--output-dir", "rendered", "--check")
	check.Dir = dir
	if result := testbed.Try(t, check); result.Status != 1 {
		t.Errorf("--check on stale output: %+v, want status 1", result)
	}
}

// run returns the standard output of a command that must succeed.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	result := testbed.Try(t, cmd)
	if result.Status != 0 {
		t.Fatalf("%s: status %d\n%s%s", cmd, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in:\n%s", want, text)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
