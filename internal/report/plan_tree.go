package report

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// treeNode is an Application or an ApplicationSet on the page.
type treeNode struct {
	Kind, Name string
	Cell       *cell // of an Application
	Children   []*treeNode

	// These cover it and all below it.
	Worst           impact
	Affected, Total int
}

// Open reports whether the node starts unfolded.
func (n *treeNode) Open() bool { return n.Affected > 0 && len(n.Children) <= 12 }

// tree starts a cycle, such as an Application that manages itself, at its first member.
func (b *pageBuilder) tree() []*treeNode {
	children, known := map[hub.ID][]plan.Node{}, map[hub.ID]bool{}
	for _, node := range b.nodes {
		children[node.Parent] = append(children[node.Parent], node)
		known[node.ID] = true
	}
	placed := map[hub.ID]bool{}
	var place func(nodes []plan.Node) []*treeNode
	place = func(nodes []plan.Node) (all []*treeNode) {
		for _, node := range nodes {
			if placed[node.ID] {
				continue
			}
			placed[node.ID] = true
			if n := b.treeNode(node, place(children[node.ID])); n.Total > 0 {
				all = append(all, n)
			}
		}
		slices.SortStableFunc(all, func(a, b *treeNode) int { return cmp.Or(cmp.Compare(a.Worst, b.Worst), cmp.Compare(a.Name, b.Name)) })
		return all
	}
	tops := slices.DeleteFunc(slices.Clone(b.nodes), func(n plan.Node) bool { return known[n.Parent] && n.Parent != n.ID })
	parents := slices.DeleteFunc(slices.Clone(b.nodes), func(n plan.Node) bool {
		return n.Kind != argocd.KindApplication || len(children[n.ID]) == 0
	})
	return place(slices.Concat(tops, parents))
}

func (b *pageBuilder) treeNode(node plan.Node, children []*treeNode) *treeNode {
	n := &treeNode{Kind: node.Kind, Name: printable(node.Name), Children: children, Worst: impactNone}
	if node.Kind == argocd.KindApplication {
		n.Cell = b.byKey[effectKey{node.Name, node.Cluster}]
	}
	if n.Cell != nil {
		n.Worst, n.Total = n.Cell.Impact, 1
	}
	if n.Worst != impactNone {
		n.Affected = 1
	}
	for _, child := range children {
		n.Worst = min(n.Worst, child.Worst)
		n.Affected += child.Affected
		n.Total += child.Total
	}
	return n
}
