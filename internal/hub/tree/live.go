package tree

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// OnLiveHub returns an evaluated change with what only the hub's cluster Secrets show: the values from the secret
// store, and the clusters that git does not know. Everything else is as git has it.
func (c Change) OnLiveHub(ctx context.Context, state *live.State) (Change, error) {
	base, err := c.Base.onLiveHub(ctx, &liveSecrets{state, c.Base.Registry})
	if err != nil {
		return Change{}, err
	}
	head := base
	if c.Head != c.Base {
		head, err = c.Head.onLiveHub(ctx, &liveSecrets{state, c.Base.Registry})
	}
	return Change{Base: base, Head: head, IsCopy: c.IsCopy}, err
}

func (r *Revision) onLiveHub(ctx context.Context, secrets *liveSecrets) (*Revision, error) {
	if r.walk == nil {
		return nil, errors.New("--live needs a base that Roster can evaluate")
	}
	other := r.Blank()
	other.Result, other.rosterFindings, other.isOtherHub = r.Result, r.rosterFindings, r.isOtherHub
	other.written, other.description, other.capabilities, other.adopted = r.written, r.description, r.capabilities, r.adopted
	options := r.walk.options
	options.secrets = secrets
	if err := other.Evaluate(ctx, options); err != nil {
		return nil, err
	}
	other.found, other.Findings, other.TreeFindings = r.found, r.Findings, r.TreeFindings // those are about what is in git
	return other, nil
}

// liveSecrets are the hub's cluster Secrets, with the base's clusters that they stand for.
type liveSecrets struct {
	*live.State
	inBase *hub.Registry
}

// complete returns a revision's clusters with their stored values, and with the Secrets that neither it nor the base has.
func (s *liveSecrets) complete(clusters []*hub.Cluster) (all []*hub.Cluster) {
	if s == nil {
		return clusters
	}
	for _, c := range clusters {
		secret, before := s.SecretOf(c), s.inBase.Get(c.Key)
		if secret != nil && (before == nil || before.Address() == c.Address()) {
			c = withStoredValues(c, before, secret.Cluster())
		}
		all = append(all, c)
	}
	return append(all, lists.Map(s.SecretsOtherThan(slices.Concat(clusters, s.inBase.Clusters)), (*live.Secret).Cluster)...)
}

// withStoredValues takes from the live Secret what git cannot say: the name, server and labels that come from the
// secret store, and the labels that other programs add. The base's cluster may be nil.
func withStoredValues(inGit, inBase, actual *hub.Cluster) *hub.Cluster {
	c := *inGit
	if !c.Name.IsKnown() {
		c.Name = actual.Name
	}
	if !c.Server.IsKnown() && actual.Server.IsKnown() {
		c.Server = actual.Server
	}
	c.Labels = maps.Clone(c.Labels)
	for key, value := range actual.Labels {
		written, isWritten := c.Labels[key]
		isOfOtherTool := c.Origin.Kind == hub.FromElsewhere && inBase != nil && !inBase.Labels.Has(key)
		if isWritten && !written.IsKnown() || !isWritten && (live.IsAddedOnHub(key) || isOfOtherTool) {
			c.Labels[key] = value
		}
	}
	return &c
}

// RenderAtAncestor renders an Application as it was at an earlier commit of the checkout. It returns nil for any
// other commit, and if that cannot be done.
func (r *Revision) RenderAtAncestor(ctx context.Context, a *hub.Application, commit string) *Render {
	if !r.Session.checkout.IsAncestorOfHead(ctx, commit) {
		return nil
	}
	var sources []any
	for _, from := range a.Spec().AllSources() {
		if r.PlaceOf(from) == ThisRevision {
			from.TargetRevision = commit
		}
		var pinned object.Object
		_ = object.Into(from, &pinned) // it was decoded from JSON
		sources = append(sources, pinned)
	}
	render, _ := r.Render(ctx, a.With(object.Patch(a.Object, object.At(sources, "spec", "sources"))))
	return render
}
