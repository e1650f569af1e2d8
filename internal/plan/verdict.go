package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Verdict is what a plan comes to. Its values are promised to scripts.
type Verdict string

// The verdicts, worst first.
const (
	Destructive Verdict = "destructive"
	Broken      Verdict = "broken"
	Incomplete  Verdict = "incomplete"
	Safe        Verdict = "safe"
	Unchanged   Verdict = "unchanged"
)

// Verdict returns the first verdict that applies. Acknowledgements change the exit code, and not the verdict.
func (p *Plan) Verdict() Verdict {
	switch {
	case p.whole != nil:
		return p.whole.Verdict()
	case slices.ContainsFunc(p.Applications, (*Application).Harms), slices.ContainsFunc(p.Resources, (*Resource).Fails):
		return Destructive
	case len(p.Broken) > 0:
		return Broken
	case slices.ContainsFunc(p.Unknown, isTouched):
		return Incomplete
	case p.Empty():
		return Unchanged
	}
	return Safe
}

// Empty reports whether nothing that can be known changes.
func (p *Plan) Empty() bool {
	return len(p.Applications)+len(p.Clusters)+len(p.Objects)+len(p.Resources)+len(p.Broken) == 0
}

// Unchecked returns the unknowns that the change touches.
func (p *Plan) Unchecked() []hub.Unknown { return lists.Filter(p.Unknown, isTouched) }

func isTouched(u hub.Unknown) bool { return u.Touched }

// HarmsMore reports whether a plan destroys or breaks something that another does not.
func (p *Plan) HarmsMore(than *Plan) bool {
	return len(p.harmsBeyond(than)) > 0
}

func (p *Plan) harmsBeyond(other *Plan) []harm {
	return beyond(harms(p), harms(other), func(h harm) harm { return h })
}

type harm struct {
	hub, application, kind, name string
	isBreakage                   bool
}

func harms(p *Plan) (all []harm) {
	created := map[string]bool{}
	for _, a := range p.Applications {
		created[a.Name] = a.Change == Create
		if a.Harms() {
			all = append(all, harm{hub: a.Hub, application: a.Name})
		}
	}
	for _, r := range p.Resources {
		if r.Fails() {
			all = append(all, harm{hub: r.Hub, application: r.Application, kind: r.Kind, name: r.Name})
		}
	}
	for _, b := range p.Broken {
		// A new Application's files are usually untracked until the first commit.
		if !created[b.Application] {
			all = append(all, harm{hub: b.Hub, application: b.Application, isBreakage: true})
		}
	}
	return all
}

// The values of --fail-on.
const (
	FailNever       = "never"
	FailOnDestroyed = "destroyed"
	FailOnAtRisk    = "at-risk"
	FailOnUnknown   = "unknown"
	FailOnDelete    = "delete"
	FailOnChange    = "change"
)

// Thresholds lists the values of --fail-on. Each fails on everything that those before it do.
var Thresholds = []string{FailNever, FailOnDestroyed, FailOnAtRisk, FailOnUnknown, FailOnDelete, FailOnChange}

// unacknowledged returns the problems that reach the threshold, and have not been acknowledged.
func (p *Plan) unacknowledged(threshold string) []problem {
	return slices.DeleteFunc(p.problems(), func(each problem) bool {
		return *each.isAllowed || slices.Index(Thresholds, each.threshold) > slices.Index(Thresholds, threshold)
	})
}

// Fails reports whether the plan fails the check.
func (p *Plan) Fails(threshold string) bool {
	if threshold == FailOnChange {
		return p.Verdict() != Unchanged
	}
	return len(p.unacknowledged(threshold)) > 0
}

// HasUnacknowledgedHarm reports whether anything protected is destroyed or at risk, and not acknowledged.
func (p *Plan) HasUnacknowledgedHarm() bool {
	return slices.ContainsFunc(p.unacknowledged(FailOnAtRisk), func(each problem) bool { return each.Acknowledgement == AllowDestroy })
}

// beyond returns the items whose keys the second list does not have.
func beyond[T any, K comparable](items, than []T, keyOf func(T) K) []T {
	known := lists.SetOf(lists.Map(than, keyOf))
	return lists.Filter(items, func(item T) bool { return !known[keyOf(item)] })
}

// Plans are those of one change for several hubs.
type Plans []*Plan

// Allow acknowledges what matches a pattern in any of them, and reports whether anything does.
func (all Plans) Allow(kind Acknowledgement, pattern string) bool {
	return slices.Contains(lists.Map(all, func(p *Plan) bool { return p.Allow(kind, pattern) }), true)
}

// Deciding returns the first that fails the check, or else the first with a change, or else the first.
func (all Plans) Deciding(threshold string) *Plan {
	fails := func(p *Plan) bool { return p.Fails(threshold) }
	hasChange := func(p *Plan) bool { return p.Fails(FailOnChange) }
	return cmp.Or(lists.Find(all, fails), lists.Find(all, hasChange), all[0])
}
