// Package gitfs asks git about a checkout, and reads a commit as a file system. It never touches the working tree.
package gitfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// Checkout is the top folder of a git checkout or worktree.
type Checkout string

func (c Checkout) git(ctx context.Context, args ...string) (string, error) {
	return c.runner().git(ctx, args...)
}

func (c Checkout) runner() runner { return runner{dir: string(c)} }

func split(text, separator string) []string {
	return slices.DeleteFunc(strings.Split(text, separator), func(part string) bool { return part == "" })
}

// Commit resolves a ref, or returns "" where there is no such commit.
func (c Checkout) Commit(ctx context.Context, ref string) (string, error) {
	commit, err := c.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", nil
	}
	return commit, err
}

const deepen = "`git fetch --unshallow`, or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab"

// MergeBase returns the commit that a ref names, and the commit that a pull request from HEAD into it starts from.
func (c Checkout) MergeBase(ctx context.Context, ref string) (tip, base string, err error) {
	tip, err = c.Commit(ctx, ref)
	if err != nil {
		return "", "", err
	}
	if tip == "" {
		return "", "", fmt.Errorf("--base %s is neither a folder nor a commit in this clone; %s", ref, c.hintForMissing(ctx, ref))
	}
	base, err = c.git(ctx, "merge-base", tip, "HEAD")
	switch {
	case err == nil:
		return tip, base, nil
	case c.IsShallow(ctx):
		return "", "", fmt.Errorf("this clone is shallow, and ends before HEAD meets %s; run %s", ref, deepen)
	}
	return "", "", fmt.Errorf("HEAD and %s have no commit in common; pass a branch that HEAD was started from, or a folder", ref)
}

// hintForMissing says how to get a ref that the clone does not have.
func (c Checkout) hintForMissing(ctx context.Context, ref string) string {
	if remote, _ := c.Commit(ctx, "origin/"+ref); remote != "" {
		return "did you mean origin/" + ref + "?"
	}
	branch := strings.TrimPrefix(ref, "origin/")
	hint := fmt.Sprintf("fetch it with `git fetch origin %s:refs/remotes/origin/%[1]s`, and pass --base origin/%[1]s", branch)
	looksLikeHash := len(ref) >= 7 && strings.Trim(ref, "0123456789abcdef") == ""
	if strings.ContainsAny(ref, "~^@:") || looksLikeHash {
		hint = "run `git fetch origin`"
	}
	if c.IsShallow(ctx) {
		hint += ". This clone is shallow, so also run " + deepen
	}
	return hint
}

// IsShallow reports a clone that lacks the earlier history.
func (c Checkout) IsShallow(ctx context.Context) bool {
	answer, _ := c.git(ctx, "rev-parse", "--is-shallow-repository") // it fails only outside a repository
	return answer == "true"
}

