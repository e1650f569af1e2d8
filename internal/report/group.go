package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
)

// group is changes that are the same on several clusters, apart from the cluster's name.
type group struct {
	heading  string
	items    []string
	clusters []string
	members  []int // the indexes of its entries in the list that was grouped
}

const blank = "<cluster>"

// withBlank replaces a cluster's name, as written or normalised, wherever it is a whole word.
func withBlank(text, cluster string) string {
	// With several hubs, the name is HUB/CLUSTER. Either part may be what differs between two texts.
	names := []string{cluster}
	if hubName, own, hasHub := strings.Cut(cluster, "/"); hasHub && !strings.Contains(hubName, ":") {
		names = append(names, own, hubName)
	}
	for _, name := range names {
		text = argocd.ReplaceName(text, name, blank, "<")
		text = argocd.ReplaceName(text, argocd.NormalizeName(name), blank, "<")
	}
	return text
}

// grouped joins the clusters that have the same items under the same heading. A cluster that is like no other keeps its name.
func grouped[T any](all []T, describe func(T) (cluster, heading, item string)) []*group {
	type key struct{ cluster, heading string }
	type entry struct{ cluster, heading, item string }
	entries := parallel.Map(all, func(each T) (e entry) {
		e.cluster, e.heading, e.item = describe(each)
		return e
	})
	var alone []*group
	byCluster := map[key]*group{}
	for i, e := range entries {
		g := byCluster[key{e.cluster, e.heading}]
		if g == nil {
			g = &group{heading: e.heading, clusters: []string{e.cluster}}
			byCluster[key{e.cluster, e.heading}], alone = g, append(alone, g)
		}
		g.items, g.members = append(g.items, e.item), append(g.members, i)
	}
	contents := parallel.Map(alone, func(g *group) string { return withBlank(g.heading+"\x00"+strings.Join(g.items, "\x00"), g.clusters[0]) })
	var groups []*group
	byContent := map[string]*group{}
	for i, content := range contents {
		g, first := alone[i], byContent[content]
		if first == nil {
			byContent[content], groups = g, append(groups, g)
			continue
		}
		parts := strings.Split(content, "\x00")
		first.heading, first.items = parts[0], parts[1:]
		first.clusters, first.members = append(first.clusters, g.clusters[0]), append(first.members, g.members...)
	}
	return groups
}

func applicationGroups(all []*plan.Application) []*group {
	return grouped(all, func(a *plan.Application) (cluster, heading, item string) {
		item = a.Name + ifOnHub(a.Hub) + ifAcknowledged(a.Allowed)
		for _, f := range a.Fields {
			item += "\n" + printable(fieldLine(f))
		}
		return a.Where(), printable(causeSentence(a)) + "\n" + printable(reasonSentence(a.Outcome)), item
	})
}

func objectGroups(all []*plan.Object) []*group {
	return grouped(all, func(o *plan.Object) (cluster, heading, item string) { return o.Cluster, objectTitle(o), o.Diff })
}

func clusterGroups(p *plan.Plan) []*group {
	return grouped(p.Clusters, func(c *plan.Cluster) (cluster, heading, item string) { return c.Where(), clusterSummary(c), "" })
}

// resourcesWithDiffs leaves out those whose diff is among the manifests.
func resourcesWithDiffs(p *plan.Plan) []*plan.Resource {
	return lists.Filter(p.Resources, func(r *plan.Resource) bool { return !r.InManifests && r.Diff != "" })
}

func resourceGroups(all []*plan.Resource) []*group {
	return grouped(all, func(r *plan.Resource) (cluster, heading, item string) {
		change := string(r.Change) + "d"
		if r.Fate == reconcile.Kept {
			change = "removed from the source"
		}
		return r.Where(), r.Application + ifOnHub(r.Hub) + ": " + r.Describe() + " (" + change + ")", r.Diff
	})
}

// list is a titled part of a plan's report, in which like entries on many clusters are written once. The
// heading of each group is a subject, a line break, and an explanation.
type list struct {
	title  string
	sign   string
	colour string
	count  int
	groups []*group
}

func newList[T any](title, sign, colour string, all []T, describe func(T) (cluster, heading, item string)) []list {
	if len(all) == 0 {
		return nil
	}
	return []list{{title, sign, colour, len(all), grouped(all, describe)}}
}

func resourceList(p *plan.Plan, title, sign, colour string, belongs func(*plan.Resource) bool) []list {
	all := lists.Filter(p.Resources, belongs)
	return newList(title, sign, colour, all, func(r *plan.Resource) (cluster, heading, item string) {
		item = r.Describe() + ifAcknowledged(r.Allowed && r.Protected)
		return r.Where(), printable(r.Application+" on "+r.Where()) + "\n" + printable(resourceReason(r)), printable(item)
	})
}

// urgentLists are what a reader must see: the protected resources that go, what breaks, and what was not checked.
func urgentLists(p *plan.Plan) []list {
	return slices.Concat(
		resourceList(p, "Resources destroyed", "-", red, func(r *plan.Resource) bool { return r.Protected && r.Fate == reconcile.Destroyed }),
		resourceList(p, "Resources at risk", "!", yellow, func(r *plan.Resource) bool { return r.Protected && r.Fate == reconcile.AtRisk }),
		newList("Broken", "!", red, p.Broken, func(b plan.Breakage) (cluster, heading, item string) {
			item = b.Finding.Sentence() + " [" + b.Finding.Rule + "]" // the name is what # roster:ignore takes
			item += ifAcknowledged(b.Allowed)
			return b.Where(), printable(b.Finding.Position.String()+ifOnHub(b.Hub)) + "\n" + printable(b.Finding.Hint), printable(item)
		}),
		newList("Not checked", "?", yellow, p.Unchecked(), func(u hub.Unknown) (cluster, heading, item string) {
			item = unknownSubject(u)
			if u.Application != "" && len(u.Clusters) == 1 {
				cluster = plan.Where(u.Hub, u.Clusters[0])
			} else if len(u.Clusters) > 0 {
				item += ", for " + lists.Few(u.Clusters, 3, printable)
			}
			item = uncheckedItem(u, item) + ifAcknowledged(u.Allowed)
			return cluster, printable(u.Why()) + "\n" + printable(u.Hint()), printable(item)
		}),
	)
}

// otherLists are the deletions that do not fail the check, and the changes that have no effect.
func otherLists(p *plan.Plan) []list {
	return slices.Concat(
		resourceList(p, "Resources deleted, not protected", "-", bold, func(r *plan.Resource) bool { return r.Harms() && !r.Protected }),
		resourceList(p, "Resources left in place", "=", bold, func(r *plan.Resource) bool { return r.Fate == reconcile.Kept }),
		resourceList(p, "Changes that Argo CD does not apply", "=", bold, func(r *plan.Resource) bool { return r.Fate == "" && r.Reason != "" }),
	)
}

// stepLine writes one step of a rollout, with at most so many names.
func stepLine(step plan.RolloutStep, maxNames int, write func(string) string) string {
	line := fmt.Sprintf("%d. %s", step.Number, lists.Few(step.Applications, maxNames, write))
	switch step.MaxUpdate {
	case "":
		return line
	case "0", "0%":
		return line + " (waits for a manual sync)"
	}
	return line + " (" + write(step.MaxUpdate) + " at a time)"
}
