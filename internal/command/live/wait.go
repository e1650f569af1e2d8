package live

import (
	"context"
	"errors"
	"time"

	"github.com/argocd-roster/roster/internal/command/preview"
)

// Status reads the hub once.
func (h *Hub) Status(ctx context.Context, r *preview.Revision) (*Status, error) {
	snapshot, err := h.Read(ctx, r.Fleet, accessNamespaces(r))
	if err != nil {
		return nil, err
	}
	return Compare(r, snapshot, time.Now()), nil
}

// Wait reads the hub until nothing is wrong or the context ends, and gives the last status that it got.
// A hub that does not answer may be starting, so that is tried again too.
func (h *Hub) Wait(ctx context.Context, r *preview.Revision, progress func(*Status, error)) (*Status, error) {
	const pause = 2 * time.Second
	var last *Status
	var lastErr error
	for {
		status, err := h.Status(ctx, r)
		if err == nil && status.OK || errors.Is(err, errDenied) {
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
