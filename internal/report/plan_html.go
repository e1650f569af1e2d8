package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/plan"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// page is what the template shows. All its text is escaped there.
type page struct {
	Verdict           plan.Verdict
	Headline, Counts  string
	Concerns, Summary []pageRow
	Advice            []advice
	Acknowledgements  []acknowledgement
	Notes, Unknown    []string
	Filters           map[impact][]*cell // a check box for each
	Clusters          []string
	Grid              grid
	Tree              []*treeNode
	Sections          []pageSection
	Folded            string
	UnchangedLeftOut  int
	Style             template.CSS
	Script            template.JS
	ScriptDigest      string
}

// pageRow is a row of a table, or a change that is the same on all its clusters.
type pageRow struct {
	topic
	Owners, Items, Files []string
	Where                string
	Lines                []pageLine
	Open                 bool

	// The script filters by these: the IDs of its Applications' cells, or else its clusters as JSON.
	Applications, Clusters string
}

type pageSection struct {
	Title string
	Rows  []pageRow
	// IsOnlyForSelection is set for what a table above has too.
	IsOnlyForSelection bool
}

type pageLine struct{ Class, Text string }

// PlanHTML writes a plan as one page, which loads nothing. The page is complete without its script, which adds the
// search, the filters, the links to Applications and the arrow keys.
func PlanHTML(w io.Writer, v View) error {
	parsed := template.Must(template.New("page").Parse(pageTemplate))
	b := &pageBuilder{document: newDocument(v, printable), byKey: map[effectKey]*cell{}}
	b.nodes = v.Tree()
	b.addCells()
	out := bufio.NewWriter(w)
	return errors.Join(parsed.Execute(out, b.page()), out.Flush())
}

type pageBuilder struct {
	*document
	nodes []plan.Node

	cells   []*cell
	byKey   map[effectKey]*cell
	leftOut int
}

func (b *pageBuilder) page() page {
	digest := sha256.Sum256([]byte(pageScript))
	result := page{
		Verdict: b.Verdict(), Headline: b.headline, Counts: b.counts,
		Concerns: lists.Map(b.concerns, b.row), Summary: lists.Map(b.summary, b.row),
		Advice: b.advice, Acknowledgements: b.acknowledgements(),
		Notes: lists.Map(b.notes, printable), Unknown: lists.Map(b.unknown, printable), Folded: b.folded,
		Grid: newGrid(b.cells), Tree: b.tree(), Sections: b.sections(), UnchangedLeftOut: b.leftOut,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		ScriptDigest: base64.StdEncoding.EncodeToString(digest[:]),
	}
	result.Filters, _ = lists.GroupBy(b.cells, func(c *cell) impact { return c.Impact })
	result.Clusters = distinct(lists.SortedSet(
		lists.Map(b.cells, func(c *cell) string { return c.Cluster }),
		lists.Map(b.Clusters, func(c *plan.Cluster) string { return printable(c.Where()) }),
	))
	return result
}

func (b *pageBuilder) row(r row) pageRow {
	shown := pageRow{
		topic: r.rewritten(printable), Where: b.where.name(r.clusters(), everyName),
		Owners: lists.Map(r.owners(), printable), Items: lists.Map(r.items(), printable),
		Files: lists.Map(r.files(), printable),
	}
	var ids []string
	for _, e := range r.entries() {
		if c := b.byKey[e.effectKey]; c != nil {
			ids = append(ids, strconv.Itoa(c.ID))
		}
	}
	shown.Applications = joinDistinct(" ", ids...)
	if len(ids) == 0 {
		shown.Clusters = string(object.Encode(lists.Map(r.clusters(), printable)))
	}
	return shown
}

func (b *pageBuilder) sections() []pageSection {
	problems := lists.FlatMap(b.concerns, func(r row) []pageRow { return b.explained(r.Impact.Word(), r) })
	all := []pageSection{
		{Title: "Problems", Rows: problems, IsOnlyForSelection: true},
		{Title: "Resources", Rows: lists.Map(b.resources, b.diff)},
	}
	for _, s := range b.changes {
		rows := lists.FlatMap(s.rows, func(r row) []pageRow { return b.explained("", r) })
		all = append(all, pageSection{Title: s.title, Rows: rows})
	}
	all = append(all,
		pageSection{Title: "Clusters", Rows: lists.Map(b.clusters, b.row)},
		pageSection{Title: "Rollout order", Rows: lists.Map(b.Rollouts, b.rollout)},
		pageSection{Title: "Manifests", Rows: lists.Map(b.manifests, b.diff)},
	)
	const fewRows = 3
	for _, section := range all {
		for i := range section.Rows {
			section.Rows[i].Open = len(section.Rows) <= fewRows
		}
	}
	return slices.DeleteFunc(all, func(s pageSection) bool { return len(s.Rows) == 0 })
}

// explained has a fold for each Application of a row, so that a selection shows only its own items.
func (b *pageBuilder) explained(outcome string, whole row) []pageRow {
	return lists.Map(whole.parts, func(p *part) pageRow {
		r := row{whole.topic, []*part{p}}
		shown := b.row(r)
		shown.Title = cmp.Or(joinDistinct(": ", outcome, printable(p.owner)), r.Impact.Word())
		shown.Lines = lists.Map(shown.Items, func(item string) pageLine { return pageLine{"context", item} })
		for _, e := range explanations(r, everyName) {
			shown.Lines = append(shown.Lines, pageLine{"reason", e.Label + ": " + printable(e.Text)})
		}
		return shown
	})
}

func (b *pageBuilder) diff(r row) pageRow {
	shown := b.row(r)
	shown.Items, shown.Lines = nil, diffLines(r.items())
	return shown
}

func (b *pageBuilder) rollout(r plan.Rollout) pageRow {
	shown := b.row(row{topic: topic{Title: r.ApplicationSet + ifOnHub(r.Hub)}})
	shown.Lines = lists.Map(r.Steps, func(step plan.RolloutStep) pageLine {
		return pageLine{"context", stepLine(step, everyName, printable)}
	})
	return shown
}

// diffLines joins the neighbouring lines of one kind.
func diffLines(patches []string) []pageLine {
	classes := map[string]string{"+": "added", "-": "deleted", "@": "hunk"}
	var runs [][]string
	var lines []pageLine
	for text := range strings.Lines(strings.Join(patches, "")) {
		class := cmp.Or(classes[text[:1]], "context")
		if len(lines) == 0 || lines[len(lines)-1].Class != class {
			lines, runs = append(lines, pageLine{Class: class}), append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], printable(strings.TrimSuffix(text, "\n")))
	}
	for i, run := range runs {
		lines[i].Text = strings.Join(run, "\n")
	}
	return lines
}
