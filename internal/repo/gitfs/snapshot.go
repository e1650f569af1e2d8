package gitfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// Snapshot is the working tree as git would commit it. So it has no ignored files, and it has the files that a sparse
// checkout leaves out. Its index and its new objects are in a temporary folder.
type Snapshot struct {
	// Tracked is the tree object of the files that git tracks, with each submodule at the commit that is staged.
	Tracked string
	// Everything also has the untracked files that are not ignored, and the submodules as they are checked out.
	Everything string
	// Untracked lists the files and submodules in which those two differ.
	Untracked []string
	// HasUnstagedEdits is set when a tracked file differs from the index.
	HasUnstagedEdits bool

	runner     runner
	head       string
	scratch    string
	submodules map[string]*Snapshot // by folder
}

// Snapshot records the working tree, and changes nothing in the repository. Close the snapshot when done.
func (c Checkout) Snapshot(ctx context.Context) (*Snapshot, error) {
	scratch, err := cleanup.TempDir("roster-git-")
	if err != nil {
		return nil, err
	}
	s := &Snapshot{scratch: scratch, submodules: map[string]*Snapshot{}}
	if err := s.record(ctx, c); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot read the working tree: %w", err)
	}
	return s, nil
}

// Close removes the temporary objects. Close the trees that were opened first.
func (s *Snapshot) Close() {
	for _, submodule := range s.submodules {
		submodule.Close()
	}
	cleanup.Remove(s.scratch)
}

func (s *Snapshot) record(ctx context.Context, c Checkout) (err error) {
	var steps errgroup.Group
	steps.Go(func() (err error) {
		s.head, err = c.Commit(ctx, "HEAD")
		return err
	})
	steps.Go(func() (err error) {
		s.Untracked, err = c.untracked(ctx)
		return err
	})
	steps.Go(func() (err error) {
		s.Tracked, err = s.recordTracked(ctx, c)
		return err
	})
	if err := steps.Wait(); err != nil {
		return err
	}
	if err := s.stage(ctx, s.Untracked, "--add", "--remove", "--replace"); err != nil {
		return err
	}
	if err := s.stageSubmodules(ctx, c); err != nil {
		return err
	}
	s.Everything = s.Tracked
	if len(s.Untracked) > 0 {
		s.Everything, err = s.writeTree(ctx)
	}
	return err
}

func (s *Snapshot) recordTracked(ctx context.Context, c Checkout) (tree string, _ error) {
	if err := s.borrow(ctx, c.runner()); err != nil {
		return "", err
	}
	if err := s.stageEdits(ctx); err != nil {
		return "", err
	}
	return s.writeTree(ctx)
}

// borrow sets up a copy of the index, and an object folder that falls back to the repository's.
func (s *Snapshot) borrow(ctx context.Context, own runner) error {
	objects, index := filepath.Join(s.scratch, "objects"), filepath.Join(s.scratch, "index")
	s.runner = own.with("GIT_OBJECT_DIRECTORY="+objects, "GIT_INDEX_FILE="+index)
	ownObjects, objectsErr := own.gitPath(ctx, "objects")
	ownIndex, indexErr := own.gitPath(ctx, "index")
	// MkdirAll would bring the scratch folder back after an interrupt has removed it.
	foldersErr := cmp.Or(os.Mkdir(objects, 0o700), os.Mkdir(filepath.Join(objects, "info"), 0o700))
	if err := cmp.Or(objectsErr, indexErr, foldersErr); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(ownObjects+"\n"), 0o600); err != nil {
		return err
	}
	info, statErr := os.Stat(ownIndex)
	if errors.Is(statErr, fs.ErrNotExist) { // nothing has been added yet
		return nil
	}
	data, readErr := os.ReadFile(ownIndex)
	if err := cmp.Or(statErr, readErr, os.WriteFile(index, data, 0o600)); err != nil {
		return err
	}
	// Git needs the index's own time to notice a file that was edited in the second in which it was staged.
	return os.Chtimes(index, info.ModTime(), info.ModTime())
}

func (s *Snapshot) writeTree(ctx context.Context) (string, error) {
	return s.runner.git(ctx, "write-tree", "--missing-ok") // a partial clone lacks some files
}

