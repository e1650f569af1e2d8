package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

// GitHub takes 65,536 characters in a comment. The rest is for whoever posts it.
const commentBytes = 65_000

// markdownPlan writes a document for a pull request's comment.
type markdownPlan struct{ *document }

// PlanMarkdown writes a plan for a pull request's comment. What a reviewer must see has a size limit of its own, and the
// rest is in folded sections. When space runs out, the last of those are shortened first. The counts are always complete.
func PlanMarkdown(w io.Writer, v View) error {
	if v.isOneLine() {
		_, err := fmt.Fprintln(w, v.oneLine(code))
		return err
	}
	m := markdownPlan{newDocument(v, code)}
	concerns, moreConcerns := m.concernTable()
	advice, moreAdvice := m.adviceText()
	summary, moreSummary := m.summaryTable()
	verdict := strings.TrimSpace(fmt.Sprintf("%s **%s** %s", mark(v.Plan), m.headline, m.counts))
	out := verdict + "\n" + concerns + advice + summary + m.notesText()

	urgent := slices.Concat(moreAdvice, moreConcerns)
	folded := slices.Concat(urgent, moreSummary, m.changeFolds())
	const reserve = 200 // for each later part to say that it was left out
	for i, f := range folded {
		room, later := commentBytes-len(out), len(folded)-i-1
		share := room - reserve*later
		if i >= len(urgent) && later > 0 {
			share = min(share, max(room/2, reserve))
		}
		out += f.markdown(share)
	}
	_, err := io.WriteString(w, out)
	return err
}

// mark is green only for a change that was checked, and deletes nothing that is protected.
func mark(p *plan.Plan) string {
	switch verdict := p.Verdict(); {
	case verdict == plan.Safe || verdict == plan.Unchanged:
		return "✅"
	case p.Whole().Fails(plan.FailOnAtRisk):
		return "🛑"
	}
	return "⚠️"
}

// adviceText has the remedies and the acknowledgements. What does not fit goes into a fold.
func (m markdownPlan) adviceText() (string, []fold) {
	brief := adviser{View{Plan: m.Plan}, code} // all the edits of a full view may not fit
	blocks := lists.Map(brief.advise(), adviceBlock)
	for _, way := range m.acknowledgements() {
		lines := strings.Join(way.Lines, "\n")
		blocks = append(blocks, fmt.Sprintf("\n%s\n\n%stext\n%s\n%[2]s\n", way.Title, backticksBeyond(lines, 3), lines))
	}
	if len(blocks) == 0 {
		return "", nil
	}
	text := "\n**What to do next**\n"
	for len(blocks) > 0 && len(text)+len(blocks[0]) <= tableBytes {
		text, blocks = text+blocks[0], blocks[1:]
	}
	if len(blocks) == 0 {
		return text, nil
	}
	rest := fold{"What to do next", func(int) []string { return blocks }}
	return text + "\nThe steps and the flags go on in a section below.\n", []fold{rest}
}

func adviceBlock(a advice) string {
	block := "\n" + a.Title + "\n"
	for i, step := range a.Steps {
		block += fmt.Sprintf("%d. %s\n", i+1, step.Text)
		for _, edit := range step.Edits {
			block += "   - " + edit + "\n"
		}
	}
	return block
}

func (m markdownPlan) notesText() string {
	const most = 5
	var out strings.Builder
	for _, note := range m.notes[:min(len(m.notes), most)] {
		out.WriteString("\n> " + code(note) + "\n")
	}
	if len(m.notes) > most {
		fmt.Fprintf(&out, "\n> `roster diff` shows %d more notes.\n", len(m.notes)-most)
	}
	if m.folded != "" {
		out.WriteString("\n" + m.folded + "\n")
	}
	return out.String()
}

// changeFolds say why each Application and cluster changes, and then give the diffs.
func (m markdownPlan) changeFolds() []fold {
	folds := m.applicationTable()
	for _, s := range m.changes {
		folds = append(folds, m.rowFold(fmt.Sprintf("%s (%d)", s.title, s.count), s.rows))
	}
	return slices.Concat(folds,
		foldOf("Rollout order", len(m.Rollouts), m.Rollouts, rolloutBlock),
		foldOf("Clusters", len(m.Clusters), m.clusters, m.clusterBlock),
		foldOf("Unknown offline", len(m.unknown), m.unknown, unknownBlock),
		foldOf("Resources", len(m.Resources), m.resources, m.diffBlock),
		foldOf("Manifests", len(m.Objects), m.manifests, m.diffBlock),
	)
}

// foldOf returns a fold with a block for each item, or none if there are no items.
func foldOf[T any](title string, count int, all []T, block func(item T, maxNames int) string) []fold {
	if len(all) == 0 {
		return nil
	}
	return []fold{{fmt.Sprintf("%s (%d)", title, count), func(maxNames int) []string {
		return lists.Map(all, func(item T) string { return block(item, maxNames) })
	}}}
}

func (m markdownPlan) clusterBlock(r row, maxNames int) string {
	return fmt.Sprintf("- %s: %s\n", m.where.name(r.clusters(), maxNames), code(r.Title))
}

// rowFold writes each explanation once, with the Applications below it.
func (m markdownPlan) rowFold(title string, rows []row) fold {
	return fold{title, func(maxNames int) (blocks []string) {
		for _, r := range rows {
			explained := lists.Map(explanations(r, maxNames), func(e explanation) string {
				return e.Label + ": " + prose(e.Text)
			})
			heading := fmt.Sprintf("- **%s**%s. %s\n", r.Impact.Word(), ifAcknowledged(r.IsAcknowledged),
				strings.Join(explained, ". "))
			for _, p := range r.parts {
				subject := m.subject([]string{p.owner}, p.clusters, maxNames)
				line := joinDistinct(": ", subject, lists.Few(p.items, maxNames, code))
				blocks, heading = append(blocks, heading+"  - "+line+"\n"), ""
			}
		}
		return blocks
	}}
}

func unknownBlock(sentence string, _ int) string { return "- " + code(sentence) + "\n" }

func rolloutBlock(rollout plan.Rollout, maxNames int) string {
	block := "- " + code(rollout.ApplicationSet+ifOnHub(rollout.Hub)) + "\n"
	for _, step := range rollout.Steps {
		block += "  - Step " + stepLine(step, maxNames, code) + "\n"
	}
	return block
}

func (m markdownPlan) diffBlock(r row, maxNames int) string {
	patch := diffText(r.items(), Style{})
	return fmt.Sprintf("%s\n\n%sdiff\n%s%[2]s\n\n", m.diffTitle(r, min(maxNames, 100)), backticksBeyond(patch, 3), patch)
}
