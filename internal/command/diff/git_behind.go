package diff

import (
	"cmp"
	"context"

	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// harmWhileBehind checks the change against each commit at which the hub may still be. The live hub says where it really is.
func (c *gitChange) harmWhileBehind(ctx context.Context, m *merged, before *base, p *plan.Plan) ([]hub.Unknown, error) {
	if c.diff.ReadHub != nil || before.withoutRoster || p.BaseInvalid {
		return nil, nil
	}
	delay := max(before.Fleet.SyncDelay, before.hubs[0].changes[0].Head.Fleet.SyncDelay)
	mergedAt, err := c.Checkout.CommitTime(ctx, m.Base)
	lag := plan.Lag{Until: mergedAt.Add(delay)}
	if err != nil || delay == 0 || !c.diff.Now.Before(lag.Until) {
		return nil, err
	}
	commits, err := c.Checkout.CommitsSince(ctx, m.Base, c.diff.Now.Add(-delay))
	if len(commits) == 0 && c.Checkout.IsShallow(ctx) {
		return p.UncheckedLag(lag, "this shallow clone does not have the commits before it"), err
	}
	for _, lag.Commit = range commits {
		if harm, err := c.harmFrom(ctx, lag, m, before, p); err != nil || len(harm) > 0 {
			return harm, err
		}
	}
	return nil, err
}

func (c *gitChange) harmFrom(ctx context.Context, lag plan.Lag, m *merged, before *base, p *plan.Plan) ([]hub.Unknown, error) {
	earlier, err := c.openEarlier(ctx, m, lag.Commit, before)
	defer earlier.close()
	if err != nil {
		return nil, err
	}
	switch {
	case c.diff.Fleet != nil:
		err = c.diff.Fleet.join(earlier.Revision, c.diff.Options)
	case earlier.withoutRoster:
		earlier.Adopt(before.Revision)
	}
	lag.Hubs = []*tree.Revision{earlier.Revision}
	for _, h := range before.hubs[1:] {
		lag.Hubs = append(lag.Hubs, hubLike(earlier.Revision, h.Base))
	}
	for _, each := range lag.Hubs {
		if err := cmp.Or(err, each.Evaluate(ctx, before.options)); err != nil {
			return nil, err
		}
		if !each.Valid() || each.IsPastLimit() {
			return p.UncheckedLag(lag, "the roster was invalid shortly before"), nil
		}
	}
	return p.HarmWhileBehind(ctx, lag, c.diff.Now)
}
