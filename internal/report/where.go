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
		list := clusterList{purposeOf: purposeOf, having: map[string][]string{}}
		for _, name := range slices.Sorted(maps.Keys(purposeOf)) {
			list.having[purposeOf[name]] = append(list.having[purposeOf[name]], name)
		}
		namer.fleets = append(namer.fleets, list)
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
	scope := n.scopeOf(clusters)
	count := fmt.Sprintf("%d clusters", len(clusters))
	if scope != nil {
		whole := strings.Join(slices.Concat([]string{fmt.Sprint(len(clusters) + len(scope.others))}, n.purposes(scope), []string{"clusters"}), " ")
		if len(scope.others) == 0 {
			return "all " + whole, true
		}
		count = fmt.Sprintf("%d of %s", len(clusters), whole)
		if len(scope.others) <= fewClusters {
			return count + ", all but " + lists.Few(scope.others, fewClusters, n.write), true
		}
	}
	return count + ": " + lists.Few(clusters, maxNames, n.write), len(clusters) <= maxNames
}

// scopeOf prefers the base, so that a prod cluster is not called a stage cluster in the change that makes it one.
func (n clusterNamer) scopeOf(clusters []string) *clusterScope {
	for _, list := range n.fleets {
		if scope := list.scopeOf(clusters); scope != nil {
			return scope
		}
	}
	return nil
}

func (n clusterNamer) name(clusters []string, maxNames int) string {
	text, _ := n.describe(clusters, maxNames)
	return text
}

// purposes writes nothing for a scope that is the whole fleet.
func (n clusterNamer) purposes(scope *clusterScope) []string {
	if len(scope.purposes) == 0 {
		return nil
	}
	return []string{strings.Join(convert(scope.purposes, func(purpose string) string {
		if markup.MatchString(purpose) {
			return n.write(purpose)
		}
		return purpose
	}), " and ")}
}

// clusterScope is the smallest part of a fleet that has a short name, and holds some clusters.
type clusterScope struct {
	purposes []string // or none, for the whole fleet
	others   []string // the rest of its clusters
}

// scopeOf returns nil if the fleet lacks one of the clusters.
func (l clusterList) scopeOf(clusters []string) *clusterScope {
	const mostPurposes = 3
	chosen, purposes := map[string]bool{}, map[string]bool{}
	for _, name := range clusters {
		purpose, isKnown := l.purposeOf[name]
		if !isKnown {
			return nil
		}
		chosen[name], purposes[purpose] = true, true
	}
	scope := &clusterScope{purposes: slices.Sorted(maps.Keys(purposes))}
	covered := scope.purposes
	if purposes[""] || len(purposes) > mostPurposes {
		scope.purposes, covered = nil, slices.Sorted(maps.Keys(l.having))
	}
	for _, purpose := range covered {
		for _, name := range l.having[purpose] {
			if !chosen[name] {
				scope.others = append(scope.others, name)
			}
		}
	}
	return scope
}