func (s *Snapshot) stage(ctx context.Context, files []string, flags ...string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := s.runner.gitWithPaths(ctx, files, slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})...)
	return err
}

func (s *Snapshot) stageEdits(ctx context.Context) error {
	listing, err := s.runner.git(ctx, "diff", "--name-status", "-z", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	var deleted, edited []string
	for change := range slices.Chunk(split(listing, "\x00"), 2) {
		if status, name := change[0], change[len(change)-1]; status == "D" {
			deleted = append(deleted, name)
		} else {
			edited = append(edited, name)
		}
	}
	s.HasUnstagedEdits = listing != ""
	if err := s.stage(ctx, deleted, "--force-remove"); err != nil {
		return err
	}
	return s.stage(ctx, edited, "--add", "--remove")
}

func (c Checkout) untracked(ctx context.Context) ([]string, error) {
	listing, err := c.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	isOtherRepository := func(name string) bool { return strings.HasSuffix(name, "/") }
	return slices.DeleteFunc(split(listing, "\x00"), isOtherRepository), err
}

func (s *Snapshot) stageSubmodules(ctx context.Context, c Checkout) error {
	folders, err := c.checkedOutSubmodules(ctx)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		inner, err := c.below(folder).Snapshot(ctx)
		if err != nil {
			return err
		}
		s.submodules[folder] = inner
		staged, _ := s.runner.git(ctx, "rev-parse", "--verify", "--quiet", s.Tracked+":"+folder)
		stagedTree, _ := inner.runner.git(ctx, "rev-parse", "--verify", "--quiet", staged+"^{tree}")
		if inner.head == "" || staged == inner.head && stagedTree == inner.Everything && len(inner.Untracked) == 0 {
			continue
		}
		s.Untracked = append(s.Untracked, folder)
		if _, err := s.runner.git(ctx, "update-index", "--add", "--cacheinfo", submoduleMode, inner.head, folder); err != nil {
			return err
		}
	}
	return nil
}

// Open lists a tree object of the snapshot, or the result of Merge, as a checkout would write it. With
// submoduleEdits, it includes what is not committed within the submodules. Close the tree when done.
func (s *Snapshot) Open(ctx context.Context, tree string, submoduleEdits bool) (*Tree, error) {
	t := newTree()
	if submoduleEdits {
		return t, t.checkOut(ctx, s.runner, tree, ".", s.submodules)
	}
	return t, t.checkOut(ctx, s.runner, tree, ".", nil)
}

// ConflictError is the error for a merge that a person has to finish.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	return "the change conflicts with it in " + strings.Join(e.Files, ", ")
}

var objectID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Merge returns the tree object that results from committing a tree of the snapshot, and merging that into a commit.
func (s *Snapshot) Merge(ctx context.Context, tree, into string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "snapshot", "-p", s.head}
	if merging, _ := Checkout(s.runner.dir).Commit(ctx, "MERGE_HEAD"); merging != "" {
		args = append(args, "-p", merging)
	}
	author := s.runner.with("GIT_AUTHOR_NAME=roster", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=roster", "GIT_COMMITTER_EMAIL=")
	commit, err := author.git(ctx, append(args, tree)...)
	if err != nil {
		return "", err
	}
	listing, err := s.runner.git(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", into, commit)
	fields := split(listing, "\x00") // the tree, and then the files with conflicts
	hasTree := len(fields) > 0 && objectID.MatchString(fields[0])
	switch {
	case hasTree && err == nil:
		return fields[0], nil
	case hasTree && len(fields) > 1:
		return "", &ConflictError{Files: fields[1:]}
	}
	problem, _, _ := strings.Cut(fmt.Sprint(err), "\n")
	return "", errors.New(problem)
}

// Renames maps the old name of each file that was renamed between two commits or tree objects to its new name.
func (s *Snapshot) Renames(ctx context.Context, from, to string) (map[string]string, error) {
	listing, err := s.runner.git(ctx, "diff-tree", "-r", "--find-renames", "--diff-filter=R", "--name-status", "-z", from, to)
	renames := map[string]string{}
	for rename := range slices.Chunk(split(listing, "\x00"), 3) {
		if len(rename) == 3 {
			renames[rename[1]] = rename[2]
		}
	}
	return renames, err
}
