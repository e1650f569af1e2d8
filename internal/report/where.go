package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

// clusterNamer says which clusters a change is on, by their purposes where that is shorter than their names.
type clusterNamer struct {
	fleets []clusterList // of the base and of the head
	write  func(name string) string
}

type clusterList struct {
	purposeOf map[string]string
	having    map[string][]string // by purpose, sorted
}

// fewClusters is how many names are as quick to read as a description.
const fewClusters = 3

// everyName is the limit on names for a list that is never shortened.
const everyName = 1 << 30

func newClusterNamer(p *plan.Plan, write func(string) string) clusterNamer {
	namer := clusterNamer{write: write}
	for _, purposeOf := range p.Purposes() {
		having, _ := lists.GroupBy(slices.Sorted(maps.Keys(purposeOf)), func(name string) string { return purposeOf[name] })
		namer.fleets = append(namer.fleets, clusterList{purposeOf, having})
	}
	return namer
}

// describe writes "all 100 prod clusters", "99 of 100 prod clusters, all but east", or up to maxNames names. It
// reports whether that identifies every cluster.
func (n clusterNamer) describe(clusters []string, maxNames int) (text string, isComplete bool) {
	clusters = slices.DeleteFunc(slices.Clone(clusters), func(name string) bool { return name == "" })
	if len(clusters) <= fewClusters {
		return lists.Few(clusters, fewClusters, n.write), true
	}
	count := fmt.Sprintf("%d clusters", len(clusters))
	// The base is first, so that a prod cluster is not called a stage cluster in the change that makes it one.
	if i := slices.IndexFunc(n.fleets, func(l clusterList) bool { return l.hasAll(clusters) }); i >= 0 {
		purposes, others := n.fleets[i].scopeOf(clusters)
		whole := fmt.Sprint(len(clusters) + len(others))
		if len(purposes) > 0 {
			whole += " " + strings.Join(lists.Map(purposes, n.purpose), " and ")
		}
		if len(others) == 0 {
			return "all " + whole + " clusters", true
		}
		count = fmt.Sprintf("%d of %s clusters", len(clusters), whole)
		if len(others) <= fewClusters {
			return count + ", all but " + lists.Few(others, fewClusters, n.write), true
		}
	}
	return count + ": " + lists.Few(clusters, maxNames, n.write), len(clusters) <= maxNames
}

func (n clusterNamer) name(clusters []string, maxNames int) string {
	text, _ := n.describe(clusters, maxNames)
	return text
}

func (n clusterNamer) purpose(name string) string {
	if markup().MatchString(name) {
		return n.write(name)
	}
	return name
}

// scopeOf returns the smallest part of the fleet that has a short name and holds the clusters: its purposes, or none
// for the whole fleet, and the rest of its clusters.
func (l clusterList) scopeOf(clusters []string) (purposes, others []string) {
	const mostPurposes = 3
	purposes = lists.SortedSet(lists.Map(clusters, func(name string) string { return l.purposeOf[name] }))
	covered, chosen := purposes, lists.SetOf(clusters)
	if slices.Contains(purposes, "") || len(purposes) > mostPurposes {
		purposes, covered = nil, slices.Sorted(maps.Keys(l.having))
	}
	for _, purpose := range covered {
		others = append(others, lists.Filter(l.having[purpose], func(name string) bool { return !chosen[name] })...)
	}
	return purposes, others
}

func (l clusterList) hasAll(clusters []string) bool {
	return !slices.ContainsFunc(clusters, func(name string) bool {
		_, isKnown := l.purposeOf[name]
		return !isKnown
	})
}
