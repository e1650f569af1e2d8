package report

import (
	"fmt"
	"slices"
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
func headline(shown *plan.Plan) string {
	p := shown.Whole()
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
	applications := lists.SetOf(lists.Map(p.Broken, func(b plan.Breakage) effectKey { return effectKey{b.Application, b.Hub} }))
	if slices.ContainsFunc(p.Broken, func(b plan.Breakage) bool { return b.Application == "" }) {
		return "The change brings " + Count(len(p.Broken), "problem") + " to the hub."
	}
	return "Argo CD would fail on " + Count(len(applications), "Application") + " after this change."
}

// harmSentence counts Applications that are deleted as a whole, and the protected resources of any others.
func harmSentence(p *plan.Plan) string {
	applications, resources, acknowledged := map[reconcile.Fate]int{}, map[reconcile.Fate]int{}, map[bool]int{}
	harmed := map[effectKey]bool{}
	for _, a := range lists.Filter(p.Applications, (*plan.Application).Harms) {
		applications[a.Fate]++
		acknowledged[a.Allowed]++
		harmed[effectKey{a.Name, a.Hub}] = true
	}
	for _, r := range p.Resources {
		if r.Fails() && !harmed[effectKey{r.Application, r.Hub}] {
			resources[r.Fate]++
			acknowledged[r.Allowed]++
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
	switch {
	case acknowledged[false] == 0:
		sentence += fmt.Sprintf(" (%d acknowledged)", acknowledged[true])
	case acknowledged[true] > 0:
		sentence += fmt.Sprintf(" (%d acknowledged, %d not)", acknowledged[true], acknowledged[false])
	}
	return sentence + "."
}

// counts says how much changes. It is empty if nothing does.
func counts(p *plan.Plan) string {
	if p.Empty() {
		return ""
	}
	applications := changeCounts(p.Applications, func(a *plan.Application) (plan.Change, bool) { return a.Change, a.Stays })
	text := fmt.Sprintf("Applications: %s Clusters: %d changed.", applications, len(p.Clusters))
	if len(p.Resources) > 0 {
		changeOf := func(r *plan.Resource) (plan.Change, bool) { return r.Change, r.Fate == reconcile.Kept }
		text += " Resources: " + changeCounts(p.Resources, changeOf)
	}
	return text
}

func changeCounts[T any](all []T, changeOf func(T) (change plan.Change, stays bool)) string {
	changes, staying := map[plan.Change]int{}, 0
	for _, item := range all {
		if change, stays := changeOf(item); stays {
			staying++
		} else {
			changes[change]++
		}
	}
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
	return headline(p) + " Unknown: " + lists.Few(lists.Map(p.Unknown, unknownSubject), 3, write) + "."
}
