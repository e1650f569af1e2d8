package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// OpenHead opens a roster's file or folder. The folder need not hold one. In a git checkout it need not exist, since the
// change may delete it.
func OpenHead(name string) (workspace.Workspace, error) {
	w, err := workspace.Open(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return w, err
	}
	if deleted, inGit := workspace.OpenDeleted(name); inGit {
		return deleted, nil
	}
	if folder, folderErr := workspace.OpenFolder(name); folderErr == nil {
		return folder, nil
	}
	return w, err
}

// rosterAt returns the roster that a path names in a revision, or "".
func rosterAt(files *gitfs.Tree, name string) string {
	inFolder := lists.Map(workspace.FileNames, func(file string) string { return path.Join(name, file) })
	return lists.Find(append([]string{name}, inFolder...), func(candidate string) bool {
		info, err := files.Lstat(candidate)
		return err == nil && !info.IsDir()
	})
}

// openBoth reads the roster on each side. Where one side lacks it, the roster may be at another path there. Taking
// that for a first import would hide what the change deletes.
func (c *gitChange) openBoth(ctx context.Context, m *merged, submoduleEdits bool) (*base, *tree.Revision, error) {
	var listing errgroup.Group
	listing.Go(func() (err error) {
		m.files, err = c.Snapshot.Open(ctx, m.Head, submoduleEdits)
		return err
	})
	before, err := c.openCommit(ctx, m, m.Base)
	err = cmp.Or(listing.Wait(), err)
	var head *tree.Revision
	if err == nil {
		before.files.Borrow(m.files)
		head, err = c.pairRosters(ctx, m, before)
	}
	if err != nil {
		before.close()
		return nil, nil, err
	}
	before, err = c.lastValidBase(ctx, m, before)
	if err == nil && head == nil {
		head = c.withoutRoster(m, before)
	}
	return before, head, err
}

// pairRosters gives the base its roster, and returns the head's. That is nil if the change deletes it.
func (c *gitChange) pairRosters(ctx context.Context, m *merged, before *base) (*tree.Revision, error) {
	after := c.repository(m.files, &m.listedHead)
	baseFile, headFile := rosterAt(before.files, c.diff.Head.File), rosterAt(m.files, c.diff.Head.File)
	_, missing := workspace.FileAt(c.diff.Head.Show(c.diff.Head.File))
	if c.diff.Fleet != nil || baseFile+headFile == "" && missing != nil && isFolder(m.files, c.diff.Head.File) {
		before.borrow()
		head := tree.Empty(c.diff.Session)
		head.Repository = after
		return head, nil
	}
	var reading errgroup.Group
	reading.Go(func() error { return c.generate(before, baseFile) })
	var head *tree.Revision
	var err error
	if headFile != "" {
		head, err = tree.Generate(after, headFile, c.diff.Options, c.diff.Session)
	}
	if err := cmp.Or(reading.Wait(), err); err != nil {
		return nil, err
	}
	if headFile == "" && baseFile == "" {
		if missing != nil {
			return nil, missing
		}
		return nil, fmt.Errorf("%s would not be in %s after the merge: git ignores it, or that branch has moved it",
			c.diff.Head.Show(c.diff.Head.File), c.diff.Base)
	}
	if headFile == "" {
		headFile = c.counterpart(ctx, before.Revision, baseFile, gitVersion{m.Base, before.files}, gitVersion{m.Head, m.files})
		if headFile == "" {
			return nil, nil
		}
		head, err = tree.Generate(after, headFile, c.diff.Options, c.diff.Session)
		if err != nil {
			return nil, err
		}
	}
	if baseFile == "" {
		baseFile = c.counterpart(ctx, head, headFile, gitVersion{m.Head, m.files}, gitVersion{m.Base, before.files})
		if err := c.generate(before, baseFile); err != nil {
			return nil, err
		}
	}
	if baseFile != "" && baseFile != headFile {
		before.notes = append(before.notes, plan.Note{Kind: plan.RosterMoved, From: baseFile, To: headFile})
	}
	return head, nil
}

// withoutRoster is the head of a change that deletes the roster. Everything that Roster emitted is pruned.
func (c *gitChange) withoutRoster(m *merged, before *base) *tree.Revision {
	head := tree.Empty(c.diff.Session)
	head.Repository = c.repository(m.files, &m.listedHead)
	if before.Valid() && before.Fleet != nil {
		head.Adopt(before.Revision)
	}
	m.unknown = append(m.unknown, hub.Unknown{
		Subject: hub.AGitInput, Name: "the hub without " + before.file, Files: []string{before.file}, Reason: hub.RosterDeleted, Touched: true,
		Remedy: "if the roster has moved, name its new path",
	})
	return head
}

// gitVersion is a commit or a tree object, with its files.
type gitVersion struct {
	id    string
	files *gitfs.Tree
}

// counterpart finds the file of the other version that a roster was moved, split or copied from or to. It is the
// roster that has the most of its clusters, and failing that, the file that git sees as renamed.
func (c *gitChange) counterpart(ctx context.Context, roster *tree.Revision, file string, own, other gitVersion) string {
	best, bestScore := "", 0
	names, _ := other.files.Files()
	for _, name := range names {
		onlyThere := own.files.ObjectID(name) == ""
		hasUsualName := slices.Contains(workspace.FileNames, path.Base(name)) || path.Base(name) == path.Base(file)
		if !hasUsualName && (!onlyThere || !tree.LooksLikeRoster(other.files, name)) {
			continue
		}
		candidate, err := tree.Generate(repo.FromFS(other.files), name, c.diff.Options, c.diff.Session)
		if err != nil || candidate.Fleet == nil || !hasUsualName && !candidate.Valid() {
			continue
		}
		shared := sharedClusters(roster, candidate)
		// A roster that both versions have is another hub's, unless most of its clusters were copied.
		if !onlyThere && 2*shared <= len(candidate.Fleet.Clusters) {
			continue
		}
		score := 2 * shared
		if onlyThere && (hasUsualName || shared > 0) {
			score++
		}
		if score > bestScore {
			best, bestScore = name, score
		}
	}
	if bestScore > 1 {
		return best
	}
	renames, _ := c.Snapshot.Renames(ctx, own.id, other.id) // without them, the verdict is incomplete at best
	return cmp.Or(renames[file], best)
}

func sharedClusters(a, b *tree.Revision) int {
	if a.Fleet == nil {
		return 0
	}
	byName := lists.KeyBy(a.Fleet.Clusters, func(c *fleet.Cluster) string { return c.Name })
	return len(lists.Filter(b.Fleet.Clusters, func(c *fleet.Cluster) bool { return byName[c.Name] != nil }))
}
