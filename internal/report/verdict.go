package report

import (
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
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
		case a.Fate == reconcile.Destroyed:
			s = section{title: "Deleted, workloads destroyed", sign: "-", colour: red, harms: true}
		case a.Fate == reconcile.AtRisk:
			s = section{title: "Workloads at risk", sign: "!", colour: yellow, harms: true}
		case a.Fate == reconcile.Kept:
			s = section{title: "Removed, workloads kept", sign: "-", colour: bold}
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

// headline states the verdict, and sums up what leads to it.
func headline(p *plan.Plan) string {
	hasUnknown := ""
	if len(p.Unknown) > 0 {
		hasUnknown = ", as far as can be told offline"
	}
	switch p.Verdict() {
	case plan.Destructive:
		return "Destructive. " + harmSentence(p)
	case plan.Broken:
		return "Broken. " + brokenSentence(p)
	case plan.Incomplete:
		if p.BaseInvalid {
			return "Incomplete. Nothing could be compared, because the base is invalid."
		}
		return "Incomplete. The change touches " + Count(len(p.Unchecked()), "thing") + " that Roster could not check."
	case plan.Safe:
		return "Safe. Destroys no workload" + hasUnknown + "."
	}
	return "No changes" + hasUnknown + "."
}

// brokenSentence counts an Application once, however many problems it has.
func brokenSentence(p *plan.Plan) string {
	applications := map[string]bool{}
	for _, b := range p.Broken {
		applications[b.Application] = true
	}
	if applications[""] {
		return "The change brings " + Count(len(p.Broken), "problem") + " to the hub."
	}
	return "Argo CD would fail on " + Count(len(applications), "Application") + " after this change."
}

// harmSentence counts Applications that are deleted as a whole, and the protected resources of any others.
func harmSentence(p *plan.Plan) string {
	applications, resources, allowed := map[reconcile.Fate]int{}, map[reconcile.Fate]int{}, 0
	harmed := map[string]bool{}
	for _, a := range p.Applications {
		if a.Harms() {
			applications[a.Fate]++
			harmed[a.Name] = true
		}
		if a.Harms() && a.Allowed {
			allowed++
		}
	}
	for _, r := range p.Resources {
		if r.Fails() && !harmed[r.Application] {
			resources[r.Fate]++
		}
		if r.Fails() && !harmed[r.Application] && r.Allowed {
			allowed++
		}
	}
	what := func(fate reconcile.Fate) string {
		var parts []string
		if applications[fate] > 0 {
			parts = append(parts, "the workloads of "+Count(applications[fate], "Application"))
		}
		if resources[fate] > 0 {
			parts = append(parts, Count(resources[fate], "protected resource"))
		}
		return strings.Join(parts, " and ")
	}
	var sentence string
	switch destroyed, atRisk := what(reconcile.Destroyed), what(reconcile.AtRisk); {
	case destroyed == "":
		sentence = "Puts " + atRisk + " at risk"
	case atRisk == "":
		sentence = "Destroys " + destroyed
	default:
		sentence = "Destroys " + destroyed + ", and puts " + atRisk + " at risk"
	}
	all := applications[reconcile.Destroyed] + applications[reconcile.AtRisk] + resources[reconcile.Destroyed] + resources[reconcile.AtRisk]
	switch {
	case allowed == all:
		sentence += fmt.Sprintf(" (%d acknowledged)", allowed)
	case allowed > 0:
		sentence += fmt.Sprintf(" (%d acknowledged, %d not)", allowed, all-allowed)
	}
	return sentence + "."
}

// counts says how much changes. It is empty if nothing does.
func counts(p *plan.Plan) string {
	if p.Empty() {
		return ""
	}
	applications, resources, staying := map[plan.Change]int{}, map[plan.Change]int{}, 0
	for _, a := range p.Applications {
		if a.Stays {
			staying++
		} else {
			applications[a.Change]++
		}
	}
	text := "Applications: " + changeCounts(applications, staying)
	staying = 0
	for _, r := range p.Resources {
		if r.Fate == reconcile.Kept {
			staying++
		} else {
			resources[r.Change]++
		}
	}
	text += fmt.Sprintf(" Clusters: %d changed.", len(p.Clusters))
	if len(p.Resources) > 0 {
		text += " Resources: " + changeCounts(resources, staying)
	}
	return text
}

func changeCounts(changes map[plan.Change]int, staying int) string {
	text := fmt.Sprintf("%d deleted, %d created, %d changed", changes[plan.Delete], changes[plan.Create], changes[plan.Update])
	if staying > 0 {
		text += fmt.Sprintf(", %d left in place", staying)
	}
	return text + "."
}

// isOneLine reports a plan in which nothing changes, and whose report is therefore one line.
func isOneLine(p *plan.Plan) bool { return p.Verdict() == plan.Unchanged && len(p.Notes) == 0 }

func oneLine(p *plan.Plan, write func(string) string) string {
	if len(p.Unknown) == 0 {
		return headline(p)
	}
	var all []string
	for _, u := range p.Unknown {
		all = append(all, unknownSubject(u))
	}
	return headline(p) + " Unknown: " + lists.Few(all, 3, write) + "."
}
