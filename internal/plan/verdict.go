package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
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
	known := lists.SetOf(harms(than))
	return slices.ContainsFunc(harms(p), func(h harm) bool { return !known[h] })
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
	files     []string // patterns acknowledge it too if they match each of these, or a folder above it
	// isOfFiles is set where a name would acknowledge much more in a later change than the files do.
	isOfFiles bool
	isAllowed *bool
}

// problems is the one list of what fails the check, so each failure has a pattern that acknowledges it.
func (p *Plan) problems() (all []Problem) {
	add := func(kind Acknowledgement, threshold string, isAllowed *bool, files []string, names ...string) *Problem {
		isEmpty := func(name string) bool { return name == "" }
		names, files = slices.DeleteFunc(names, isEmpty), slices.DeleteFunc(slices.Clone(files), isEmpty)
		if len(names)+len(files) == 0 { // it concerns the whole hub
			files = []string{p.RosterFile}
		}
		all = append(all, Problem{Acknowledgement: kind, threshold: threshold, names: names, files: files, isAllowed: isAllowed})
		return &all[len(all)-1]
	}
	thresholdOf := map[reconcile.Fate]string{reconcile.Destroyed: FailOnDestroyed, reconcile.AtRisk: FailOnAtRisk}
	for _, a := range p.Applications {
		if a.Harms() || a.Change == Delete {
			add(AllowDestroy, cmp.Or(thresholdOf[a.Fate], FailOnDelete), &a.Allowed, nil, onHub(a.Hub, a.Name)...)
		}
	}
	for _, r := range p.Resources {
		threshold := FailOnChange
		if r.Protected {
			threshold = thresholdOf[r.Fate]
		}
		if r.Harms() {
			add(AllowDestroy, threshold, &r.Allowed, nil, onHub(r.Hub, r.Application+"/"+r.Kind+"/"+r.Name, r.Application)...)
		}
	}
	for i, b := range p.Broken {
		add(AllowBroken, FailOnAtRisk, &p.Broken[i].Allowed, []string{b.Finding.Position.File}, onHub(b.Hub, b.Application, b.ApplicationSet)...)
	}
	for i, u := range p.Unknown {
		if u.Touched {
			add(AllowUnknown, FailOnUnknown, &p.Unknown[i].Allowed, u.Files, onHub(u.Hub, namesOf(u)...)...).isOfFiles = u.Subject == hub.Children
		}
	}
	return all
}

// onHub puts the names as HUB:NAME first, which acknowledges a problem on that hub alone.
func onHub(hubName string, names ...string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if hubName == "" {
		return names
	}
	return append(lists.Map(names, func(name string) string { return hubName + ":" + name }), names...)
}

func namesOf(u hub.Unknown) []string {
	if u.Application != "" || u.ApplicationSet != "" || u.Subject == hub.AGitInput || u.Subject == hub.AFile {
		return []string{u.Application, u.ApplicationSet}
	}
	return []string{u.Name} // of a cluster or a chart
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `,`, `?`) // a comma separates patterns

// Patterns are the narrowest few that acknowledge the problem together.
func (p Problem) Patterns() []string {
	const most = 5
	patterns := slices.Clone(p.files)
	if len(p.names) > 0 && (!p.isOfFiles || len(patterns) == 0 || len(patterns) > most) {
		patterns = []string{p.names[0]}
	}
	isBelowTop := func(name string) bool { return strings.Contains(name, "/") }
	for len(patterns) > most && slices.ContainsFunc(patterns, isBelowTop) {
		patterns = withFewerLevels(patterns)
	}
	return lists.Map(patterns, escapeGlob.Replace)
}

// withFewerLevels replaces the deepest paths by their folders.
func withFewerLevels(paths []string) []string {
	depth := func(name string) int { return strings.Count(name, "/") }
	deepest := depth(slices.MaxFunc(paths, func(a, b string) int { return cmp.Compare(depth(a), depth(b)) }))
	return lists.SortedSet(lists.Map(paths, func(name string) string {
		if depth(name) == deepest {
			return path.Dir(name)
		}
		return name
	}))
}

func matchesFile(pattern, file string) bool {
	for ; file != "" && file != "." && file != "/"; file = path.Dir(file) {
		if matches(path.Clean(pattern), file) {
			return true
		}
	}
	return false
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the command line has checked the pattern
	return matched || pattern == name
}

// Allow acknowledges the problems of one kind that match a pattern. It reports whether there are any.
func (p *Plan) Allow(kind Acknowledgement, pattern string) (isUsed bool) {
	if p.allowed == nil {
		p.allowed = map[Acknowledgement][]string{}
	}
	p.allowed[kind] = append(p.allowed[kind], pattern)
	isAllowed := func(file string) bool {
		return slices.ContainsFunc(p.allowed[kind], func(pattern string) bool { return matchesFile(pattern, file) })
	}
	for _, problem := range p.problems() {
		if problem.Acknowledgement != kind {
			continue
		}
		matchesName := slices.ContainsFunc(problem.names, func(name string) bool { return matches(pattern, name) })
		matchesAnyFile := slices.ContainsFunc(problem.files, func(file string) bool { return matchesFile(pattern, file) })
		isUsed = isUsed || matchesName || matchesAnyFile
		if matchesName || matchesAnyFile && len(lists.Filter(problem.files, isAllowed)) == len(problem.files) {
			*problem.isAllowed = true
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
