package gitfs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// runner runs git in one repository.
type runner struct {
	dir string
	env []string
}

// repositoryVariables tie git to one repository. A hook inherits them, and they would override the folder that git
// runs in, which may be a submodule or a download.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

// Environment is the user's environment, without the variables that tie git to one repository.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
}

func (r runner) with(env ...string) runner { return runner{dir: r.dir, env: slices.Concat(r.env, env)} }

func (r runner) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{
		"--no-optional-locks", "-C", r.dir,
		// Writing a temporary index must not run a hook, add a shared index, or stop at mixed line endings.
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.splitIndex=false", "-c", "core.safecrlf=false",
	}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	command.Env = append(Environment(), r.env...)
	// In a session of its own, git ends together with its filters, and with the fetches of a partial clone.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	return command
}

func (r runner) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithPaths(ctx, nil, args...)
}

// gitWithPaths runs a command that has the flags -z and --stdin.
func (r runner) gitWithPaths(ctx context.Context, paths []string, args ...string) (string, error) {
	command := r.command(ctx, args...)
	if len(paths) > 0 {
		command.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	}
	out, stderr, err := cleanup.Output(command)
	if err != nil && len(stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// gitPath returns where a file of the .git folder is, also in a worktree or a submodule.
func (r runner) gitPath(ctx context.Context, name string) (string, error) {
	found, err := r.git(ctx, "rev-parse", "--git-path", name)
	if !filepath.IsAbs(found) {
		found = filepath.Join(r.dir, found)
	}
	return found, err
}
