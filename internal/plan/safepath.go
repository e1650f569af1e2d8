package plan

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// mostTrials is how often both steps are played forward, which takes about as long as two diffs each time.
const mostTrials = 4

// findSafePath tries the best proposal for each Application together. It then replaces those that fail, or drops
// them, until the reconciler confirms the rest. It returns nil if none is left, and otherwise the harm that is avoided too.
func (r Request) findSafePath(ctx context.Context, p *Plan, choices [][]proposal) (*Remedy, map[harm]bool, error) {
	for round := 0; round < mostTrials && len(choices) > 0; round++ {
		var edits proposal
		for _, own := range choices {
			edits.add(own[0])
		}
		edits.first, edits.then = distinct(edits.first), distinct(edits.then)
		result, err := r.try(ctx, p, edits)
		if err != nil {
			return nil, nil, err
		}
		if result.secondStep != nil && len(result.troubled) == 0 {
			remedy, avoided := result.remedy(p, edits)
			return remedy, avoided, nil
		}
		choices = withoutFailed(choices, result.troubled)
	}
	return nil, nil, nil
}

// withoutFailed drops the first proposal of each Application that is in trouble, or of all if the trouble is elsewhere.
func withoutFailed(choices [][]proposal, troubled map[nodeName]bool) (rest [][]proposal) {
	hasFailed := func(own []proposal) bool {
		return slices.ContainsFunc(own[0].involves, func(name nodeName) bool { return troubled[name] })
	}
	isElsewhere := !slices.ContainsFunc(choices, hasFailed)
	for _, own := range choices {
		if isElsewhere || hasFailed(own) {
			own = own[1:]
		}
		if len(own) > 0 {
			rest = append(rest, own)
		}
	}
	return rest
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
