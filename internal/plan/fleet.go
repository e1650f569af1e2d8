package plan

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Purposes maps the name of every cluster to its purpose, or to "": first in the base, and then in the head.
func (p *Plan) Purposes() []map[string]string {
	var both []map[string]string
	for _, revision := range []*tree.Revision{p.changes[len(p.changes)-1].Base, p.changes[0].Head} {
		purposes := map[string]string{}
		for _, cluster := range revision.Registry.Clusters {
			purposes[cluster.Key] = cluster.Labels.Get(fleet.PurposeLabel)
		}
		both = append(both, purposes)
	}
	return both
}

// Node is an Application or an ApplicationSet, whether or not the change affects it.
type Node struct {
	hub.ID
	Parent  hub.ID // zero at the top of the tree
	Cluster string // of an Application
}

// Tree returns the head's Applications and ApplicationSets, and then those that only the base has.
func (p *Plan) Tree() (nodes []Node) {
	seen := map[hub.ID]bool{}
	add := func(node *hub.Node, cluster string) {
		if !seen[node.ID] {
			seen[node.ID], nodes = true, append(nodes, Node{node.ID, node.ParentID(), cluster})
		}
	}
	for _, revision := range revisionsOf(p.changes) {
		for _, set := range revision.ApplicationSets {
			add(&set.Node, "")
		}
		for _, a := range revision.Applications {
			add(&a.Node, revision.Registry.ClusterKey(a))
		}
	}
	return nodes
}

// revisionsOf puts each head before its base.
func revisionsOf(changes []tree.Change) []*tree.Revision {
	return lists.FlatMap(changes, func(change tree.Change) []*tree.Revision { return []*tree.Revision{change.Head, change.Base} })
}
