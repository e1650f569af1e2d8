package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// The tables that are not folded stay short, so that they can be read at a glance.
const (
	tableRows  = 12
	tableBytes = 12_000
	cellNames  = 4
	cellBytes  = 300
)

func cellCode(text string) string {
	if text == "" {
		return ""
	}
	return codeUpTo(text, cellBytes)
}

func cellProse(text string) string {
	if markup.MatchString(text) || len(text) > cellBytes {
		return cellCode(text)
	}
	return text
}

// concernTable lists what is destroyed, at risk, broken or not checked. If it leaves anything out, a fold has it all.
func (m markdownPlan) concernTable() (string, []fold) {
	rows := concernRows(concerns(m.Plan, true))
	if len(rows) == 0 {
		return "", nil
	}
	isComplete := len(rows) <= tableRows
	if !isComplete { // causes that differ from cluster to cluster give way before any name does
		rows = concernRows(concerns(m.Plan, false))
	}
	table, shown := tableHead("", "Application", "Where", "What", "Why"), 0
	for _, row := range firstOfEachImpact(rows) {
		where, namesAll := m.where.describe(row.clusters, cellNames)
		why := cellProse(row.Why)
		if row.Cause != "" {
			why += " (" + cellProse(row.Cause) + ")"
		}
		sign := impacts[row.Impact].mark
		if row.isAcknowledged() {
			sign = "☑️"
		}
		line := tableRow(sign+" "+row.Impact.Word(), cellCode(row.Owner), where, lists.Few(row.What, cellNames, cellCode), why)
		if len(table)+len(line) <= tableBytes {
			table, shown = table+line, shown+1
		}
		isCut := len(row.What) > cellNames || max(len(row.Why), len(row.Cause)) > cellBytes
		isComplete = isComplete && namesAll && !isCut
	}
	if shown < len(rows) {
		table += fmt.Sprintf("\nAnd %s, in the first section below.\n", Count(len(rows)-shown, "more row"))
	}
	if isComplete && shown == len(rows) {
		return table, nil
	}
	return table, []fold{m.concernFold(rows)}
}

// firstOfEachImpact fills the table so that many rows of one impact do not hide the others.
func firstOfEachImpact(rows []concernRow) []concernRow {
	for most := tableRows; ; most-- {
		taken := map[impact]int{}
		chosen := slices.DeleteFunc(slices.Clone(rows), func(row concernRow) bool {
			taken[row.Impact]++
			return taken[row.Impact] > most
		})
		if len(chosen) <= tableRows {
			return chosen
		}
	}
}

// concernFold writes each reason once, with the Applications below it.
func (m markdownPlan) concernFold(rows []concernRow) fold {
	return fold{"All that is destroyed, broken or not checked", func(maxNames int) (blocks []string) {
		lastHeading := ""
		for _, row := range rows {
			heading := fmt.Sprintf("- **%s**: %s", row.Impact.Word(), prose(row.Why))
			if row.Cause != "" {
				heading += " (" + prose(row.Cause) + ")"
			}
			line := lists.Few(row.What, maxNames, code)
			if row.Owner != "" {
				line += " of " + code(row.Owner)
			}
			if where := m.where.name(row.clusters, maxNames); where != "" {
				line += " on " + where
			}
			block := "  - " + line + "\n"
			if heading != lastHeading {
				block, lastHeading = heading+"\n"+block, heading
			}
			blocks = append(blocks, block)
		}
		return blocks
	}}
}

// summaryTable has a row for each Application, and one for all that differ only in their cluster.
func (m markdownPlan) summaryTable() (string, []fold) {
	groups := grouped(effects(m.Plan), func(e *effect) (cluster, heading, item string) {
		return e.cluster, strings.Join([]string{printable(e.application), e.ownChange(), e.resourceCounts()}, "\n"), ""
	})
	if len(groups) == 0 {
		return "", nil
	}
	row := func(g *group, maxNames int) string {
		fields := strings.Split(g.heading, "\n")
		return tableRow(cellCode(fields[0]), m.where.name(g.clusters, maxNames), fields[1], fields[2])
	}
	head := tableHead("Application", "Where", "The Application itself", "Its resources")
	table := "\n**By Application**\n" + head
	for shown := 0; len(groups) > 0 && shown < tableRows && len(table) < tableBytes; shown++ {
		table, groups = table+row(groups[0], cellNames), groups[1:]
	}
	if len(groups) == 0 {
		return table, nil
	}
	left := len(lists.FlatMap(groups, func(g *group) []int { return g.members }))
	return table, []fold{{Count(left, "more Application"), func(maxNames int) []string {
		return append([]string{head}, lists.Map(groups, func(g *group) string { return row(g, min(maxNames, 20)) })...)
	}}}
}
