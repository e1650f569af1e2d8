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

// Acknowledgement is a kind of problem that a user can accept.
type Acknowledgement string

// The kinds of acknowledgement.
const (
	AllowDestroy Acknowledgement = "destroy"
	AllowBroken  Acknowledgement = "broken"
	AllowUnknown Acknowledgement = "unknown"
)

// Flag is the name of its flag, without the dashes.
func (a Acknowledgement) Flag() string { return "allow-" + string(a) }

// Trailer is the key of its commit trailer.
func (a Acknowledgement) Trailer() string {
	return "Roster-Allow-" + strings.ToUpper(string(a[:1])) + string(a[1:])
}

// problem is something in a plan that can fail the check.
type problem struct {
	Acknowledgement Acknowledgement

	threshold string   // the most lenient one that it reaches
	names     []string // that a pattern may match, the narrowest first
	// ofSet has the first names again, with the ApplicationSet in place of its Application. A pattern must have its exact name.
	ofSet []string
	files []string // patterns acknowledge it too if they match each of these, or a folder above it
	// isOfFiles is set where a name would acknowledge much more in a later change than the files do.
	isOfFiles bool
	isAllowed *bool
}

// problems is the one list of what fails the check, so each failure has a pattern that acknowledges it.
func (p *Plan) problems() (all []problem) {
	add := func(kind Acknowledgement, threshold string, isAllowed *bool, files []string, names ...string) *problem {
		isEmpty := func(name string) bool { return name == "" }
		names, files = slices.DeleteFunc(names, isEmpty), slices.DeleteFunc(slices.Clone(files), isEmpty)
		if len(names)+len(files) == 0 { // it concerns the whole hub
			files = []string{p.RosterFile}
		}
		all = append(all, problem{Acknowledgement: kind, threshold: threshold, names: names, files: files, isAllowed: isAllowed})
		return &all[len(all)-1]
	}
	thresholdOf := map[reconcile.Fate]string{reconcile.Destroyed: FailOnDestroyed, reconcile.AtRisk: FailOnAtRisk}
	for _, a := range p.Applications {
		if a.Harms() || a.Change == Delete {
			added := add(AllowDestroy, cmp.Or(thresholdOf[a.Fate], FailOnDelete), &a.Allowed, nil, onHub(a.Hub, a.Name)...)
			added.ofSet = onHub(a.Hub, a.ApplicationSet)
		}
	}
	for _, r := range p.Resources {
		threshold := FailOnChange
		if r.Protected {
			threshold = thresholdOf[r.Fate]
		}
		if r.Harms() {
			namesUnder := func(owner string) []string { return onHub(r.Hub, owner+"/"+r.Kind+"/"+r.Name, owner) }
			added := add(AllowDestroy, threshold, &r.Allowed, nil, namesUnder(r.Application)...)
			if r.ApplicationSet != "" {
				added.ofSet = namesUnder(r.ApplicationSet)
			}
		}
	}
	for i, b := range p.Broken {
		names := onHub(b.Hub, b.Application, b.ApplicationSet)
		added := add(AllowBroken, FailOnAtRisk, &p.Broken[i].Allowed, []string{b.Finding.Position.File}, names...)
		added.ofSet = onHub(b.Hub, b.ApplicationSet)
	}
	for i, u := range p.Unknown {
		if u.Touched {
			added := add(AllowUnknown, FailOnUnknown, &p.Unknown[i].Allowed, u.Files, onHub(u.Hub, namesOf(u)...)...)
			added.ofSet, added.isOfFiles = onHub(u.Hub, u.ApplicationSet), u.Subject == hub.Children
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

// hasName takes no wildcard for an ApplicationSet, so that a pattern for some Applications cannot match all of them.
func (p problem) hasName(pattern string) bool {
	isMatch := func(name string) bool { return matches(pattern, name) }
	return slices.ContainsFunc(p.names, isMatch) || slices.ContainsFunc(p.ofSet, func(name string) bool {
		return isMatch(name) && firstPart(pattern) == firstPart(name)
	})
}

func firstPart(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}

// Suggestion is one flag or trailer that acknowledges some problems.
type Suggestion struct {
	Acknowledgement
	Pattern string
}

// fewPatterns is how many a report suggests before it uses a wider one in their place.
const fewPatterns = 3

// Suggestions returns what acknowledges the problems that reach the threshold, and no others.
func (p *Plan) Suggestions(threshold string) (all []Suggestion) {
	if threshold == FailOnChange { // which no acknowledgement passes
		return nil
	}
	problems := p.unacknowledged(threshold)
	ofSet := func(each problem) Suggestion { return Suggestion{each.Acknowledgement, cmp.Or(each.ofSet...)} }
	named, _ := lists.GroupBy(lists.Filter(problems, problem.goesByName), ofSet)
	var wanted []Suggestion
	for _, each := range problems {
		patterns := each.patterns()
		if len(each.ofSet) > 0 && len(named[ofSet(each)]) > fewPatterns {
			patterns = each.ofSet[:1]
		}
		wanted = append(wanted, lists.Map(patterns, func(pattern string) Suggestion { return Suggestion{each.Acknowledgement, pattern} })...)
	}
	byOwner, owners := lists.GroupBy(lists.Unique(wanted), Suggestion.ofOwner)
	for _, owner := range owners {
		if slices.Contains(byOwner[owner], owner) || len(byOwner[owner]) > 2*fewPatterns {
			all = append(all, owner)
		} else {
			all = append(all, byOwner[owner]...)
		}
	}
	return lists.Map(all, func(s Suggestion) Suggestion { return Suggestion{s.Acknowledgement, escapeGlob.Replace(s.Pattern)} })
}

// ofOwner returns the suggestion for a resource's Application or ApplicationSet as a whole. Any other stays as it is.
func (s Suggestion) ofOwner() Suggestion {
	if s.Acknowledgement == AllowDestroy {
		s.Pattern = firstPart(s.Pattern)
	}
	return s
}

// mostFiles is how many files a report suggests for one problem.
const mostFiles = 5

func (p problem) goesByName() bool {
	return len(p.names) > 0 && (!p.isOfFiles || len(p.files) == 0 || len(p.files) > mostFiles)
}

// patterns are the narrowest few that acknowledge the problem together.
func (p problem) patterns() []string {
	if p.goesByName() {
		return p.names[:1]
	}
	patterns := p.files
	isBelowTop := func(name string) bool { return strings.Contains(name, "/") }
	for len(patterns) > mostFiles && slices.ContainsFunc(patterns, isBelowTop) {
		patterns = withFewerLevels(patterns)
	}
	return patterns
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
	for _, each := range p.problems() {
		if each.Acknowledgement != kind {
			continue
		}
		matchesName := each.hasName(pattern)
		matchesAnyFile := slices.ContainsFunc(each.files, func(file string) bool { return matchesFile(pattern, file) })
		isUsed = isUsed || matchesName || matchesAnyFile
		if matchesName || matchesAnyFile && len(lists.Filter(each.files, isAllowed)) == len(each.files) {
			*each.isAllowed = true
		}
	}
	return isUsed
}
