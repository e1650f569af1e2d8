package diff

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// planWithAndWithoutUntracked counts untracked files as part of the change, since most are about to be added. But one
// may be a leftover that keeps a deleted folder alive, so the change must also do no more harm without them.
func (c *gitChange) planWithAndWithoutUntracked(ctx context.Context) (*Plan, *tree.Revision, error) {
	everything := c.merge(ctx, c.snapshot.Everything)
	defer everything.close()
	plan, head, err := c.plan(ctx, everything, true)
	if plan == nil {
		return nil, head, err
	}
	untracked := c.untrackedInUse(everything)
	if len(untracked) == 0 {
		return plan, head, nil
	}
	tracked := c.merge(ctx, c.snapshot.Tracked)
	defer tracked.close()
	other, otherHead, _ := c.plan(ctx, tracked, false)
	// If the change does not work at all without those files, they are part of it, and CI fails if they are forgotten.
	if other == nil || !harmsMore(other, plan) {
		return plan, head, ctx.Err()
	}
	files := untracked[0]
	if len(untracked) > 1 {
		files += fmt.Sprintf(" and %d more", len(untracked)-1)
	}
	if !c.snapshot.HasUnstagedEdits && !harmsMore(plan, other) {
		other.Notes = append(other.Notes, Note{Kind: WithoutUntracked, Subject: files})
		return other, otherHead, nil
	}
	unknown := unknownFile(untracked[0], hub.NotCommitted, "run `git add` for what belongs to the change, and remove the rest")
	unknown.Name, unknown.Detail = "what will be committed", files
	plan.Unknown = slices.Insert(plan.Unknown, 0, unknown)
	return plan, head, nil
}

func (m *merge) close() {
	if m.files != nil {
		_ = m.files.Close() // it was only read from
	}
}

// untrackedInUse leaves out the untracked files that make no difference, such as a report beside the README.
func (c *gitChange) untrackedInUse(m *merge) []string {
	withTrackedFiles := foldersWithOtherFiles(m.files, c.snapshot.Untracked)
	return slices.DeleteFunc(slices.Clone(c.snapshot.Untracked), func(name string) bool {
		info, err := m.files.Lstat(name)
		isSubmodule := err == nil && info.IsDir()
		return !isSubmodule && !m.files.WasRead(name) && withTrackedFiles[path.Dir(name)]
	})
}

func foldersWithOtherFiles(files *gitfs.Tree, except []string) map[string]bool {
	except = slices.Sorted(slices.Values(except))
	folders := map[string]bool{".": true}
	names, _ := files.Files()
	for _, name := range names {
		if _, skip := slices.BinarySearch(except, name); skip {
			continue
		}
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return folders
}

// harmsMore reports whether a plan destroys or breaks something that another does not.
func harmsMore(plan, than *Plan) bool {
	known := harms(than)
	for h := range harms(plan) {
		if !known[h] {
			return true
		}
	}
	return false
}

type harm struct {
	application, kind, name string
	isBreakage              bool
}

func harms(p *Plan) map[harm]bool {
	all := map[harm]bool{}
	created := map[string]bool{}
	for _, a := range p.Applications {
		created[a.Name] = a.Change == Create
		if a.Harms() {
			all[harm{application: a.Name}] = true
		}
	}
	for _, r := range p.Resources {
		if r.Fails() {
			all[harm{application: r.Application, kind: r.Kind, name: r.Name}] = true
		}
	}
	for _, b := range p.Broken {
		// A new Application's files are usually untracked until the first commit.
		if !created[b.Application] {
			all[harm{application: b.Application, isBreakage: true}] = true
		}
	}
	return all
}
