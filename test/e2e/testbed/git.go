package testbed

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Repository is a git repository on disk, with the one branch main.
type Repository struct {
	Dir string // the work tree
	URL string // file://
}

// Files maps paths in a repository to their content.
type Files map[string]string

// NewRepository creates a repository with no commits.
func NewRepository(t testing.TB) *Repository {
	t.Helper()
	dir := t.TempDir()
	r := &Repository{Dir: dir, URL: "file://" + dir}
	r.Git(t, "init", "--initial-branch=main")
	return r
}

// Write changes the work tree, and commits nothing.
func (r *Repository) Write(t testing.TB, files Files) {
	t.Helper()
	for name, content := range files {
		writeFile(t, r.Dir, name, []byte(content))
	}
}

// Commit writes the files, commits the whole work tree, and returns the commit's hash.
func (r *Repository) Commit(t testing.TB, files Files) string {
	t.Helper()
	r.Write(t, files)
	r.Git(t, "add", "--all")
	r.Git(t, "-c", "user.name=Test", "-c", "user.email=test@example.test", "commit", "--allow-empty", "--message="+t.Name())
	return r.Git(t, "rev-parse", "HEAD")
}

// Roster runs a roster command that may fail, in the work tree.
func (r *Repository) Roster(t testing.TB, args ...string) Result {
	t.Helper()
	return Try(t, r.Command(Roster(t), args...))
}

// Command prepares a program to run in the work tree, without the developer's
// git settings, or the GIT_DIR of a hook that runs the tests.
func (r *Repository) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	return cmd
}

// Git runs a git command that must succeed, and returns its output.
func (r *Repository) Git(t testing.TB, args ...string) string {
	t.Helper()
	return strings.TrimSpace(string(output(t, r.Command("git", args...))))
}
