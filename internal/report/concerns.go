package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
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
	application, cluster string
	impact               impact
	own                  *plan.Application // the change to the Application itself, or nil
	resources            []*plan.Resource
}

type effectKey struct{ application, cluster string }

// effects lists every Application that a change affects, worst first.
func effects(p *plan.Plan) []*effect {
	var all []*effect
	byKey := map[effectKey]*effect{}
	note := func(application, cluster string, i impact) *effect {
		e := byKey[effectKey{application, cluster}]
		if e == nil {
			e = &effect{application: application, cluster: cluster, impact: i}
			byKey[effectKey{application, cluster}], all = e, append(all, e)
		}
		e.impact = min(e.impact, i)
		return e
	}
	byChange := map[plan.Change]impact{plan.Create: impactCreated, plan.Update: impactChanged, plan.Delete: impactRemoved}
	for _, a := range p.Applications {
		note(a.Name, a.Where(), byChange[a.Change]).own = a
	}
	for _, r := range p.Resources {
		e := note(r.Application, r.Where(), impactChanged)
		e.resources = append(e.resources, r)
	}
	for _, c := range concerns(p, false) {
		if c.isOfApplication {
			note(c.owner, c.cluster, c.impact)
		}
	}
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
	counts := map[string]int{}
	for _, r := range e.resources {
		switch {
		case r.Fate == reconcile.Kept:
			counts["left in place"]++
		case r.Fate == reconcile.AtRisk:
			counts["at risk"]++
		case r.Change == plan.Update:
			counts["changed"]++
		default:
			counts[string(r.Change)+"d"]++
		}
	}
	var parts []string
	for _, what := range []string{"deleted", "at risk", "left in place", "created", "changed"} {
		if counts[what] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[what], what))
		}
	}
	if e.impact == impactUnchecked || e.impact == impactBroken {
		parts = append(parts, strings.ToLower(e.impact.Word()))
	}
	return strings.Join(parts, ", ")
}

// concern is one thing that a change destroys, puts at risk, breaks, or keeps from being checked.
type concern struct {
	impact          impact
	owner, cluster  string // the owner is an Application, an ApplicationSet or ""
	isOfApplication bool
	isAcknowledged  bool
	what            string
	why, cause      string // the cause is the edit that leads to it, or how to fix it
}

// concerns lists them worst first. An Application whose protected resources are listed is not listed itself.
func concerns(p *plan.Plan, withCauses bool) []concern {
	keyOf := func(a *plan.Application) effectKey { return effectKey{a.Name, a.Where()} }
	harmed := lists.KeyBy(lists.Filter(p.Applications, (*plan.Application).Harms), keyOf)
	cause := func(a *plan.Application) string {
		if !withCauses {
			return ""
		}
		return causeSentence(a)
	}
	var all []concern
	listed := map[*plan.Application]bool{}
	for _, r := range p.Resources {
		if !r.Fails() {
			continue
		}
		c := concern{impact: impactOf(r.Fate), owner: r.Application, cluster: r.Where(), isOfApplication: true, isAcknowledged: r.Allowed}
		c.what, c.why = r.Describe()+ifAcknowledged(r.Allowed), resourceReason(r)
		if a := harmed[effectKey{r.Application, r.Where()}]; a != nil && r.GoesWithApplication && a.Fate == r.Fate {
			c.why, c.cause = applicationReason(a), cause(a)
			listed[a] = a.Allowed == r.Allowed || listed[a]
		}
		all = append(all, c)
	}
	for _, a := range p.Applications {
		if a.Harms() && !listed[a] {
			all = append(all, concern{
				impact: impactOf(a.Fate), owner: a.Name, cluster: a.Where(), isOfApplication: true, isAcknowledged: a.Allowed,
				what: "its workloads" + ifAcknowledged(a.Allowed), why: applicationReason(a), cause: cause(a),
			})
		}
	}
	for _, b := range p.Broken {
		all = append(all, concern{
			impact: impactBroken, owner: b.Application, cluster: b.Where(), isOfApplication: b.Application != "",
			isAcknowledged: b.Allowed, what: b.Finding.Position.String() + ifAcknowledged(b.Allowed),
			why: b.Finding.Sentence() + " [" + b.Finding.Rule + "]", cause: b.Finding.Hint,
		})
	}
	for _, u := range p.Unchecked() {
		c := concern{impact: impactUnchecked, owner: ownerOf(u), why: u.Why(), cause: u.Hint(), isAcknowledged: u.Allowed}
		c.what, c.isOfApplication = uncheckedItem(u, u.What())+ifAcknowledged(u.Allowed), u.Application != "" && len(u.Clusters) == 1
		if len(u.Clusters) == 0 {
			c.cluster = u.Hub
			all = append(all, c)
		}
		for _, cluster := range u.Clusters {
			c.cluster = plan.Where(u.Hub, cluster)
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b concern) int { return cmp.Compare(a.impact, b.impact) })
	return all
}

func applicationReason(a *plan.Application) string {
	if a.Change == plan.Delete && a.Fate == reconcile.Destroyed {
		return "the Application is deleted: " + reasonSentence(a.Outcome)
	}
	return reasonSentence(a.Outcome)
}

func ifAcknowledged(allowed bool) string {
	if allowed {
		return " (acknowledged)"
	}
	return ""
}

// concernRow is the like concerns of one Application, on all the clusters that have them.
type concernRow struct {
	Impact            impact
	Owner, Why, Cause string
	What              []string

	clusters []string
	members  []concern
}

func (row concernRow) isAcknowledged() bool {
	return !slices.ContainsFunc(row.members, func(c concern) bool { return !c.isAcknowledged })
}

// concernRows puts the acknowledged rows last.
func concernRows(all []concern) []concernRow {
	groups := grouped(all, func(c concern) (cluster, heading, item string) {
		fields := lists.Map([]string{c.impact.Word(), c.owner, c.why, c.cause}, printable)
		return c.cluster, strings.Join(fields, "\n"), printable(c.what)
	})
	rows := lists.Map(groups, func(g *group) concernRow {
		fields, members := strings.Split(g.heading, "\n"), lists.Map(g.members, func(i int) concern { return all[i] })
		return concernRow{
			Impact: members[0].impact, Owner: fields[1], Why: fields[2], Cause: fields[3], What: g.items,
			clusters: g.clusters, members: members,
		}
	})
	failing := slices.DeleteFunc(slices.Clone(rows), concernRow.isAcknowledged)
	acknowledged := lists.Filter(rows, concernRow.isAcknowledged)
	return append(failing, acknowledged...)
}

func ifOnHub(name string) string {
	if name == "" {
		return ""
	}
	return " (hub " + name + ")"
}
