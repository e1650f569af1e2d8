package status

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Snapshot is what a hub holds in Argo CD's namespace, and in any other that Roster emits into.
type Snapshot struct {
	*live.State
	ExternalSecrets []*ExternalSecret
	Events          []corev1.Event // the warnings about ExternalSecrets
}

// read makes four list calls, and two more for each further namespace, however large the fleet is.
func read(ctx context.Context, client *live.Client, r *tree.Revision, withApplicationSets bool) (*Snapshot, error) {
	b := client.NewBatch(ctx)
	s := &Snapshot{State: b.State(r.Fleet.Namespace, withApplicationSets)}
	namespaces := lists.Map(accessManifests(r), func(m generator.Manifest) string { return m.Namespace })
	for _, namespace := range lists.SortedSet(namespaces, []string{r.Fleet.Namespace}) {
		live.List(b, &s.ExternalSecrets, live.Query{
			APIVersion: eso.Group + "/" + r.Fleet.ExternalSecretsVersion, Resource: "externalsecrets", Namespace: namespace,
		})
		live.List(b, &s.Events, live.Query{
			APIVersion: "v1", Resource: "events", Namespace: namespace,
			FieldSelector: "type=Warning,involvedObject.kind=ExternalSecret",
		})
	}
	return s, b.Wait()
}

// Check reads the hub once.
func Check(ctx context.Context, client *live.Client, r *tree.Revision) (*Status, error) {
	snapshot, err := read(ctx, client, r, false)
	if err != nil {
		return nil, err
	}
	return Compare(r, snapshot, time.Now()), nil
}

// barrier is Check, which also requires that the hub has applied the evaluated revision.
func barrier(ctx context.Context, client *live.Client, r *tree.Revision) (*Status, error) {
	snapshot, err := read(ctx, client, r, true)
	if errors.Is(err, live.ErrDenied) {
		snapshot, err = read(ctx, client, r, false)
	}
	if err != nil {
		return nil, err
	}
	status := Compare(r, snapshot, time.Now())
	if status.OK {
		status.Pending, err = Pending(ctx, r, snapshot.State)
		status.OK, status.ApplicationSetsUnread = len(status.Pending) == 0, !snapshot.HasApplicationSets
	}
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
func Wait(ctx context.Context, client *live.Client, r *tree.Revision, progress func(*Status, error)) (*Status, error) {
	const pause = 2 * time.Second
	var last *Status
	var lastErr error
	for {
		status, err := barrier(ctx, client, r)
		isDone := err == nil && status.OK
		if isDone || errors.Is(err, live.ErrDenied) {
			return status, err
		}
		isFirst := last == nil && lastErr == nil
		if ctx.Err() == nil || isFirst {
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
