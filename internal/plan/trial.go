package plan

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// trial is what the reconciler says of a proposal.
type trial struct {
	first      draft
	secondStep *Plan // nil if the edits make the roster invalid
	// troubled has the Applications that are still harmed, or get a problem which the change alone does not give them.
	troubled map[nodeName]bool
}

// try compares the base with the first pull request, and then that with the change.
func (r Request) try(ctx context.Context, p *Plan, edits proposal) (trial, error) {
	own := p.hubs[0].changes[0]
	first, then := newDraft(own.Base, edits.first), newDraft(own.Head, edits.then)
	var firstChanges, thenChanges [][]tree.Change
	for _, h := range p.hubs {
		base, head := h.changes[len(h.changes)-1].Base, h.changes[0].Head
		guarded, err := base.Edited(ctx, first.files, first.amendments[h.name])
		if guarded == nil || err != nil {
			return trial{}, err
		}
		rebased, err := head.Edited(ctx, then.files, then.amendments[h.name])
		if rebased == nil || err != nil {
			return trial{}, err
		}
		described, err := tree.Change{Base: guarded, Head: rebased, IsCopy: own.IsCopy}.UnderEachDescription(ctx, false)
		if err != nil {
			return trial{}, err
		}
		firstChanges, thenChanges = append(firstChanges, []tree.Change{{Base: base, Head: guarded}}), append(thenChanges, described)
	}
	firstStep, err := r.step(ctx, firstChanges, first.changedFiles())
	if err != nil {
		return trial{}, err
	}
	secondStep, err := r.step(ctx, thenChanges, r.Files)
	if err != nil {
		return trial{}, err
	}
	// The first step may share the change's unknowns, such as a parent that does not render, and nothing else.
	troubled := slices.Concat(firstStep.troubleBeyond(&Plan{Unknown: p.Unknown}), secondStep.troubleBeyond(p), secondStep.stillHarmed(edits))
	return trial{first, secondStep, lists.SetOf(troubled)}, nil
}

// step takes the changes of each hub.
func (r Request) step(ctx context.Context, changes [][]tree.Change, files []File) (*Plan, error) {
	return Make(ctx, Request{Changes: changes[0], OtherHubs: changes[1:], Files: files, Now: r.Now, isTrial: true})
}

// troubleBeyond names the Applications with harm, a breakage or a kind of unknown that another plan does not have.
func (p *Plan) troubleBeyond(other *Plan) (names []nodeName) {
	for _, h := range p.harmsBeyond(other) {
		names = append(names, nodeName{hub: h.hub, name: h.application})
	}
	for _, b := range beyond(p.Broken, other.Broken, func(b Breakage) [2]string { return [2]string{b.Application, b.Finding.Rule} }) {
		names = append(names, nodeName{hub: b.Hub, name: b.Application})
	}
	for _, u := range beyond(p.Unchecked(), other.Unchecked(), func(u hub.Unknown) hub.Reason { return u.Reason }) {
		names = append(names, nodeName{hub: u.Hub, name: u.Application})
	}
	return names
}

// stillHarmed names the Applications that a proposal does not save, or leaves with a second copy.
func (p *Plan) stillHarmed(edits proposal) (names []nodeName) {
	isHarmed, isInvolved := lists.SetOf(harms(p)), lists.SetOf(edits.involves)
	for _, h := range lists.Filter(edits.avoids, func(h harm) bool { return isHarmed[h] }) {
		names = append(names, nodeName{hub: h.hub, name: h.application})
	}
	for _, h := range p.hubs {
		for _, second := range h.last.secondCopies() {
			if name := (nodeName{hub: h.name, name: second.Subject}); isInvolved[name] {
				names = append(names, name)
			}
		}
	}
	return names
}

// remedy returns the safe path of a trial without trouble, and the harm that it avoids.
func (t trial) remedy(p *Plan, edits proposal) (*Remedy, map[harm]bool) {
	isInvolved := lists.SetOf(edits.involves)
	avoided := lists.Filter(p.harmsBeyond(t.secondStep), func(h harm) bool {
		return isInvolved[nodeName{hub: h.hub, name: h.application}]
	})
	hide := messageMask(p.revisions()...)
	return &Remedy{
		Kind: SafePath, Applications: lists.SortedSet(edits.saves), First: masked(edits.first, hide), Then: masked(edits.then, hide),
		Patch: t.first.patch(hide), IsPartial: t.secondStep.Fails(FailOnUnknown) || len(avoided) < len(harms(p)),
	}, lists.SetOf(avoided)
}

func masked(edits []Edit, hide func(string) string) []Edit {
	return lists.Map(edits, func(e Edit) Edit {
		e.Value, e.NewValue = hide(e.Value), hide(e.NewValue)
		return e
	})
}
