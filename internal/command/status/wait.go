package status

import (
	"context"
	"errors"
	"time"

	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Status reads the hub once.
func (h *Hub) Status(ctx context.Context, r *tree.Revision) (*Status, error) {
	snapshot, err := h.Read(ctx, r.Fleet, accessNamespaces(r))
	if err != nil {
		return nil, err
	}
	return Compare(r, snapshot, time.Now()), nil
}

// barrier is Status, which also requires that the hub has applied the evaluated revision.
func (h *Hub) barrier(ctx context.Context, r *tree.Revision) (*Status, error) {
	status, err := h.Status(ctx, r)
	if err != nil || !status.OK {
		return status, err
	}
	state, err := h.Client.Read(ctx, r.Fleet.Namespace)
	if errors.Is(err, live.ErrDenied) { // Status has just listed everything else
		state, err = h.Client.ReadWithoutApplicationSets(ctx, r.Fleet.Namespace)
		status.ApplicationSetsUnread = true
	}
	if err != nil {
		return nil, err
	}
	status.Pending, err = Pending(ctx, r, state)
	status.OK = len(status.Pending) == 0
	return status, err
}

// Pending lists what a hub has yet to apply of an evaluated revision.
func Pending(ctx context.Context, r *tree.Revision, state *live.State) ([]reconcile.Difference, error) {
	onHub, err := tree.Change{Base: r, Head: r}.OnLiveHub(ctx, state)
	if err != nil {
		return nil, err
	}
	trace, err := reconcile.Run(ctx, reconcile.LiveState(onHub.Base, state, time.Now()), onHub.Base)
	if err != nil {
		return nil, err
	}
	return trace.Pending(state), nil
}

// Wait reads the hub until it has applied an evaluated revision and nothing is wrong, or until the context ends.
// It returns the last status that it got.
// A hub that does not answer may be starting, so that is tried again too.
func (h *Hub) Wait(ctx context.Context, r *tree.Revision, progress func(*Status, error)) (*Status, error) {
	const pause = 2 * time.Second
	var last *Status
	var lastErr error
	for {
		status, err := h.barrier(ctx, r)
		if err == nil && status.OK || errors.Is(err, live.ErrDenied) {
			return status, err
		}
		if ctx.Err() == nil || last == nil && lastErr == nil {
			last, lastErr = status, err
			progress(status, err)
		}
		select {
		case <-ctx.Done():
			return last, lastErr
		case <-time.After(pause):
		}
	}
}
