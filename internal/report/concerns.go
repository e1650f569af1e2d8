package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
)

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
	harmed := map[effectKey]*plan.Application{}
	for _, a := range p.Applications {
		if a.Harms() {
			harmed[effectKey{a.Name, a.Cluster}] = a
		}
	}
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
		c := concern{impact: impactOf(r.Fate), owner: r.Application, cluster: r.Cluster, isOfApplication: true, isAcknowledged: r.Allowed}
		c.what, c.why = r.Describe()+ifAcknowledged(r.Allowed), reasonSentence(r.Outcome)
		if a := harmed[effectKey{r.Application, r.Cluster}]; a != nil && r.GoesWithApplication && a.Fate == r.Fate {
			c.why, c.cause = applicationReason(a), cause(a)
			listed[a] = a.Allowed == r.Allowed || listed[a]
		}
		all = append(all, c)
	}
	for _, a := range p.Applications {
		if a.Harms() && !listed[a] {
			all = append(all, concern{
				impact: impactOf(a.Fate), owner: a.Name, cluster: a.Cluster, isOfApplication: true, isAcknowledged: a.Allowed,
				what: "its workloads" + ifAcknowledged(a.Allowed), why: applicationReason(a), cause: cause(a),
			})
		}
	}
	for _, b := range p.Broken {
		all = append(all, concern{
			impact: impactBroken, owner: b.Application, cluster: b.Cluster, isOfApplication: b.Application != "",
			isAcknowledged: b.Allowed, what: b.Finding.Position.String() + ifAcknowledged(b.Allowed),
			why: b.Finding.Sentence() + " [" + b.Finding.Rule + "]", cause: b.Finding.Hint,
		})
	}
	for _, u := range p.Unchecked() {
		c := concern{impact: impactUnchecked, owner: ownerOf(u), why: u.Why(), cause: u.Hint(), isAcknowledged: u.Allowed}
		c.what, c.isOfApplication = uncheckedItem(u, u.What())+ifAcknowledged(u.Allowed), u.Application != "" && len(u.Clusters) == 1
		if len(u.Clusters) == 0 {
			all = append(all, c)
		}
		for _, c.cluster = range u.Clusters {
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
