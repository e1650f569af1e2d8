package diff

import (
	"path"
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

// Allow acknowledges harm. A pattern matches an Application's name, or APPLICATION/Kind/name for one resource.
// It returns the patterns that matched nothing.
func (p *Plan) Allow(patterns []string) (unused []string) {
	for _, pattern := range patterns {
		used := false
		for _, a := range p.Applications {
			if (a.Harms() || a.Change == Delete) && matches(pattern, a.Name) {
				a.Allowed, used = true, true
			}
		}
		for _, r := range p.Resources {
			if r.Harms() && (matches(pattern, r.Application) || matches(pattern, r.Application+"/"+r.Kind+"/"+r.Name)) {
				r.Allowed, used = true, true
			}
		}
		if !used {
			unused = append(unused, pattern)
		}
	}
	return unused
}

// AllowUnknown acknowledges what could not be checked. A pattern matches the name of an Application or an
// ApplicationSet, a file, or a folder above it. It returns the patterns that matched nothing.
func (p *Plan) AllowUnknown(patterns []string) (unused []string) {
	for _, pattern := range patterns {
		used := false
		for i := range p.Unknown {
			if u := &p.Unknown[i]; u.Touched && namesUnknown(pattern, u) {
				u.Allowed, used = true, true
			}
		}
		if !used {
			unused = append(unused, pattern)
		}
	}
	return unused
}

func namesUnknown(pattern string, u *hub.Unknown) bool {
	for file := u.File; file != "" && file != "." && file != "/"; file = path.Dir(file) {
		if matches(path.Clean(pattern), file) {
			return true
		}
	}
	names := []string{u.Application, u.ApplicationSet}
	if u.Application == "" && u.ApplicationSet == "" {
		names = []string{u.Name} // of a cluster or a chart
	}
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && matches(pattern, name) })
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the command line has checked the pattern
	return matched || pattern == name
}

// The values of --fail-on.
const (
	FailOnAtRisk    = "at-risk"
	FailOnDestroyed = "destroyed"
	FailOnDelete    = "delete"
	FailOnUnknown   = "unknown"
	FailOnChange    = "change"
	FailNever       = "never"
)

// Thresholds lists the values of --fail-on, the default first.
var Thresholds = []string{FailOnAtRisk, FailOnDestroyed, FailOnUnknown, FailOnDelete, FailOnChange, FailNever}

// Fails reports whether something that was not acknowledged reaches the threshold.
func (p *Plan) Fails(threshold string) bool {
	switch threshold {
	case FailNever:
		return false
	case FailOnChange:
		return p.Verdict() != Unchanged
	case FailOnDestroyed:
		return p.NeedsAcknowledgement(threshold)
	}
	return p.NeedsAcknowledgement(threshold) || len(p.Broken) > 0 || threshold == FailOnUnknown && p.HasUnacknowledgedUnknown()
}

// HasUnacknowledgedUnknown reports whether the change touches an unknown that was not acknowledged.
func (p *Plan) HasUnacknowledgedUnknown() bool {
	return slices.ContainsFunc(p.Unknown, func(u hub.Unknown) bool { return u.Touched && !u.Allowed })
}

// NeedsAcknowledgement reports whether a deletion that reaches the threshold was not acknowledged.
func (p *Plan) NeedsAcknowledgement(threshold string) bool {
	reaches := func(fate Fate) bool { return fate == Destroyed || fate == AtRisk && threshold != FailOnDestroyed }
	return slices.ContainsFunc(p.Applications, func(a *Application) bool {
		return !a.Allowed && (reaches(a.Fate) || a.Change == Delete && threshold == FailOnDelete)
	}) || slices.ContainsFunc(p.Resources, func(r *Resource) bool {
		return !r.Allowed && r.Protected && reaches(r.Fate)
	})
}
