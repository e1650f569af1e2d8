package diff

import (
	"context"

	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// harmWhileBehind checks the change against the commit at which the hub is sure to have been by now. The live hub
// says where it really is.
func (c *gitChange) harmWhileBehind(ctx context.Context, m *merged, before *base, p *plan.Plan) ([]hub.Unknown, error) {
	if c.diff.ReadHub != nil || before.withoutRoster || !p.ReliesOnBase() {
		return nil, nil
	}
	delay := max(before.Fleet.SyncDelay, before.changes[0].Head.Fleet.SyncDelay)
	mergedAt, err := c.Checkout.CommitTime(ctx, m.Base)
	lag := plan.Lag{Until: mergedAt.Add(delay)}
	if err != nil || delay == 0 || !c.diff.Now.Before(lag.Until) {
		return nil, err
	}
	lag.Commit, err = c.Checkout.CommitAt(ctx, m.Base, c.diff.Now.Add(-delay))
	if err != nil {
		return nil, err
	}
	if lag.Commit == "" && c.Checkout.IsShallow(ctx) {
		return []hub.Unknown{lag.Unchecked("this shallow clone does not have the commits before it")}, nil
	}
	if lag.Commit == "" { // the repository is newer than that
		return nil, nil
	}
	earlier, err := c.openEarlier(ctx, m, lag.Commit, before)
	defer earlier.close()
	if err != nil {
		return nil, err
	}
	if earlier.withoutRoster {
		earlier.Adopt(before.Revision)
	}
	if err := earlier.Evaluate(ctx, before.options); err != nil {
		return nil, err
	}
	if !earlier.Valid() || earlier.IsPastLimit() {
		return []hub.Unknown{lag.Unchecked("the roster was invalid shortly before")}, nil
	}
	lag.Revision = earlier.Revision
	return p.HarmWhileBehind(ctx, lag, c.diff.Now)
}
