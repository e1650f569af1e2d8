package report

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// concerns lists what a change destroys, puts at risk, breaks, or keeps from being checked, worst first.
func concerns(p *plan.Plan) []entry {
	all := slices.Concat(harmed(p), lists.Map(p.Broken, broken), lists.FlatMap(p.Unchecked(), unchecked))
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.Impact, b.Impact) })
	return all
}

// harmed does not list an Application itself if it lists its protected resources.
func harmed(p *plan.Plan) (all []entry) {
	applications := lists.Filter(p.Applications, (*plan.Application).Harms)
	byKey := lists.KeyBy(applications, func(a *plan.Application) effectKey { return effectKey{a.Name, a.Where()} })
	isListed := map[*plan.Application]bool{}
	for _, r := range lists.Filter(p.Resources, (*plan.Resource).Fails) {
		e := resourceEntry(r, impactOf(r.Fate))
		if a := byKey[e.effectKey]; a != nil && r.GoesWithApplication && a.Fate == r.Fate {
			e.Why, e.Cause = applicationReason(a), causeBesideFiles(a)
			isListed[a] = isListed[a] || a.Allowed == r.Allowed
		}
		e.IsAcknowledged = r.Allowed
		all = append(all, e)
	}
	for _, a := range applications {
		if !isListed[a] {
			e := applicationEntry(a, impactOf(a.Fate))
			e.item, e.IsAcknowledged = "its workloads", a.Allowed
			all = append(all, e)
		}
	}
	return all
}

func resourceEntry(r *plan.Resource, i impact) entry {
	key, about := effectKey{r.Application, r.Where()}, topic{Impact: i, Why: resourceReason(r)}
	return entry{effectKey: key, topic: about, item: r.Describe(), files: r.Files, isOfApplication: true}
}

func applicationEntry(a *plan.Application, i impact) entry {
	about := topic{Impact: i, Why: applicationReason(a), Cause: causeBesideFiles(a)}
	return entry{effectKey: effectKey{a.Name, a.Where()}, topic: about, files: a.Files, isOfApplication: true}
}

// titledEntry is an entry that is not a problem.
func titledEntry(application, cluster, title string) entry {
	return entry{effectKey: effectKey{application, cluster}, topic: topic{Title: title}}
}

// causeBesideFiles is "" where the edited files say it all.
func causeBesideFiles(a *plan.Application) string {
	if len(a.Causes) == 1 && a.Causes[0].Kind == plan.FileChanged {
		return ""
	}
	return causeSentence(a)
}

func broken(b plan.Breakage) entry {
	why := b.Finding.Sentence() + " [" + b.Finding.Rule + "]" // the name is what # roster:ignore takes
	about := topic{Impact: impactBroken, Why: why, Hint: b.Finding.Hint, IsAcknowledged: b.Allowed}
	return entry{effectKey{b.Application, b.Where()}, about, b.Finding.Position.String(), b.Files, b.Application != ""}
}

func unchecked(u hub.Unknown) []entry {
	about := topic{Impact: impactUnchecked, Why: u.Why(), Hint: u.Hint(), IsAcknowledged: u.Allowed}
	clusters := u.Clusters
	if len(clusters) == 0 {
		clusters = []string{""}
	}
	return lists.Map(clusters, func(cluster string) entry {
		key := effectKey{ownerOf(u), plan.Where(u.Hub, cluster)}
		return entry{key, about, u.What(), u.Files, u.Application != "" && len(u.Clusters) == 1}
	})
}

// concernRows puts the acknowledged rows last. Causes that differ from cluster to cluster give way before any name does.
func (v View) concernRows() []row {
	all := concerns(v.Plan)
	rows := byCause(all)
	if len(rows) > v.most(tableRows) {
		rows = byCause(lists.Map(all, func(e entry) entry {
			e.Cause = ""
			return e
		}))
	}
	byAcknowledgement, _ := lists.GroupBy(rows, func(r row) bool { return r.IsAcknowledged })
	return slices.Concat(byAcknowledgement[false], byAcknowledgement[true])
}