// IsAncestorOfHead reports whether HEAD is a commit, or comes after it. The checkout may be "".
func (c Checkout) IsAncestorOfHead(ctx context.Context, commit string) bool {
	if c == "" || commit == "" {
		return false
	}
	_, err := c.git(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
	return err == nil
}

// CommitTime returns when a commit was made.
func (c Checkout) CommitTime(ctx context.Context, commit string) (time.Time, error) {
	out, err := c.git(ctx, "rev-list", "--max-count=1", "--timestamp", commit)
	var seconds int64
	if err == nil {
		_, err = fmt.Sscan(out, &seconds)
	}
	return time.Unix(seconds, 0), err
}

// CommitsSince lists the commits before its tip at which a branch has been since some time, oldest first. It lists none
// if the clone has no commit that is so old.
func (c Checkout) CommitsSince(ctx context.Context, tip string, since time.Time) ([]string, error) {
	oldest, err := c.git(ctx, "rev-list", "--first-parent", "--max-count=1", fmt.Sprintf("--min-age=%d", since.Unix()), tip)
	if oldest == "" || err != nil {
		return nil, err
	}
	later, err := c.git(ctx, "rev-list", "--first-parent", "--skip=1", "--reverse", oldest+".."+tip)
	return append([]string{oldest}, split(later, "\n")...), err
}

// Ancestors lists the commits before one on its own branch, newest first.
func (c Checkout) Ancestors(ctx context.Context, commit string, maxCount int) ([]string, error) {
	out, err := c.git(ctx, "rev-list", "--first-parent", "--skip=1", fmt.Sprintf("--max-count=%d", maxCount), commit)
	return split(out, "\n"), err
}

// Files lists what the next commit could hold: tracked files, and new ones that are not ignored. It includes the
// files of the submodules that are checked out.
func (c Checkout) Files(ctx context.Context) ([]string, error) {
	all, allErr := c.git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	deleted, deletedErr := c.git(ctx, "ls-files", "-z", "--deleted")
	submodules, submodulesErr := c.checkedOutSubmodules(ctx)
	if err := cmp.Or(allErr, deletedErr, submodulesErr); err != nil {
		return nil, err
	}
	isNoFile := lists.SetOf(slices.Concat(split(deleted, "\x00"), submodules))
	files := slices.DeleteFunc(split(all, "\x00"), func(file string) bool { return isNoFile[file] })
	for _, folder := range submodules {
		inner, err := c.below(folder).Files(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			files = append(files, folder+"/"+name)
		}
	}
	return lists.SortedSet(files), nil
}

func (c Checkout) below(folder string) Checkout { return Checkout(filepath.Join(string(c), folder)) }

func (c Checkout) has(name string) bool {
	_, err := os.Lstat(filepath.Join(string(c), name))
	return err == nil
}

// Identify returns the remotes' URLs, and the default branch. Where git does not record that, it returns the names
// that it may have, the likeliest first. The targets are the branches that a change may land on.
func (c Checkout) Identify(ctx context.Context, targets ...string) (urls, branches []string) {
	remotes, _ := c.git(ctx, "config", "--get-regexp", `^remote\..*\.url$`)
	for _, line := range split(remotes, "\n") {
		_, url, _ := strings.Cut(line, " ")
		urls = append(urls, url)
	}
	if branch := c.RecordedDefault(ctx); branch != "" {
		return urls, []string{branch}
	}
	// Without a branch of a usual name, nothing says that HEAD is another branch than the target, and taking it for
	// one would hide what the change does to it.
	if usual := c.refWithUsualName(ctx); usual != "" {
		targets = []string{strings.TrimPrefix(usual, "origin/")}
	}
	return urls, slices.Compact(slices.Concat(targets, []string{"main", "master"}))
}

// RecordedDefault is set by `git clone`, and not by the checkouts of most CI systems.
func (c Checkout) RecordedDefault(ctx context.Context) string {
	head, _ := c.git(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	return strings.TrimPrefix(head, "refs/remotes/origin/")
}

// DefaultRef returns the default branch, as origin has it if possible. It is "" if git does not record one, and no
// branch has one of the usual names.
func (c Checkout) DefaultRef(ctx context.Context) string {
	if branch := c.RecordedDefault(ctx); branch != "" {
		return "origin/" + branch
	}
	return c.refWithUsualName(ctx)
}

func (c Checkout) refWithUsualName(ctx context.Context) string {
	listing, _ := c.git(ctx, "for-each-ref", "--format=%(refname:strip=2)", "refs/remotes/origin", "refs/heads")
	refs := split(listing, "\n")
	usual := []string{"origin/main", "origin/master", "origin/trunk", "main", "master", "trunk"}
	return lists.Find(usual, func(name string) bool { return slices.Contains(refs, name) })
}

// BranchesAt returns the branches whose tip a commit is.
func (c Checkout) BranchesAt(ctx context.Context, commit string) []string {
	return c.branches(ctx, "--points-at="+commit)
}

// BranchesContaining returns the branches that have a commit in their history.
func (c Checkout) BranchesContaining(ctx context.Context, commit string) []string {
	return c.branches(ctx, "--contains="+commit)
}

// branches lists local and remote branches by name, without the remote.
func (c Checkout) branches(ctx context.Context, filter string) []string {
	listing, _ := c.git(ctx, "for-each-ref", "--format=%(refname)", filter, "refs/remotes", "refs/heads")
	names := lists.SortedSet(lists.Map(split(listing, "\n"), branchOf))
	return lists.Filter(names, func(name string) bool { return name != "HEAD" && name != "" })
}

// SharesChange reports whether a commit's history has a commit that HEAD has and the base lacks. In doubt, it does.
func (c Checkout) SharesChange(ctx context.Context, commit, base string) bool {
	all, err := c.git(ctx, "rev-list", "--count", "HEAD", "^"+base)
	notShared, otherErr := c.git(ctx, "rev-list", "--count", "HEAD", "^"+base, "^"+commit)
	return err != nil || otherErr != nil || all != notShared
}

// Tags lists the names of the clone's tags.
func (c Checkout) Tags(ctx context.Context) ([]string, error) {
	out, err := c.git(ctx, "for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
	return split(out, "\n"), err
}

// BranchName returns the branch that a ref names, without its remote. It is "" for a tag or a commit.
func (c Checkout) BranchName(ctx context.Context, ref string) string {
	full, _ := c.git(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	return branchOf(full)
}

func branchOf(full string) string {
	if remoteBranch, isRemote := strings.CutPrefix(full, "refs/remotes/"); isRemote {
		_, name, _ := strings.Cut(remoteBranch, "/")
		return name
	}
	if name, isLocal := strings.CutPrefix(full, "refs/heads/"); isLocal {
		return name
	}
	return ""
}

// Trailer is one "Key: value" line of a commit message.
type Trailer struct{ Commit, Value string }

// Trailers returns the lines with a key, in any case, from the commits that HEAD has and the ref lacks.
//
// git reads trailers only from a message's last paragraph. A squash joins several messages, and may indent them or
// add bullets, so every line counts here.
func (c Checkout) Trailers(ctx context.Context, ref, key string) ([]Trailer, error) {
	base, err := c.Commit(ctx, ref)
	if base == "" {
		return nil, cmp.Or(err, fmt.Errorf("%s is not a commit", ref))
	}
	log, err := c.git(ctx, "log", "-z", "--reverse", "--no-show-signature", "--format=%H%n%B", base+"..HEAD", "--")
	line := regexp.MustCompile(`(?im)^[ \t]*(?:[*-] )?` + regexp.QuoteMeta(key) + `:(.*)$`)
	var trailers []Trailer
	for _, entry := range split(log, "\x00") {
		commit, message, _ := strings.Cut(entry, "\n")
		for _, match := range line.FindAllStringSubmatch(message, -1) {
			trailers = append(trailers, Trailer{Commit: commit, Value: strings.TrimSpace(match[1])})
		}
	}
	return trailers, err
}
