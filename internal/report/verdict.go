package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
)

// headline states the verdict, and sums up what leads to it.
func headline(p *plan.Plan, write func(string) string) string {
	hasUnknown := ""
	if len(p.Unknown) > 0 {
		hasUnknown = ", as far as can be told offline"
	}
	var sentences []string
	switch p.Verdict() {
	case plan.Destructive:
		sentences = []string{"Destructive.", harmSentence(p), brokenSentence(p, write)}
	case plan.Broken:
		sentences = []string{"Broken.", brokenSentence(p, write)}
	case plan.Incomplete:
		sentences = []string{"Incomplete.", uncheckedSentence(p)}
	case plan.Safe:
		sentences = []string{"Safe.", "Destroys no workload" + hasUnknown + "."}
	default:
		sentences = []string{"No changes" + hasUnknown + "."}
	}
	return joinDistinct(" ", append(sentences, sideEffects(p))...)
}

func uncheckedSentence(p *plan.Plan) string {
	if p.BaseInvalid {
		return "Nothing could be compared, because the base is invalid."
	}
	return "The change touches " + Count(len(p.Unchecked()), "thing") + " that Roster could not check."
}

// sideEffects says what fails no check, and must not hide behind a green verdict. It is "" if there is nothing.
func sideEffects(p *plan.Plan) string {
	var clauses []string
	add := func(count int, verb, noun, rest string) {
		if count > 0 {
			clauses = append(clauses, verb+" "+Count(count, noun)+" "+rest)
		}
	}
	left, _ := lists.GroupBy(p.Highlights(plan.LeftUnmanaged), func(h plan.Highlight) bool { return h.Resource.Kind != "" })
	_, unread := lists.GroupBy(p.Highlights(plan.UnreadValue, plan.NoLongerRead), highlightSentence)
	add(len(left[true]), "leaves", "resource", "unmanaged")
	add(len(left[false]), "leaves the workloads of", "Application", "unmanaged")
	add(len(p.Highlights(plan.AwaitsPrune)), "leaves", "resource", "for a manual prune")
	add(len(lists.Filter(p.Summary, plan.Highlight.ScalesToZero)), "scales", "workload", "to zero")
	add(len(unread), "sets", "value", "that nothing reads")
	if len(clauses) == 0 {
		return ""
	}
	return "It " + strings.Join(clauses, ", and ") + "."
}

// brokenSentence names the Applications, and the files of the other problems. It is "" if nothing breaks.
func brokenSentence(p *plan.Plan, write func(string) string) string {
	names := distinct(lists.Map(p.Broken, func(b plan.Breakage) string {
		return cmp.Or(b.Application, b.Finding.Position.File, "the hub")
	}))
	if len(names) == 0 {
		return ""
	}
	return "Argo CD would fail on " + lists.Few(names, 3, write) + " after this change."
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

// counts says how much changes, and whether the report shows only a part of that. It is "" if nothing changes.
func counts(shown *plan.Plan, write func(string) string) string {
	p := shown.Whole()
	var sentences []string
	if affected := len(effects(p)); affected > 0 {
		sentence := fmt.Sprintf("Applications: %d affected", affected)
		if details := tally(p.Applications, applicationChange); len(details) > 0 {
			sentence += " (" + strings.Join(details, ", ") + ")"
		}
		sentences = append(sentences, sentence+".")
	}
	if len(p.Clusters) > 0 {
		sentences = append(sentences, fmt.Sprintf("Clusters: %d changed.", len(p.Clusters)))
	}
	if len(p.Resources) > 0 {
		sentences = append(sentences, "Resources: "+strings.Join(tally(p.Resources, resourceChange), ", ")+".")
	}
	if len(p.Objects) > 0 {
		objectChange := func(o *plan.Object) string { return changeWords[o.Change] }
		sentences = append(sentences, "Manifests: "+strings.Join(tally(p.Objects, objectChange), ", ")+".")
	}
	if f := shown.Shows; !f.IsZero() {
		sentences = append(sentences,
			"Only "+filterPhrase(f, write)+" is shown below. The verdict is for the whole change.")
	}
	return strings.Join(sentences, " ")
}

func filterPhrase(f plan.Filter, write func(string) string) string {
	parts := []string{lists.Few(f.Applications, everyName, write)}
	if len(f.Clusters) > 0 {
		parts = append(parts, "the cluster "+lists.Few(f.Clusters, everyName, write))
	}
	if f.Hub != "" {
		parts = append(parts, "the hub "+write(f.Hub))
	}
	return joinDistinct(" on ", parts...)
}
