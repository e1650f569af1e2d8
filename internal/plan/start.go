package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// This file is for a hub that is not at the base: the live hub, or one that is a few merges behind.

// compareOnLiveHub adds to the plan what the change harms only because of how the hub is now.
func (r Request) compareOnLiveHub(ctx context.Context, inGit tree.Change) (*Plan, error) {
	if isAnotherHub(inGit.Base, r.Live) {
		return nil, errors.New("the hub has none of the base's clusters, ApplicationSets and Applications; " +
			"check --context, or leave out --live until the hub has synced once")
	}
	change, err := inGit.OnLiveHub(ctx, r.Live)
	if err != nil {
		return nil, err
	}
	p, err := r.compare(ctx, change)
	if err != nil {
		return nil, err
	}
	blamed, anyway, err := blame(ctx, reconcile.LiveState(change.Base, r.Live, r.Now), change)
	if err != nil {
		return nil, err
	}
	c := r.newComparison(ctx, change, blamed)
	c.indexClusters(p.Clusters)
	more := &Plan{Applications: lists.Filter(c.applicationRows(), (*Application).Harms), Resources: c.resourceRows(), Unknown: c.unverified()}
	differing := lists.Map(anyway.Pending(r.Live), func(d reconcile.Difference) string { return d.Kind + " " + d.Name })
	if len(differing) > 0 {
		more.Notes = []Note{{Kind: HubNotAtBase, Subject: lists.FirstFew(differing)}}
	}
	c.addValues(more)
	return worseOf(p, more), c.Err()
}

// isAnotherHub keeps a wrong context from passing for a hub on which nothing is left over.
func isAnotherHub(base *tree.Revision, actual *live.State) bool {
	names := lists.SetOf(lists.Map(slices.Concat(actual.Applications, actual.ApplicationSets), (*live.Object).GetName))
	hasAny := slices.ContainsFunc(base.Applications, func(a *hub.Application) bool { return names[a.Name] }) ||
		slices.ContainsFunc(base.ApplicationSets, func(set *hub.ApplicationSet) bool { return names[set.Name] }) ||
		slices.ContainsFunc(base.Registry.Clusters, func(c *hub.Cluster) bool { return actual.SecretOf(c) != nil })
	return !hasAny && len(base.Applications)+len(base.ApplicationSets)+len(base.Registry.Clusters) > 0
}

// blame returns the harm that a change does from another start, and what happens from there without the change.
func blame(ctx context.Context, start *reconcile.State, change tree.Change) (blamed, anyway *reconcile.Trace, err error) {
	with, err := reconcile.Run(ctx, start, change.Head)
	if err != nil {
		return nil, nil, err
	}
	anyway, err = reconcile.Run(ctx, start, change.Base)
	if err != nil {
		return nil, nil, err
	}
	return with.HarmBeyond(anyway), anyway, nil
}

// Lag is an earlier commit at which the hub may still be.
type Lag struct {
	Hubs   []*tree.Revision // evaluated, in the order of the plan's
	Commit string
	Until  time.Time // when the hub has had its time to apply the base
}

func (lag Lag) remedy() string {
	return "run again after " + lag.Until.UTC().Format("2006-01-02 15:04:05 UTC") + ", or with --live"
}

// UncheckedLag returns the unknown for a lag whose commit cannot be compared, if Argo CD could use a changed file.
func (p *Plan) UncheckedLag(lag Lag, cause string) []hub.Unknown {
	mayBeDeployed := func(file File) bool { return file.Account != NotDeployed }
	if !slices.ContainsFunc(p.Files, mayBeDeployed) {
		return nil
	}
	detail := "the hub may not have applied the base yet, and " + cause
	return []hub.Unknown{{Subject: hub.Survival, Reason: hub.HubMayBeBehind, Detail: detail, Remedy: lag.remedy(), Touched: true}}
}

// HarmWhileBehind returns an unknown for each Application that the change harms only together with the last merges.
func (p *Plan) HarmWhileBehind(ctx context.Context, lag Lag, now time.Time) (all []hub.Unknown, _ error) {
	for i, h := range p.hubs {
		harm, err := h.harmFrom(ctx, lag, lag.Hubs[i], now)
		if err != nil {
			return nil, err
		}
		all = append(all, harm...)
	}
	return all, nil
}

func (h hubRun) harmFrom(ctx context.Context, lag Lag, earlier *tree.Revision, now time.Time) (all []hub.Unknown, _ error) {
	change := h.changes[len(h.changes)-1]
	blamed, _, err := blame(ctx, reconcile.StateOf(earlier, now), change)
	if err != nil {
		return nil, err
	}
	c := Request{}.newComparison(ctx, change, blamed.HarmBeyond(h.last.trace))
	for _, a := range c.trace.Applications {
		lost := "its workloads"
		if i := slices.IndexFunc(c.events[a.ID], c.protects); i >= 0 {
			lost = c.events[a.ID][i].Describe()
		} else if !a.Harms() {
			continue
		}
		unknown := touchedUnknown(earlier, cmp.Or(a.Start, a.End), hub.Survival, hub.HubMayBeBehind)
		unknown.Detail = fmt.Sprintf("the hub may still be at %.8s, and from there this change can delete %s", lag.Commit, lost)
		unknown.Hub, unknown.Remedy = h.name, lag.remedy()
		all = append(all, unknown)
	}
	return all, c.Err()
}
