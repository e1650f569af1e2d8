package report

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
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
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9' || text[i] == '<')
	}
	for _, name := range []string{cluster, argocd.NormalizeName(cluster)} {
		for end := len(text); name != ""; {
			end = strings.LastIndex(text[:end], name)
			if end < 0 {
				break
			}
			if !inWord(end-1) && !inWord(end+len(name)) {
				text = text[:end] + blank + text[end+len(name):]
			}
		}
	}
	return text
}

// grouped joins the clusters that have the same items under the same heading. A cluster that is like no other keeps its name.
func grouped[T any](all []T, describe func(T) (cluster, heading, item string)) []*group {
	type key struct{ cluster, heading string }
	var alone []*group
	byCluster := map[key]*group{}
	for i, each := range all {
		cluster, heading, item := describe(each)
		g := byCluster[key{cluster, heading}]
		if g == nil {
			g = &group{heading: heading, clusters: []string{cluster}}
			byCluster[key{cluster, heading}], alone = g, append(alone, g)
		}
		g.items, g.members = append(g.items, item), append(g.members, i)
	}
	var groups []*group
	byContent := map[string]*group{}
	for _, g := range alone {
		content := withBlank(g.heading+"\x00"+strings.Join(g.items, "\x00"), g.clusters[0])
		first := byContent[content]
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
		item = a.Name + ifAcknowledged(a.Allowed)
		for _, f := range a.Fields {
			item += "\n" + printable(fieldLine(f))
		}
		return a.Cluster, printable(causeSentence(a)) + "\n" + printable(reasonSentence(a.Outcome)), item
	})
}

func objectGroups(all []*plan.Object) []*group {
	return grouped(all, func(o *plan.Object) (cluster, heading, item string) { return o.Cluster, objectTitle(o), o.Diff })
}

func clusterGroups(p *plan.Plan) []*group {
	return grouped(p.Clusters, func(c *plan.Cluster) (cluster, heading, item string) { return c.Name, clusterSummary(c), "" })
}

// resourcesWithDiffs leaves out those whose diff is among the manifests.
func resourcesWithDiffs(p *plan.Plan) []*plan.Resource {
	return slices.DeleteFunc(slices.Clone(p.Resources), func(r *plan.Resource) bool { return r.InManifests || r.Diff == "" })
}

func resourceGroups(all []*plan.Resource) []*group {
	return grouped(all, func(r *plan.Resource) (cluster, heading, item string) {
		change := string(r.Change) + "d"
		if r.Fate == reconcile.Kept {
			change = "removed from the source"
		}
		return r.Cluster, r.Application + ": " + r.Describe() + " (" + change + ")", r.Diff
	})
}
