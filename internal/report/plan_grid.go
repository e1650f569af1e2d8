package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

// cell is one Application on one cluster.
type cell struct {
	ID            int
	Name, Cluster string
	Impact        impact
	Summary       string

	family string // its name without that of its cluster
}

// mostUnchanged is how many unchanged Applications a page holds. With more, it has only the affected ones.
const mostUnchanged = 5000

func (b *pageBuilder) addCells() {
	add := func(key effectKey, i impact, summary string) {
		c := &cell{
			ID: len(b.cells), Name: printable(key.application), Cluster: printable(key.cluster), Impact: i,
			Summary: summary,
		}
		c.family = withBlank(c.Name, c.Cluster)
		b.byKey[key], b.cells = c, append(b.cells, c)
	}
	for _, e := range effects(b.Plan) {
		summary := "Application " + e.ownChange()
		if counts := e.resourceCounts(); counts != "" {
			summary += "; resources: " + counts
		}
		add(e.effectKey, e.impact, summary)
	}
	var unchanged []effectKey
	for _, node := range b.nodes {
		key := effectKey{node.Name, node.Where()}
		if node.Kind == argocd.KindApplication && b.byKey[key] == nil && b.Shows.Has(node) {
			unchanged = append(unchanged, key)
		}
	}
	if len(unchanged) > mostUnchanged {
		b.leftOut = len(unchanged)
		return
	}
	for _, key := range unchanged {
		if b.byKey[key] == nil { // two namespaces may have an Application of one name
			add(key, impactNone, "")
		}
	}
}

// grid has clusters on one axis and Applications on the other. The longer axis runs down the page.
type grid struct {
	Corner  string
	Columns []string
	Rows    []gridRow
}

type gridRow struct {
	Title string
	Slots []gridSlot

	worst impact
}

// gridSlot is the cells of one column, or a gap of some columns.
type gridSlot struct {
	Cells  []*cell
	Column int
	Gap    int
}

func newGrid(cells []*cell) grid {
	rowOf := func(c *cell) string { return cmp.Or(c.Cluster, "(unknown)") }
	columnOf := func(c *cell) string { return strings.ReplaceAll(c.family, blank, "*") }
	g := grid{Corner: "Cluster"}
	byRow, rows := lists.GroupBy(cells, rowOf)
	byColumn, columns := lists.GroupBy(cells, columnOf)
	if len(columns) > max(len(rows), 12) {
		byRow, columns, columnOf, g.Corner = byColumn, rows, rowOf, "Application"
	}
	g.Columns = lists.SortedSet(columns)
	for title, inRow := range byRow {
		row := gridRow{Title: title, worst: slices.Min(lists.Map(inRow, func(c *cell) impact { return c.Impact }))}
		next := 0
		byColumn, names := lists.GroupBy(inRow, columnOf)
		for _, name := range lists.SortedSet(names) {
			column, _ := slices.BinarySearch(g.Columns, name)
			if column > next {
				row.Slots = append(row.Slots, gridSlot{Gap: column - next})
			}
			row.Slots = append(row.Slots, gridSlot{Cells: byColumn[name], Column: column})
			next = column + 1
		}
		g.Rows = append(g.Rows, row)
	}
	slices.SortFunc(g.Rows, func(a, b gridRow) int {
		return cmp.Or(cmp.Compare(a.worst, b.worst), cmp.Compare(a.Title, b.Title))
	})
	return g
}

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
	children, _ := lists.GroupBy(b.nodes, func(node plan.Node) plan.NodeID { return node.Parent })
	known := lists.SetOf(lists.Map(b.nodes, func(node plan.Node) plan.NodeID { return node.NodeID }))
	placed := map[plan.NodeID]bool{}
	var place func(nodes []plan.Node) []*treeNode
	place = func(nodes []plan.Node) (all []*treeNode) {
		for _, node := range nodes {
			if placed[node.NodeID] {
				continue
			}
			placed[node.NodeID] = true
			if n := b.treeNode(node, place(children[node.NodeID])); n.Total > 0 {
				all = append(all, n)
			}
		}
		slices.SortStableFunc(all, func(a, b *treeNode) int {
			return cmp.Or(cmp.Compare(a.Worst, b.Worst), cmp.Compare(a.Name, b.Name))
		})
		return all
	}
	tops := lists.Filter(b.nodes, func(n plan.Node) bool { return !known[n.Parent] || n.Parent == n.NodeID })
	parents := lists.Filter(b.nodes, func(n plan.Node) bool {
		return n.Kind == argocd.KindApplication && len(children[n.NodeID]) > 0
	})
	return place(slices.Concat(tops, parents))
}

func (b *pageBuilder) treeNode(node plan.Node, children []*treeNode) *treeNode {
	n := &treeNode{Kind: node.Kind, Name: printable(node.Name), Children: children, Worst: impactNone}
	if node.Kind == argocd.KindApplication {
		n.Cell = b.byKey[effectKey{node.Name, node.Where()}]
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
