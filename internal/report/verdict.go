package report

import (
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/command/plan"
)

// section is one kind of change to Applications.
type section struct {
	title  string
	sign   string
	colour string
	harms  bool
	all    []*plan.Application
}

// sections sorts a plan's Applications, worst first, leaving out the empty kinds.
func sections(p *plan.Plan) (all []section) {
	for _, a := range p.Applications {
		var s section
		switch {
		case a.Workloads == plan.Destroyed:
			s = section{title: "Deleted, workloads destroyed", sign: "-", colour: red, harms: true}
		case a.Workloads == plan.AtRisk:
			s = section{title: "Workloads at risk", sign: "!", colour: yellow, harms: true}
		case a.Workloads == plan.Kept:
			s = section{title: "No longer made, workloads kept", sign: "-", colour: bold}
		case a.Change == plan.Create:
			s = section{title: "Created", sign: "+", colour: green}
		default:
			s = section{title: "Changed", sign: "~", colour: bold}
		}
		if len(all) == 0 || all[len(all)-1].title != s.title {
			all = append(all, s)
		}
		all[len(all)-1].all = append(all[len(all)-1].all, a)
	}
	return all
}

// verdict sums a plan up: what it does to workloads, and then the counts.
func verdict(p *plan.Plan) (headline, counts string, harms bool) {
	changes, fates, allowed, staying := map[plan.Change]int{}, map[plan.Fate]int{}, 0, 0
	for _, a := range p.Applications {
		if a.Stays {
			staying++
		} else {
			changes[a.Change]++
		}
		if fates[a.Workloads]++; a.Allowed && a.Harms() {
			allowed++
		}
	}
	destroyed, atRisk := fates[plan.Destroyed], fates[plan.AtRisk]
	switch {
	case p.Blind():
		return "Nothing could be compared, as the base is invalid.", "", false
	case p.Empty() && len(p.Unknown) > 0:
		return "No changes, as far as can be told offline.", "", false
	case p.Empty():
		return "No changes.", "", false
	case destroyed > 0 && atRisk > 0:
		headline = fmt.Sprintf("Destroys the workloads of %s, and puts those of %d more at risk", Count(destroyed, "Application"), atRisk)
	case destroyed > 0:
		headline = "Destroys the workloads of " + Count(destroyed, "Application")
	case atRisk > 0:
		headline = "Puts the workloads of " + Count(atRisk, "Application") + " at risk"
	case len(p.Unknown) > 0:
		headline = "Destroys no workload, as far as can be told offline"
	default:
		headline = "Destroys no workload"
	}
	if allowed > 0 {
		headline += fmt.Sprintf(" (%d acknowledged)", allowed)
	}
	counts = fmt.Sprintf("Applications: %d deleted, %d created, %d changed", changes[plan.Delete], changes[plan.Create], changes[plan.Update])
	if staying > 0 {
		counts += fmt.Sprintf(", %d left in place", staying)
	}
	counts += fmt.Sprintf(". Clusters: %d changed.", len(p.Clusters))
	return headline + ".", counts, destroyed+atRisk > allowed
}

// quietLine is the whole report where nothing changes.
func quietLine(p *plan.Plan, write func(string) string) string {
	headline, _, _ := verdict(p)
	if len(p.Unknown) == 0 {
		return headline
	}
	var all []string
	for _, u := range p.Unknown {
		all = append(all, strings.TrimSuffix(u.What+" of "+u.Set, " of "))
	}
	return headline + " Unknown: " + few(all, 3, write) + "."
}

func fieldLine(f plan.Field) string {
	const longest = 200
	side := func(text string) string {
		if characters := []rune(text); len(characters) > longest {
			return string(characters[:longest]) + "…"
		} else if text == "" {
			return "(none)"
		}
		return text
	}
	return fmt.Sprintf("%s: %s → %s", f.Path, side(f.From), side(f.To))
}
