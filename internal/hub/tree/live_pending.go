package tree

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// Difference is an object that is not yet on the hub as a revision has it.
type Difference struct {
	Kind   string           `json:"kind"`
	Name   string           `json:"name"`
	Reason DifferenceReason `json:"reason"`
}

// DifferenceReason says how an object differs. Its values are promised to scripts.
type DifferenceReason string

// The ways in which an object can differ.
const (
	NotOnHub         DifferenceReason = "missing"
	NotDeleted       DifferenceReason = "not-deleted"
	Terminating      DifferenceReason = "terminating"
	SpecDiffers      DifferenceReason = "spec-differs"
	LabelsDiffer     DifferenceReason = "labels-differ"
	FinalizerPresent DifferenceReason = "finalizer-present"
	FinalizerMissing DifferenceReason = "finalizer-missing"
)

// pending is the state of one call of Pending.
type pending struct {
	*Revision
	*liveIndex
	differences []Difference
}

func (p *pending) add(id hub.ID, reason DifferenceReason) {
	p.differences = append(p.differences, Difference{Kind: id.Kind, Name: id.Name, Reason: reason})
}

// Pending lists what the hub has yet to apply of an evaluated revision. It leaves out what cannot be worked out
// offline, and what is outside Argo CD's namespace.
func (r *Revision) Pending(ctx context.Context, state *live.State) ([]Difference, error) {
	p := &pending{Revision: r, liveIndex: newLiveIndex(state)}
	controller := r.Controller(p.compareClusters())
	for _, set := range r.ApplicationSets {
		if set.Namespace != r.Fleet.Namespace {
			continue
		}
		p.compareApplicationSet(set)
		result, err := controller.Generate(ctx, set)
		if err != nil {
			return nil, err
		}
		if !result.Failed && !set.Failed {
			p.compareGenerated(set, result.Applications, result.Unknown)
		}
	}
	for _, a := range r.Applications {
		if a.ApplicationSet == nil && a.Namespace == r.Fleet.Namespace {
			p.compareApplication(a, true)
		}
	}
	p.findUnpruned(ctx)
	return p.differences, nil
}

// compareClusters returns the clusters that the hub's ApplicationSets will see, with those that git does not know.
func (p *pending) compareClusters() *hub.Registry {
	var clusters []*hub.Cluster
	for _, inGit := range p.Registry.Clusters {
		c := *inGit
		clusters = append(clusters, &c)
		id := hub.ID{Kind: "Secret", Name: c.SecretName}
		secret := p.secretOf(&c)
		if secret == nil {
			p.add(id, NotOnHub)
			continue
		}
		actual := secret.Cluster(onHub())
		fillStoredValues(&c, actual)
		if c.Entry == nil && !sameLabels(&c, actual) { // status compares the roster's own
			p.add(id, LabelsDiffer)
		}
	}
	for _, secret := range p.unknownSecrets(p.Registry.Clusters) {
		clusters = append(clusters, secret.Cluster(onHub()))
	}
	return hub.NewRegistry(clusters)
}

func (p *pending) compareApplicationSet(set *hub.ApplicationSet) {
	switch actual := p.objects[set.ID]; {
	case !p.state.HasApplicationSets:
	case actual == nil:
		p.add(set.ID, NotOnHub)
	case !live.SameSpec(set.Object["spec"], actual.Spec):
		p.add(set.ID, SpecDiffers)
	}
}

func (p *pending) compareGenerated(set *hub.ApplicationSet, generated []*hub.Application, unknowns []hub.Unknown) {
	isCertain := len(setsWithUnknownNames(generated, unknowns)) == 0
	names := map[string]bool{}
	for _, a := range generated {
		names[a.Name] = true
		if a.NameIsKnown() && !a.Invalid {
			p.compareApplication(a, isCertain)
		}
	}
	mayHaveFinalizer := slices.ContainsFunc(generated, func(a *hub.Application) bool { return a.HasFinalizer })
	for _, actual := range p.state.Applications {
		id := hub.ID{Kind: argocd.KindApplication, Name: actual.Name}
		switch {
		case ownerOf(actual) != set.ID || names[actual.Name]:
		case isCertain && p.Settings().Policy(set.Policy).Deletes():
			p.add(id, NotDeleted)
		case !isCertain && actual.HasFinalizer() && !mayHaveFinalizer:
			p.add(id, FinalizerPresent)
		}
	}
}

func (p *pending) compareApplication(a *hub.Application, mustExist bool) {
	switch actual := p.objects[a.ID]; {
	case actual == nil && mustExist:
		p.add(a.ID, NotOnHub)
	case actual == nil:
	case actual.DeletionTimestamp != nil:
		p.add(a.ID, Terminating)
	case actual.HasFinalizer() && !a.HasFinalizer:
		p.add(a.ID, FinalizerPresent)
	case !actual.HasFinalizer() && a.HasFinalizer:
		p.add(a.ID, FinalizerMissing)
	}
}

// findUnpruned finds the Applications and ApplicationSets that have left a source whose Application will prune them.
func (p *pending) findUnpruned(ctx context.Context) {
	nodes := p.nodes()
	rendered := map[hub.ID]bool{}
	for a, render := range p.walk.renders {
		rendered[a.ID] = render.Failure == nil && render.Unknown == nil
	}
	for _, id := range p.ids() {
		tracker, isTracked := p.trackers[id]
		if nodes[id] != nil || !isTracked || p.objects[id].Owner() != "" {
			continue
		}
		parent := liveMember(tracker.application, p.objects[tracker.application]).application
		leftTheSource := rendered[parent.ID] || p.SyncsRoster(ctx, parent)
		if leftTheSource && p.prunes(parent, liveMember(id, p.objects[id]).Node) {
			p.add(id, NotDeleted)
		}
	}
}
