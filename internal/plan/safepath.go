package plan

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// findSafePath tries the proposals in turn. It returns the first that the reconciler confirms, or nil, and the harm
// that this avoids.
func (r Request) findSafePath(ctx context.Context, p *Plan, hubs []*moves) (*Remedy, map[harm]bool, error) {
	if p.Verdict() != Destructive {
		return nil, nil, nil
	}
	var tried proposal
	for _, stopsAtStart := range []bool{true, false} {
		var next proposal
		for _, m := range hubs {
			next.add(m.propose(stopsAtStart))
		}
		next.first, next.then = distinct(next.first), distinct(next.then)
		isRepeated := slices.EqualFunc(next.first, tried.first, Edit.Equal) && slices.EqualFunc(next.then, tried.then, Edit.Equal)
		if isRepeated || len(next.avoids) == 0 {
			continue
		}
		tried = next
		remedy, err := r.try(ctx, p, next)
		if remedy != nil || err != nil {
			return remedy, lists.SetOf(next.avoids), err
		}
	}
	return nil, nil, nil
}

// editID is equal for two edits of one value.
type editID struct {
	kind                                      EditKind
	hub, application, objectKind, name, label string
	source                                    int
}

func (e Edit) id() editID {
	return editID{e.Kind, e.Hub, e.Application, e.ObjectKind, e.Name, e.Label, e.source}
}

// Equal reports whether two edits do the same to one object, in whichever revision.
func (e Edit) Equal(other Edit) bool { return e.id() == other.id() && e.Value == other.Value }

// distinct has each edit once. It leaves out those that contradict each other, as two names for one release do.
func distinct(edits []Edit) (all []Edit) {
	alike, ids := lists.GroupBy(edits, Edit.id)
	for _, id := range ids {
		first := alike[id][0]
		if !slices.ContainsFunc(alike[id], func(other Edit) bool { return other.Value != first.Value }) {
			all = append(all, first)
		}
	}
	return all
}

// try compares the base with the first pull request, and then that with the change. It returns nil if either has a
// problem that the change does not have by itself, or still does the harm.
func (r Request) try(ctx context.Context, p *Plan, edits proposal) (*Remedy, error) {
	own := p.hubs[0].changes[0]
	first, then := newDraft(own.Base, edits.first), newDraft(own.Head, edits.then)
	var firstChanges, thenChanges [][]tree.Change
	for _, h := range p.hubs {
		base, head := h.changes[len(h.changes)-1].Base, h.changes[0].Head
		guarded, err := base.Edited(ctx, first.files, first.amendments[h.name])
		if guarded == nil || err != nil {
			return nil, err
		}
		rebased, err := head.Edited(ctx, then.files, then.amendments[h.name])
		if rebased == nil || err != nil {
			return nil, err
		}
		described, err := tree.Change{Base: guarded, Head: rebased, IsCopy: own.IsCopy}.UnderEachDescription(ctx, false)
		if err != nil {
			return nil, err
		}
		firstChanges, thenChanges = append(firstChanges, []tree.Change{{Base: base, Head: guarded}}), append(thenChanges, described)
	}
	firstStep, err := r.trial(ctx, firstChanges, first.changedFiles())
	if err != nil || len(harms(firstStep)) > 0 || firstStep.hasOtherProblems(p) {
		return nil, err
	}
	secondStep, err := r.trial(ctx, thenChanges, r.Files)
	if err != nil || secondStep.hasOtherProblems(p) || secondStep.startsSecondCopy() {
		return nil, err
	}
	avoided := lists.SetOf(edits.avoids)
	if slices.ContainsFunc(harms(secondStep), func(h harm) bool { return avoided[h] }) {
		return nil, nil
	}
	hide := messageMask(p.revisions()...)
	return &Remedy{
		Kind: SafePath, Applications: applicationsOf(edits.avoids), First: masked(edits.first, hide), Then: masked(edits.then, hide),
		Patch:     first.patch(hide),
		IsPartial: secondStep.Fails(FailOnUnknown) || slices.ContainsFunc(harms(p), func(h harm) bool { return !avoided[h] }),
	}, nil
}

// trial takes the changes of each hub.
func (r Request) trial(ctx context.Context, changes [][]tree.Change, files []File) (*Plan, error) {
	return Make(ctx, Request{Changes: changes[0], OtherHubs: changes[1:], Files: files, Now: r.Now, isTrial: true})
}

// hasOtherProblems reports whether a plan harms or breaks what another does not, or has an unknown for another reason.
func (p *Plan) hasOtherProblems(than *Plan) bool {
	reasonOf := func(u hub.Unknown) hub.Reason { return u.Reason }
	ruleOf := func(b Breakage) [2]string { return [2]string{b.Application, b.Finding.Rule} }
	return p.HarmsMore(than) || hasMore(p.Unchecked(), than.Unchecked(), reasonOf) || hasMore(p.Broken, than.Broken, ruleOf)
}

// hasMore reports whether the first list has a key that the second does not.
func hasMore[T any, K comparable](items, than []T, keyOf func(T) K) bool {
	known := lists.SetOf(lists.Map(than, keyOf))
	return slices.ContainsFunc(items, func(item T) bool { return !known[keyOf(item)] })
}

func (p *Plan) startsSecondCopy() bool {
	return slices.ContainsFunc(p.Notes, func(n Note) bool { return n.Kind == SecondCopy })
}

func masked(edits []Edit, hide func(string) string) []Edit {
	return lists.Map(edits, func(e Edit) Edit {
		e.Value, e.NewValue = hide(e.Value), hide(e.NewValue)
		return e
	})
}
