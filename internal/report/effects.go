package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// impact is the worst that a change does to an Application.
type impact int

// The impacts, worst first.
const (
	impactDestroyed impact = iota
	impactAtRisk
	impactBroken
	impactUnchecked
	impactRemoved
	impactCreated
	impactChanged
	impactNone
)

var impacts = [...]struct{ word, sign, mark string }{
	impactDestroyed: {"Destroyed", "✕", "🛑"},
	impactAtRisk:    {"At risk", "!", "🛑"},
	impactBroken:    {"Broken", "⊘", "🛑"},
	impactUnchecked: {"Not checked", "?", "⚠️"},
	impactRemoved:   {"Removed", "−", ""},
	impactCreated:   {"Created", "+", ""},
	impactChanged:   {"Changed", "~", ""},
	impactNone:      {"Unchanged", "·", ""},
}

// Word names the impact.
func (i impact) Word() string { return impacts[i].word }

// Sign stands for the impact, so that it does not depend on colour.
func (i impact) Sign() string { return impacts[i].sign }

// Class is the impact's name in the page's style sheet and script.
func (i impact) Class() string { return strings.ReplaceAll(strings.ToLower(i.Word()), " ", "-") }

func impactOf(fate reconcile.Fate) impact {
	if fate == reconcile.Destroyed {
		return impactDestroyed
	}
	return impactAtRisk
}

// effect is all that a change does to one Application on one cluster.
type effect struct {
	effectKey
	impact    impact
	own       *plan.Application // the change to the Application itself, or nil
	resources []*plan.Resource
}

type effectKey struct{ application, cluster string }

// effects lists every Application that a change affects, worst first.
func effects(p *plan.Plan) []*effect {
	var all []*effect
	byKey := map[effectKey]*effect{}
	note := func(key effectKey, i impact) *effect {
		e := byKey[key]
		if e == nil {
			e = &effect{effectKey: key, impact: i}
			byKey[key] = e
			all = append(all, e)
		}
		e.impact = min(e.impact, i)
		return e
	}
	byChange := map[plan.Change]impact{plan.Create: impactCreated, plan.Update: impactChanged, plan.Delete: impactRemoved}
	for _, a := range p.Applications {
		note(effectKey{a.Name, a.Where()}, byChange[a.Change]).own = a
	}
	for _, r := range p.Resources {
		e := note(effectKey{r.Application, r.Where()}, impactChanged)
		e.resources = append(e.resources, r)
	}
	for _, c := range concerns(p) {
		if c.isOfApplication {
			note(c.effectKey, c.Impact)
		}
	}

	all = slices.DeleteFunc(all, func(e *effect) bool { return e.application == tree.RootsName })
	slices.SortStableFunc(all, func(a, b *effect) int {
		return cmp.Or(cmp.Compare(a.impact, b.impact), cmp.Compare(a.application, b.application))
	})
	return all
}

// ownChange says what happens to the Application itself.
func (e *effect) ownChange() string {
	switch {
	case e.own == nil:
		return "unchanged"
	case e.own.Stays:
		return "left in place"
	case e.own.Change == plan.Delete && e.own.Fate == reconcile.Kept:
		return "deleted, workloads kept"
	case e.own.Change == plan.Update && len(e.own.Fields) == 0:
		return "unchanged"
	}
	return string(e.own.Change) + "d"
}

// resourceCounts writes "1 deleted, 2 changed".
func (e *effect) resourceCounts() string {
	parts := tally(e.resources, resourceChange)
	if e.impact == impactUnchecked || e.impact == impactBroken {
		parts = append(parts, strings.ToLower(e.impact.Word()))
	}
	return strings.Join(parts, ", ")
}

// The words for what happens to an object, in the order in which they are counted.
const (
	deleted     = "deleted"
	atRisk      = "at risk"
	leftInPlace = "left in place"
	created     = "created"
	changed     = "changed"
)

var changeWords = map[plan.Change]string{plan.Create: created, plan.Update: changed, plan.Delete: deleted}

func resourceChange(r *plan.Resource) string {
	switch r.Fate {
	case reconcile.Kept:
		return leftInPlace
	case reconcile.AtRisk:
		return atRisk
	}
	return changeWords[r.Change]
}

// applicationChange is "" for one that only changes.
func applicationChange(a *plan.Application) string {
	switch {
	case a.Stays:
		return leftInPlace
	case a.Fate == reconcile.AtRisk:
		return atRisk
	case a.Change == plan.Update:
		return ""
	}
	return changeWords[a.Change]
}

// tally leaves out the words that nothing has.
func tally[T any](all []T, wordOf func(T) string) (parts []string) {
	byWord, _ := lists.GroupBy(all, wordOf)
	for _, word := range []string{deleted, atRisk, leftInPlace, created, changed} {
		if count := len(byWord[word]); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, word))
		}
	}
	return parts
}
