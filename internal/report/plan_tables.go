package report

import (
	"cmp"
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
	if markup().MatchString(text) || len(text) > cellBytes {
		return cellCode(text)
	}
	return text
}

// fillTable writes as many rows as fit, so that many of one key do not hide the others. It returns the rest too.
func fillTable[K comparable](
	head string, rows []row, keyOf func(row) K, write func(row) string,
) (table string, rest []row) {
	for most := tableRows; ; most-- {
		first, others := firstOfEach(rows, most, keyOf)
		if len(first) > tableRows {
			continue
		}
		if table := head + strings.Join(lists.Map(first, write), ""); len(table) <= tableBytes {
			return table, others
		}
	}
}

// concernTable lists what is destroyed, at risk, broken or not checked. If it leaves anything out, a fold has it all.
func (m markdownPlan) concernTable() (string, []fold) {
	if len(m.concerns) == 0 {
		return "", nil
	}
	head := tableHead("", "Application", "Where", "What", "Why", "Edited")
	table, rest := fillTable(head, m.concerns, func(r row) impact { return r.Impact }, m.concernRow)
	if len(rest) > 0 {
		table += fmt.Sprintf("\nAnd %s, in a section below.\n", Count(len(rest), "more row"))
	}
	if len(rest) == 0 && !slices.ContainsFunc(m.concerns, m.isShortened) {
		return table, nil
	}
	return table, []fold{m.rowFold("All that is destroyed, broken or not checked", m.concerns)}
}

func (m markdownPlan) concernRow(r row) string {
	why := cellProse(r.Why)
	if further := cmp.Or(r.Cause, r.Hint); further != "" {
		why += " (" + cellProse(further) + ")"
	}
	outcome := impacts[r.Impact].mark + " " + r.Impact.Word()
	if r.IsAcknowledged {
		outcome = "☑️ " + r.Impact.Word() + ifAcknowledged(true)
	}
	return tableRow(outcome, cellList(r.owners()), m.where.name(r.clusters(), cellNames), cellList(r.items()), why,
		cellList(r.files()))
}

func cellList(names []string) string { return lists.Few(names, cellNames, cellCode) }

// isShortened also reports a row of several Applications, whose cells do not say which has what.
func (m markdownPlan) isShortened(r row) bool {
	_, namesAll := m.where.describe(r.clusters(), cellNames)
	hasLongList := max(len(r.items()), len(r.files())) > cellNames
	hasLongText := max(len(r.Why), len(r.Cause), len(r.Hint)) > cellBytes
	return len(r.parts) > 1 || !namesAll || hasLongList || hasLongText
}

func (m markdownPlan) summaryTable() (string, []fold) {
	if len(m.summary) == 0 {
		return "", nil
	}
	write := func(r row, maxNames int) string {
		few := func(names []string) string { return lists.Few(names, maxNames, cellCode) }
		return tableRow(r.Title, cellProse(r.Why), few(r.items()), few(r.owners()), m.where.name(r.clusters(), maxNames))
	}
	head := tableHead("", "Change", "Resources", "Application", "Where")
	table, rest := fillTable("\n**Summary**\n"+head, m.summary, titleOf, func(r row) string { return write(r, cellNames) })
	isShortened := func(r row) bool { return max(len(r.items()), len(r.owners())) > cellNames }
	if len(rest) > 0 {
		table += fmt.Sprintf("\nAnd %s, in a section below.\n", Count(len(rest), "more row"))
	} else if !slices.ContainsFunc(m.summary, isShortened) {
		return table, nil
	}
	return table, []fold{tableFold("The whole summary", head, m.summary, write)}
}

// applicationTable has a row for each Application, and one for all that differ only in their cluster.
func (m markdownPlan) applicationTable() []fold {
	all := effects(m.Plan)
	if len(all) == 0 {
		return nil
	}
	rows := acrossClusters(lists.Map(all, func(e *effect) entry {
		shown := titledEntry(e.application, e.cluster, e.ownChange())
		shown.item = e.resourceCounts()
		return shown
	}))
	head := tableHead("Application", "Where", "The Application itself", "Its resources")
	return []fold{tableFold(fmt.Sprintf("By Application (%d)", len(all)), head, rows, func(r row, maxNames int) string {
		return tableRow(cellList(r.owners()), m.where.name(r.clusters(), maxNames), prose(r.Title),
			prose(strings.Join(r.items(), "")))
	})}
}

func tableFold(title, head string, rows []row, write func(r row, maxNames int) string) fold {
	return fold{title, func(maxNames int) []string {
		return append([]string{head}, lists.Map(rows, func(r row) string { return write(r, min(maxNames, 20)) })...)
	}}
}
