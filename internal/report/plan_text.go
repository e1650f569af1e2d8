package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

// How much of a list the text has, unless it is full.
const (
	textLines = 12
	textNames = 3
)

// textColumns is where a row of the summary gets a second line.
const textColumns = 120

// textPlan writes a document for a terminal.
type textPlan struct {
	*document
	Style
	out strings.Builder
}

// PlanText writes a plan for a terminal.
func PlanText(w io.Writer, v View, s Style) error {
	if v.isOneLine() {
		_, err := fmt.Fprintln(w, v.oneLine(printable))
		return err
	}
	t := &textPlan{document: newDocument(v, printable), Style: s}
	colour := map[plan.Verdict]string{plan.Destructive: red, plan.Broken: red, plan.Incomplete: yellow}[v.Verdict()]
	t.line(0, t.paint(cmp.Or(colour, green), t.headline))
	if t.counts != "" {
		t.line(0, t.counts)
	}
	t.writeConcerns()
	t.writeAdvice()
	t.writeSummary()
	for _, note := range t.notes {
		t.line(0, "")
		t.line(0, printable(note))
	}
	t.writeChanges()
	t.writeDiffs()
	_, err := io.WriteString(w, t.out.String())
	return err
}

func (t *textPlan) line(indent int, text string) {
	t.out.WriteString(strings.Repeat(" ", indent) + text + "\n")
}

func (t *textPlan) title(colour, text string) { t.out.WriteString("\n" + t.paint(colour, text) + "\n") }

func (t *textPlan) writeConcerns() {
	byImpact, _ := lists.GroupBy(t.concerns, func(r row) impact { return r.Impact })
	for _, each := range []struct {
		impact       impact
		sign, colour string
	}{{impactDestroyed, "-", red}, {impactAtRisk, "!", yellow}, {impactBroken, "!", red}, {impactUnchecked, "?", yellow}} {
		if len(byImpact[each.impact]) > 0 {
			t.title(each.colour, each.impact.Word())
		}
		for _, r := range byImpact[each.impact] {
			t.writeRow(r, each.sign, each.colour)
		}
	}
}

// writeRow has a line for each item of one Application, or else a line for each Application.
func (t *textPlan) writeRow(r row, sign, colour string) {
	clusters := r.clusters()
	heading, lines := t.subject(r.owners(), clusters, t.most(textNames)), r.items()
	if len(r.parts) > 1 {
		_, owners := lists.GroupBy(r.entries(), func(e entry) effectKey { return e.effectKey })
		heading = t.subject([]string{Count(len(owners), "Application")}, clusters, t.most(textNames))
		lines = lists.Map(r.parts, func(p *part) string { return t.partLine(p, len(clusters) == 1) })
	}
	t.line(2, cmp.Or(heading, "The change")+ifAcknowledged(r.IsAcknowledged))
	shown := min(len(lines), t.most(textLines))
	for _, line := range lines[:shown] {
		t.line(4, t.paint(colour, sign+" "+printable(line)))
	}
	if shown < len(lines) {
		t.line(4, fmt.Sprintf("and %d more, which --full lists", len(lines)-shown))
	}
	for _, e := range explanations(r, t.most(textNames)) {
		t.line(4, t.paint(dim, e.Label+":")+" "+printable(e.Text))
	}
}

func (t *textPlan) partLine(p *part, isOnOneCluster bool) string {
	line := p.owner
	if !isOnOneCluster {
		line = t.subject([]string{p.owner}, p.clusters, t.most(textNames))
	}
	return joinDistinct(": ", line, lists.Few(p.items, t.most(textNames), printable))
}

func (t *textPlan) writeAdvice() {
	if len(t.advice)+len(t.Suggestions) == 0 {
		return
	}
	t.title(bold, "What to do next")
	for _, a := range t.advice {
		t.line(2, a.Title)
		for i, step := range a.Steps {
			t.line(4, fmt.Sprintf("%d. %s", i+1, step.Text))
			for _, edit := range step.Edits {
				t.line(9, edit)
			}
		}
	}
	for _, way := range t.acknowledgements() {
		t.line(2, way.Title)
		for _, line := range way.Lines {
			t.line(4, line)
		}
	}
}

func (t *textPlan) writeSummary() {
	if len(t.summary) == 0 {
		return
	}
	t.title(bold, "Summary")
	rows, others := firstOfEach(t.summary, t.most(textLines), titleOf)
	width := slices.Max(lists.Map(rows, func(r row) int { return len(r.Title) }))
	for _, r := range rows {
		most := t.most(textNames)
		owned := joinDistinct(" of ", lists.Few(r.items(), most, printable), lists.Few(r.owners(), most, printable))
		what := t.subject([]string{owned}, r.clusters(), most)
		gap := " "
		if width+len(r.Why)+len(what) > textColumns {
			gap = "\n" + strings.Repeat(" ", width+4)
		}
		if r.Why != "" {
			what = printable(r.Why) + gap + t.paint(dim, "("+what+")")
		}
		t.line(2, fmt.Sprintf("%-*s  %s", width, r.Title, what))
	}
	if len(others) > 0 {
		t.line(2, fmt.Sprintf("and %d more, which --full lists", len(others)))
	}
}

func (t *textPlan) writeChanges() {
	for _, s := range t.changes {
		t.title(bold, s.title)
		for _, r := range s.rows {
			t.writeRow(r, s.sign, "")
		}
	}
	for _, rollout := range t.Rollouts {
		t.title(bold, "Rollout of "+printable(rollout.ApplicationSet+ifOnHub(rollout.Hub)))
		for _, step := range rollout.Steps {
			t.line(2, stepLine(step, everyName, printable))
		}
	}
	if len(t.clusters) > 0 {
		t.title(bold, "Clusters")
	}
	for _, r := range t.clusters {
		t.line(2, t.where.name(r.clusters(), everyName)+": "+printable(r.Title))
	}
	if len(t.unknown) > 0 {
		t.line(0, "")
	}
	for _, sentence := range t.unknown {
		t.line(0, t.paint(yellow, "unknown:")+" "+printable(sentence))
	}
}

func (t *textPlan) writeDiffs() {
	for _, r := range slices.Concat(t.manifests, t.resources) {
		t.title(bold, t.diffTitle(r, everyName))
		t.out.WriteString(diffText(r.items(), t.Style))
	}
	if t.folded != "" {
		t.title(dim, t.folded)
	}
}

func diffText(patches []string, s Style) string {
	colours := map[string]string{"+": green, "-": "31", "@": dim}
	lines := strings.Split(strings.TrimSuffix(strings.Join(patches, ""), "\n"), "\n")
	paint := func(line string) string { return s.paint(colours[line[:min(1, len(line))]], printable(line)) }
	return strings.Join(lists.Map(lines, paint), "\n") + "\n"
}
