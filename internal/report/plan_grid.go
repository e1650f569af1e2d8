package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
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
		c := &cell{ID: len(b.cells), Name: printable(key.application), Cluster: printable(key.cluster), Impact: i, Summary: summary}
		c.family = withBlank(c.Name, c.Cluster)
		b.byKey[key], b.cells = c, append(b.cells, c)
	}
	for _, e := range effects(b.Plan) {
		summary := "Application " + e.ownChange()
		if counts := e.resourceCounts(); counts != "" {
			summary += "; resources: " + counts
		}
		add(effectKey{e.application, e.cluster}, e.impact, summary)
	}
	var unchanged []effectKey
	for _, node := range b.nodes {
		if key := (effectKey{node.Name, node.Cluster}); node.Kind == argocd.KindApplication && b.byKey[key] == nil {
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
	if len(cellsBy(cells, columnOf)) > max(len(cellsBy(cells, rowOf)), 12) {
		rowOf, columnOf, g.Corner = columnOf, rowOf, "Application"
	}
	g.Columns = slices.Sorted(maps.Keys(cellsBy(cells, columnOf)))
	for title, inRow := range cellsBy(cells, rowOf) {
		row, next := gridRow{Title: title, worst: impactNone}, 0
		byColumn := cellsBy(inRow, columnOf)
		for _, name := range slices.Sorted(maps.Keys(byColumn)) {
			column, _ := slices.BinarySearch(g.Columns, name)
			if column > next {
				row.Slots = append(row.Slots, gridSlot{Gap: column - next})
			}
			row.Slots, next = append(row.Slots, gridSlot{Cells: byColumn[name], Column: column}), column+1
		}
		for _, c := range inRow {
			row.worst = min(row.worst, c.Impact)
		}
		g.Rows = append(g.Rows, row)
	}
	slices.SortFunc(g.Rows, func(a, b gridRow) int { return cmp.Or(cmp.Compare(a.worst, b.worst), cmp.Compare(a.Title, b.Title)) })
	return g
}

func cellsBy(cells []*cell, keyOf func(*cell) string) map[string][]*cell {
	byKey := map[string][]*cell{}
	for _, c := range cells {
		key := keyOf(c)
		byKey[key] = append(byKey[key], c)
	}
	return byKey
}
