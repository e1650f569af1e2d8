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
	Verdict          plan.Verdict
	Headline, Counts string
	Notes, Unknown   []string
	Concerns         []pageConcern
	Filters          map[impact][]*cell // a check box for each
	Clusters         []string
	Grid             grid
	Tree             []*treeNode
	Sections         []pageSection
	UnchangedLeftOut int
	Style            template.CSS
	Script           template.JS
	ScriptDigest     string
}

type pageConcern struct {
	concernRow
	Where, Applications string
}

type pageSection struct {
	Title string
	Folds []pageFold
}

// pageFold is a change that is the same on all its clusters.
type pageFold struct {
	Title, Where string
	Applications string // the IDs of their cells
	Lines        []pageLine
	Open         bool

	clusters []string
}

// ClusterNames is for the filter by cluster, one name on each line.
func (f pageFold) ClusterNames() string {
	if f.Applications != "" {
		return ""
	}
	return strings.Join(lists.Map(f.clusters, printable), "\n")
}

type pageLine struct{ Class, Text string }

// PlanHTML writes a plan as one page, which loads nothing. The page is complete without its script, which adds the
// search, the filters and the arrow keys.
func PlanHTML(w io.Writer, p *plan.Plan) error {
	parsed := template.Must(template.New("page").Parse(pageTemplate))
	b := &pageBuilder{Plan: p, where: newClusterNamer(p, printable), nodes: p.Tree(), byKey: map[effectKey]*cell{}}
	b.addCells()
	out := bufio.NewWriter(w)
	return errors.Join(parsed.Execute(out, b.page()), out.Flush())
}

type pageBuilder struct {
	*plan.Plan
	where clusterNamer
	nodes []plan.Node

	cells   []*cell
	byKey   map[effectKey]*cell
	leftOut int
}

func (b *pageBuilder) page() page {
	digest := sha256.Sum256([]byte(pageScript))
	result := page{
		Verdict: b.Verdict(), Headline: headline(b.Plan), Counts: counts(b.Plan),
		Notes:   lists.Map(lists.Map(b.Notes, noteSentence), printable),
		Unknown: lists.Map(lists.Map(untouchedUnknowns(b.Plan), unknownSentence), printable),
		Grid:    newGrid(b.cells), Tree: b.tree(), Sections: b.sections(), UnchangedLeftOut: b.leftOut,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptDigest: base64.StdEncoding.EncodeToString(digest[:]),
	}
	for _, row := range concernRows(concerns(b.Plan, true)) {
		keys := lists.Map(row.members, func(c concern) effectKey { return effectKey{c.owner, c.cluster} })
		result.Concerns = append(result.Concerns, pageConcern{row, b.where.name(row.clusters, everyName), b.cellIDs(keys)})
	}
	result.Filters, _ = lists.GroupBy(b.cells, func(c *cell) impact { return c.Impact })
	clusters := lists.SortedSet(
		lists.Map(b.cells, func(c *cell) string { return c.Cluster }),
		lists.Map(b.Clusters, func(c *plan.Cluster) string { return printable(c.Where()) }),
	)
	result.Clusters = lists.Filter(clusters, func(name string) bool { return name != "" })
	return result
}

func (b *pageBuilder) cellIDs(keys []effectKey) string {
	var ids []string
	for _, key := range keys {
		if c := b.byKey[key]; c != nil {
			ids = append(ids, strconv.Itoa(c.ID))
		}
	}
	return strings.Join(slices.Compact(ids), " ")
}

func (b *pageBuilder) sections() []pageSection {
	resources := resourcesWithDiffs(b.Plan)
	all := []pageSection{
		{"Resources", lists.Map(resourceGroups(resources), func(g *group) pageFold {
			fold := b.fold(g, g.heading, diffLines(g.items), func(i int) effectKey { return effectKey{resources[i].Application, resources[i].Where()} })
			if outcome := resources[g.members[0]].Outcome; outcome.Reason != "" && sameReason(g, resources) {
				fold.Lines = slices.Insert(fold.Lines, 0, pageLine{"reason", strings.TrimPrefix(string(outcome.Fate)+": "+printable(reasonSentence(outcome)), ": ")})
			}
			return fold
		})},
		{"Applications", b.applicationFolds()},
		{"Clusters", lists.Map(clusterGroups(b.Plan), func(g *group) pageFold {
			return pageFold{Title: printable(g.heading), Where: b.where.name(g.clusters, everyName), clusters: g.clusters}
		})},
		{"Rollout order", lists.Map(b.Rollouts, func(r plan.Rollout) pageFold {
			return pageFold{Title: printable(r.ApplicationSet + ifOnHub(r.Hub)), Lines: lists.Map(r.Steps, func(step plan.RolloutStep) pageLine {
				return pageLine{Text: stepLine(step, everyName, printable)}
			})}
		})},
		{"Manifests", lists.Map(objectGroups(b.Objects), func(g *group) pageFold {
			return b.fold(g, g.heading, diffLines(g.items), func(i int) effectKey {
				o := b.Objects[i]
				return effectKey{o.Chart + "-" + o.Cluster, o.Cluster} // the Application of a chart's release
			})
		})},
	}
	const fewFolds = 3
	for _, section := range all {
		for i := range section.Folds {
			section.Folds[i].Open = len(section.Folds) <= fewFolds
		}
	}
	return slices.DeleteFunc(all, func(s pageSection) bool { return len(s.Folds) == 0 })
}

func sameReason(g *group, resources []*plan.Resource) bool {
	first := resources[g.members[0]].Outcome
	return !slices.ContainsFunc(g.members, func(i int) bool { return resources[i].Outcome != first })
}

func (b *pageBuilder) applicationFolds() (folds []pageFold) {
	for _, s := range sections(b.Plan) {
		for _, g := range applicationGroups(s.all) {
			cause, reason, _ := strings.Cut(g.heading, "\n")
			var lines []pageLine
			if reason != "" {
				lines = append(lines, pageLine{"reason", reason})
			}
			for _, item := range g.items {
				lines = append(lines, pageLine{Text: strings.ReplaceAll(item, "\n", "\n    ")})
			}
			keyOf := func(i int) effectKey { return effectKey{s.all[i].Name, s.all[i].Where()} }
			folds = append(folds, b.fold(g, s.title+": "+cause, lines, keyOf))
		}
	}
	return folds
}

func (b *pageBuilder) fold(g *group, title string, lines []pageLine, keyOf func(member int) effectKey) pageFold {
	return pageFold{
		Title: printable(title), Where: b.where.name(g.clusters, everyName), Lines: lines,
		Applications: b.cellIDs(lists.Map(g.members, keyOf)), clusters: g.clusters,
	}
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
