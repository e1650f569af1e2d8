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

// PlanText writes a plan for a terminal, worst first.
func PlanText(w io.Writer, p *plan.Plan, s Style) error {
	if isOneLine(p) {
		_, err := fmt.Fprintln(w, oneLine(p, printable))
		return err
	}
	var out strings.Builder
	where := newClusterNamer(p, printable)
	colour := map[plan.Verdict]string{plan.Destructive: red, plan.Broken: red, plan.Incomplete: yellow}[p.Verdict()]
	fmt.Fprintln(&out, strings.TrimSpace(s.paint(cmp.Or(colour, green), headline(p))+" "+counts(p)))
	for _, note := range p.Notes {
		fmt.Fprintf(&out, "\n%s\n", printable(noteSentence(note)))
	}
	sectionsText(&out, p, true, s)
	listsText(&out, urgentLists(p), where, s)
	sectionsText(&out, p, false, s)
	listsText(&out, otherLists(p), where, s)
	for _, rollout := range p.Rollouts {
		fmt.Fprintf(&out, "\n%s\n", s.paint(bold, "Rollout of "+printable(rollout.ApplicationSet+ifOnHub(rollout.Hub))))
		for _, step := range rollout.Steps {
			fmt.Fprintf(&out, "  %s\n", stepLine(step, len(step.Applications), printable))
		}
	}
	if len(p.Clusters) > 0 {
		fmt.Fprintf(&out, "\n%s\n", s.paint(bold, "Clusters"))
	}
	for _, c := range p.Clusters {
		fmt.Fprintf(&out, "  %s\n", printable(c.Where()+": "+clusterSummary(c)))
	}
	if unknown := untouchedUnknowns(p); len(unknown) > 0 {
		out.WriteString("\n")
		Unknowns(&out, unknown, s)
	}
	for _, g := range slices.Concat(objectGroups(p.Objects), resourceGroups(resourcesWithDiffs(p))) {
		title := g.heading
		if len(g.clusters) > 1 {
			title += " on " + where.name(g.clusters, everyName)
		}
		fmt.Fprintf(&out, "\n%s\n", s.paint(bold, printable(title)))
		out.WriteString(diffText(g.items, s))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func listsText(out *strings.Builder, all []list, where clusterNamer, s Style) {
	for _, l := range all {
		fmt.Fprintf(out, "\n%s\n", s.paint(l.colour, l.title))
		for _, g := range l.groups {
			subject, explanation, _ := strings.Cut(g.heading, "\n")
			if len(g.clusters) > 1 {
				subject += ", for " + where.name(g.clusters, everyName)
			}
			fmt.Fprintf(out, "  %s\n", subject)
			for _, item := range g.items {
				fmt.Fprintf(out, "    %s\n", s.paint(l.colour, l.sign+" "+item))
			}
			if explanation != "" {
				fmt.Fprintf(out, "    %s\n", s.paint(dim, "("+explanation+")"))
			}
		}
	}
}

// sectionsText writes the Applications whose workloads are harmed, or all the others, with each cause once.
func sectionsText(out *strings.Builder, p *plan.Plan, harmed bool, s Style) {
	type why struct{ cause, reason string }
	whyOf := func(a *plan.Application) why { return why{causeSentence(a), reasonSentence(a.Outcome)} }
	for _, section := range lists.Filter(sections(p), func(each section) bool { return each.harms == harmed }) {
		fmt.Fprintf(out, "\n%s\n", s.paint(section.colour, section.title))
		groups, order := lists.GroupBy(section.all, whyOf)
		for _, key := range order {
			fmt.Fprintf(out, "  %s\n", printable(key.cause))
			for _, a := range groups[key] {
				fmt.Fprintf(out, "    %s%s\n", s.paint(section.colour, section.sign+" "+printable(a.Name+ifOnHub(a.Hub))), ifAcknowledged(a.Allowed))
				for _, f := range a.Fields {
					fmt.Fprintf(out, "        %s\n", printable(fieldLine(f)))
				}
			}
			if key.reason != "" {
				fmt.Fprintf(out, "    %s\n", s.paint(dim, "("+printable(key.reason)+")"))
			}
		}
	}
}

func objectTitle(o *plan.Object) string {
	title := fmt.Sprintf("%s %s (%sd)", o.Kind, strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"), o.Change)
	if o.Chart != "" {
		title = fmt.Sprintf("chart %s for %s: %s", o.Chart, o.Cluster, title)
	}
	return title
}

func diffText(patches []string, s Style) string {
	colours := map[string]string{"+": green, "-": "31", "@": dim}
	lines := strings.Split(strings.TrimSuffix(strings.Join(patches, ""), "\n"), "\n")
	paint := func(line string) string { return s.paint(colours[line[:min(1, len(line))]], printable(line)) }
	return strings.Join(lists.Map(lines, paint), "\n") + "\n"
}
