package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func matching(pattern ...string) []string {
	names, _ := filepath.Glob(filepath.Join(pattern...)) // the patterns are valid
	return names
}

// gitProcesses finds those of one run by its temporary folder, which is in their environment.
func gitProcesses(temporary string) (commands []string) {
	for _, process := range matching("/proc/[0-9]*") {
		command, _ := os.ReadFile(process + "/cmdline") // it may have ended
		if !bytes.Contains(command, []byte("git")) {
			continue
		}
		environment, _ := os.ReadFile(process + "/environ")
		if bytes.Contains(environment, []byte("TMPDIR="+temporary)) {
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

// repositoryWith commits a roster with one Application, and then edits a file.
func repositoryWith(t *testing.T, source string) (dir string) {
	dir = t.TempDir()
	write := func(name, content string) {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
			t.Fatalf("cannot write %s", name)
		}
	}
	write("roster.yaml", "repository: {url: https://127.0.0.1:1/fleet}\npurposes: []\nroots: [argocd/*.yaml]\n")
	write("argocd/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {kustomize.buildOptions: --enable-helm}}")
	write("argocd/web.yaml", "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, "+
		"spec: {project: default, source: "+source+", destination: {name: in-cluster}}}")
	write("slow/kustomization.yaml", "helmCharts: [{name: web}]")
	write("slow/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	write("slow/charts/web/values.yaml", "{}")
	write("slow/charts/web/templates/a.yaml", "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}")
	for _, args := range []string{"init --initial-branch=main", "add --all", "-c user.name=Test -c user.email=test@example.test commit -m Base"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir = dir
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	write("slow/charts/web/values.yaml", "edited: true")
	return dir
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it finds processes in /proc")
	}
	for _, test := range []struct {
		during string
		signal syscall.Signal
		source string
		folder string // below the temporary folder, if it is what shows that the work has begun
	}{
		{"a git fetch", syscall.SIGINT, "{repoURL: 'SERVER/app.git', path: web}", ""},
		{"a git fetch", syscall.SIGTERM, "{repoURL: 'SERVER/app.git', path: web}", ""},
		{"a download", syscall.SIGTERM, "{repoURL: 'SERVER', chart: web, targetRevision: 1.0.0}", ""},
		{"a render", syscall.SIGINT, "{repoURL: 'https://127.0.0.1:1/fleet', path: slow}", "*/roster-kustomize-*/kustomize-helm-*"},
	} {
		t.Run(fmt.Sprintf("%s during %s", test.signal, test.during), func(t *testing.T) {
			asked := make(chan bool, 100)
			server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				asked <- true
				select {
				case <-r.Context().Done():
				case <-t.Context().Done():
				}
			}))
			t.Cleanup(server.Close)
			dir, temporary, cache := repositoryWith(t, strings.ReplaceAll(test.source, "SERVER", server.URL)), t.TempDir(), t.TempDir()

			var output bytes.Buffer
			roster := exec.CommandContext(t.Context(), "roster", "diff", dir, "--base=main", "--fetch", "--cache-dir", cache)
			roster.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + temporary}
			roster.Stdout, roster.Stderr = &output, &output
			if err := roster.Start(); err != nil {
				t.Fatal(err)
			}
			await(t, test.during, func() bool { return len(asked) > 0 || test.folder != "" && len(matching(temporary, test.folder)) > 0 })
			if len(matching(temporary, "*")) == 0 || len(gitProcesses(temporary)) == 0 {
				t.Error("the run has nothing to clean up")
			}
			if err := roster.Process.Signal(test.signal); err != nil {
				t.Fatal(err)
			}
			err := roster.Wait()

			if roster.ProcessState.Sys().(syscall.WaitStatus).Signal() != test.signal || output.Len() > 0 {
				t.Errorf("it ended with %v, and printed %q", err, output.String())
			}
			if left := append(matching(temporary, "*"), matching(cache, "*/partial/*")...); len(left) > 0 {
				t.Errorf("files are left: %v", left)
			}
			if left := gitProcesses(temporary); len(left) > 0 {
				t.Errorf("processes are left: %q", left)
			}
		})
	}
}
