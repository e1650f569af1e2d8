package diff

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// planWithAndWithoutUntracked counts untracked files as part of the change, since most are about to be added. But one
// may be a leftover that keeps a deleted folder alive, so the change must also do no more harm without them.
func (c *gitChange) planWithAndWithoutUntracked(ctx context.Context) (*plan.Plan, *tree.Revision, error) {
	everything := c.merge(ctx, c.Snapshot.Everything)
	defer everything.close()
	p, head, err := c.plan(ctx, everything, true)
	if p == nil {
		return nil, head, err
	}
	untracked := c.UntrackedInUse(everything.files)
	if len(untracked) == 0 {
		return p, head, nil
	}
	tracked := c.merge(ctx, c.Snapshot.Tracked)
	defer tracked.close()
	other, otherHead, _ := c.plan(ctx, tracked, false)
	// If the change does not work at all without those files, they are part of it, and CI fails if they are forgotten.
	if other == nil || !other.HarmsMore(p) {
		return p, head, ctx.Err()
	}
	files := lists.Few(untracked, 1, func(name string) string { return name })
	if !c.Snapshot.HasUnstagedEdits && !p.HarmsMore(other) {
		other.Notes = append(other.Notes, plan.Note{Kind: plan.WithoutUntracked, Subject: files})
		return other, otherHead, nil
	}
	unknown := plan.UnknownFile(untracked[0], hub.NotCommitted, "run `git add` for what belongs to the change, and remove the rest")
	unknown.Name, unknown.Detail = "what will be committed", files
	p.Unknown = slices.Insert(p.Unknown, 0, unknown)
	return p, head, nil
}
