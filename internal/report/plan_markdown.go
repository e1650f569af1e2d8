package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// GitHub takes 65,536 characters in a comment. The rest is for whoever posts it.
const commentBytes = 65_000

// PlanMarkdown writes a plan for a pull request's comment: the verdict, a table of what is destroyed, broken or not
// checked, a summary by Application, and the rest in folded sections. When space runs out, the last of those are
// shortened first. The counts are always complete.
func PlanMarkdown(w io.Writer, p *plan.Plan) error {
	if isOneLine(p) {
		_, err := fmt.Fprintln(w, oneLine(p, code))
		return err
	}
	m := markdownPlan{Plan: p, where: newClusterNamer(p, code)}
	out := strings.TrimSpace(fmt.Sprintf("%s **%s** %s", mark(p), headline(p), counts(p))) + "\n"
	concerns, moreConcerns := m.concernTable()
	summary, moreSummary := m.summaryTable()
	out += concerns + m.notes() + summary

	folded := slices.Concat(moreConcerns, moreSummary, m.changeFolds())
	const reserve = 200 // for each later part to say that it was left out
	for i, f := range folded {
		room, later := commentBytes-len(out), len(folded)-i-1
		share := room - reserve*later
		if i >= len(moreConcerns) && later > 0 {
			share = min(share, max(room/2, reserve))
		}
		out += f.markdown(share)
	}
	_, err := io.WriteString(w, out)
	return err
}

type markdownPlan struct {
	*plan.Plan
	where clusterNamer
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

func (m markdownPlan) notes() string {
	const most = 5
	var out strings.Builder
	for _, note := range m.Notes[:min(len(m.Notes), most)] {
		out.WriteString("\n> " + code(noteSentence(note)) + "\n")
	}
	if len(m.Notes) > most {
		fmt.Fprintf(&out, "\n> `roster diff` shows %d more notes.\n", len(m.Notes)-most)
	}
	return out.String()
}

// changeFolds say why each Application and cluster changes, and then give the diffs.
func (m markdownPlan) changeFolds() (folds []fold) {
	for _, s := range sections(m.Plan) {
		if !s.harms {
			folds = append(folds, foldOf(s.title, len(s.all), applicationGroups(s.all), m.groupBlock)...)
		}
	}
	for _, l := range otherLists(m.Plan) {
		folds = append(folds, foldOf(l.title, l.count, l.groups, m.groupBlock)...)
	}
	unknown := untouchedUnknowns(m.Plan)
	return slices.Concat(folds,
		foldOf("Rollout order", len(m.Rollouts), m.Rollouts, rolloutBlock),
		foldOf("Clusters", len(m.Clusters), clusterGroups(m.Plan), m.clusterBlock),
		foldOf("Unknown offline", len(unknown), unknown, unknownBlock),
		foldOf("Resources", len(m.Resources), resourceGroups(resourcesWithDiffs(m.Plan)), m.diffBlock),
		foldOf("Manifests", len(m.Objects), objectGroups(m.Objects), m.diffBlock),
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

func (m markdownPlan) clusterBlock(g *group, maxNames int) string {
	return fmt.Sprintf("- %s: %s\n", m.where.name(g.clusters, maxNames), code(g.heading))
}

func unknownBlock(u hub.Unknown, _ int) string { return "- " + code(unknownSentence(u)) + "\n" }

// groupBlock writes a group as a list item.
func (m markdownPlan) groupBlock(g *group, maxNames int) string {
	var out strings.Builder
	subject, reason, _ := strings.Cut(g.heading, "\n")
	out.WriteString("- " + code(subject))
	if reason != "" {
		fmt.Fprintf(&out, " (%s)", prose(reason))
	}
	if len(g.clusters) > 1 {
		out.WriteString(", on " + m.where.name(g.clusters, maxNames))
	}
	out.WriteString("\n")
	hasFields := slices.ContainsFunc(g.items, func(item string) bool { return strings.Contains(item, "\n") })
	if !hasFields {
		fmt.Fprintf(&out, "  - %s\n", lists.Few(g.items, maxNames, code))
		return out.String()
	}
	for _, item := range g.items[:min(len(g.items), maxNames)] {
		lines := strings.Split(item, "\n")
		fmt.Fprintf(&out, "  - %s %s\n", code(lines[0]), lists.Few(lines[1:], maxNames, code))
	}
	if len(g.items) > maxNames {
		fmt.Fprintf(&out, "  - and %d more\n", len(g.items)-maxNames)
	}
	return out.String()
}

func rolloutBlock(rollout plan.Rollout, maxNames int) string {
	block := "- " + code(rollout.ApplicationSet+ifOnHub(rollout.Hub)) + "\n"
	for _, step := range rollout.Steps {
		block += "  - Step " + stepLine(step, maxNames, code) + "\n"
	}
	return block
}

func (m markdownPlan) diffBlock(g *group, maxNames int) string {
	title := code(g.heading)
	if len(g.clusters) > 1 {
		title += " on " + m.where.name(g.clusters, min(maxNames, 100))
	}
	patch := diffText(g.items, Style{})
	return fmt.Sprintf("%s\n\n%sdiff\n%s%[2]s\n\n", title, backticksBeyond(patch, 3), patch)
}
