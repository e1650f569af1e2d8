package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/hub"
)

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

// Acknowledgement is a kind of problem that a user can accept. It completes the flag --allow-.
type Acknowledgement string

// The kinds of acknowledgement.
const (
	AllowDestroy Acknowledgement = "destroy"
	AllowBroken  Acknowledgement = "broken"
	AllowUnknown Acknowledgement = "unknown"
)

// Problem is something in a plan that can fail the check.
type Problem struct {
	Acknowledgement Acknowledgement

	threshold string   // the most lenient one that it reaches
	names     []string // that a pattern may match, the narrowest first
	file      string   // that a pattern may match too, as may a folder above it
	isAllowed *bool
}

// problems is the one list of what fails the check, so each failure has a pattern that acknowledges it.
func (p *Plan) problems() (all []Problem) {
	add := func(kind Acknowledgement, threshold string, isAllowed *bool, file string, names ...string) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		if len(names) == 0 && file == "" { // it concerns the whole hub
			file = p.rosterFile
		}
		all = append(all, Problem{kind, threshold, names, file, isAllowed})
	}
	thresholdOf := map[Fate]string{Destroyed: FailOnDestroyed, AtRisk: FailOnAtRisk}
	for _, a := range p.Applications {
		if a.Harms() || a.Change == Delete {
			add(AllowDestroy, cmp.Or(thresholdOf[a.Fate], FailOnDelete), &a.Allowed, "", a.Name)
		}
	}
	for _, r := range p.Resources {
		threshold := FailOnChange
		if r.Protected {
			threshold = thresholdOf[r.Fate]
		}
		if r.Harms() {
			add(AllowDestroy, threshold, &r.Allowed, "", r.Application+"/"+r.Kind+"/"+r.Name, r.Application)
		}
	}
	for i, b := range p.Broken {
		add(AllowBroken, FailOnAtRisk, &p.Broken[i].Allowed, b.Finding.Position.File, b.Application, b.ApplicationSet)
	}
	for i, u := range p.Unknown {
		if u.Touched {
			add(AllowUnknown, FailOnUnknown, &p.Unknown[i].Allowed, u.File, namesOf(u)...)
		}
	}
	return all
}

func namesOf(u hub.Unknown) []string {
	if u.Application != "" || u.ApplicationSet != "" || u.Subject == hub.AGitInput {
		return []string{u.Application, u.ApplicationSet}
	}
	return []string{u.Name} // of a cluster, a chart or a file
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `,`, `?`) // a comma separates patterns

// Pattern is the narrowest one that acknowledges the problem.
func (p Problem) Pattern() string {
	if len(p.names) == 0 {
		return escapeGlob.Replace(p.file)
	}
	return escapeGlob.Replace(p.names[0])
}

func (p Problem) matches(pattern string) bool {
	for file := p.file; file != "" && file != "." && file != "/"; file = path.Dir(file) {
		if matches(path.Clean(pattern), file) {
			return true
		}
	}
	return slices.ContainsFunc(p.names, func(name string) bool { return matches(pattern, name) })
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the command line has checked the pattern
	return matched || pattern == name
}

// Allow acknowledges the problems of one kind that match a pattern. It reports whether there are any.
func (p *Plan) Allow(kind Acknowledgement, pattern string) (isUsed bool) {
	for _, problem := range p.problems() {
		if problem.Acknowledgement == kind && problem.matches(pattern) {
			*problem.isAllowed, isUsed = true, true
		}
	}
	return isUsed
}

// Unacknowledged returns the problems that reach the threshold, and have not been acknowledged.
func (p *Plan) Unacknowledged(threshold string) []Problem {
	return slices.DeleteFunc(p.problems(), func(problem Problem) bool {
		return *problem.isAllowed || slices.Index(Thresholds, problem.threshold) > slices.Index(Thresholds, threshold)
	})
}

// Fails reports whether the plan fails the check.
func (p *Plan) Fails(threshold string) bool {
	if threshold == FailOnChange {
		return p.Verdict() != Unchanged
	}
	return len(p.Unacknowledged(threshold)) > 0
}
