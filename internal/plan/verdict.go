package plan

import (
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
	case slices.ContainsFunc(p.Applications, (*Application).Harms), slices.ContainsFunc(p.Resources, (*Resource).Fails):
		return Destructive
	case len(p.Broken) > 0:
		return Broken
	case len(p.Unchecked()) > 0:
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
func (p *Plan) Unchecked() []hub.Unknown {
	return lists.Filter(p.Unknown, func(u hub.Unknown) bool { return u.Touched })
}

// HarmsMore reports whether a plan destroys or breaks something that another does not.
func (p *Plan) HarmsMore(than *Plan) bool {
	known := lists.SetOf(harms(than))
	return slices.ContainsFunc(harms(p), func(h harm) bool { return !known[h] })
}

type harm struct {
	application, kind, name string
	isBreakage              bool
}

func harms(p *Plan) (all []harm) {
	created := map[string]bool{}
	for _, a := range p.Applications {
		created[a.Name] = a.Change == Create
		if a.Harms() {
			all = append(all, harm{application: a.Name})
		}
	}
	for _, r := range p.Resources {
		if r.Fails() {
			all = append(all, harm{application: r.Application, kind: r.Kind, name: r.Name})
		}
	}
	for _, b := range p.Broken {
		// A new Application's files are usually untracked until the first commit.
		if !created[b.Application] {
			all = append(all, harm{application: b.Application, isBreakage: true})
		}
	}
	return all
}
