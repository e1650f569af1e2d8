package diff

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
