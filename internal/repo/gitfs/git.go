// Package gitfs asks git about a checkout, and reads a commit as a file system. It never touches the working tree.
package gitfs

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// Checkout is the top folder of a git checkout or worktree.
type Checkout string

func (c Checkout) command(args ...string) *exec.Cmd {
	return exec.Command("git", append([]string{"--no-optional-locks", "-C", string(c)}, args...)...)
}

func (c Checkout) git(args ...string) (string, error) {
	out, err := c.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func split(text, separator string) []string {
	return slices.DeleteFunc(strings.Split(text, separator), func(part string) bool { return part == "" })
}

// Commit resolves a ref, or gives "" where there is no such commit.
func (c Checkout) Commit(ref string) (string, error) {
	commit, err := c.git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", nil
	}
	return commit, err
}

// MergeBase is the commit that a pull request from HEAD into the ref is compared with.
func (c Checkout) MergeBase(ref string) (string, error) {
	shallow, err := c.git("rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	const deepen = "`git fetch --unshallow`, or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab"
	commit, err := c.Commit(ref)
	if err != nil {
		return "", err
	}
	if commit == "" {
		branch := strings.TrimPrefix(ref, "origin/")
		advice := fmt.Sprintf("fetch it with `git fetch origin %s:refs/remotes/origin/%[1]s`, and pass --base origin/%[1]s", branch)
		if strings.ContainsAny(ref, "~^@:") || len(ref) >= 7 && strings.Trim(ref, "0123456789abcdef") == "" {
			advice = "run `git fetch origin`"
		}
		if remote, _ := c.Commit("origin/" + ref); remote != "" {
			advice = "did you mean origin/" + ref + "?"
		} else if shallow == "true" {
			advice += ". This clone is shallow, so also run " + deepen
		}
		return "", fmt.Errorf("--base %s is neither a folder nor a commit in this clone; %s", ref, advice)
	}
	base, err := c.git("merge-base", commit, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case shallow == "true":
		return "", fmt.Errorf("this clone is shallow, and ends before HEAD meets %s; run %s", ref, deepen)
	}
	return "", fmt.Errorf("HEAD and %s have no commit in common; pass a branch that HEAD was started from, or a folder", ref)
}

// Ancestors lists the commits before one on its own branch, newest first.
func (c Checkout) Ancestors(commit string, most int) ([]string, error) {
	out, err := c.git("rev-list", "--first-parent", "--skip=1", fmt.Sprintf("--max-count=%d", most), commit)
	return split(out, "\n"), err
}

// EarlierName is what a file of the working tree was called in a commit, or "" if git sees no rename.
func (c Checkout) EarlierName(commit, file string) (string, error) {
	out, err := c.git("diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", "--no-ext-diff", commit, "--")
	for rename := range slices.Chunk(split(out, "\x00"), 3) {
		if len(rename) == 3 && rename[2] == file {
			return rename[1], err
		}
	}
	return "", err
}

// Files lists what the next commit could hold: tracked files, and new ones that are not ignored.
func (c Checkout) Files() ([]string, error) {
	all, err := c.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	deleted, err := c.git("ls-files", "-z", "--deleted")
	gone := split(deleted, "\x00")
	files := slices.DeleteFunc(split(all, "\x00"), func(file string) bool { return slices.Contains(gone, file) })
	return slices.Compact(slices.Sorted(slices.Values(files))), err
}

// Identify gives the remotes' URLs and the default branch. Both are empty where git cannot tell.
func (c Checkout) Identify() (urls, branches []string) {
	remotes, _ := c.git("config", "--get-regexp", `^remote\..*\.url$`)
	for _, line := range split(remotes, "\n") {
		_, url, _ := strings.Cut(line, " ")
		urls = append(urls, url)
	}
	if head, err := c.git("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"); err == nil {
		return urls, []string{strings.TrimPrefix(head, "origin/")}
	}
	return urls, []string{"main", "master"}
}
