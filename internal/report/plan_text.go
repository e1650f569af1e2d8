package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/command/plan"
)

// PlanText writes a plan for a terminal, worst first.
func PlanText(w io.Writer, p *plan.Plan, s Style) error {
	if p.Empty() && !p.Blind() && len(p.Notes) == 0 {
		_, err := fmt.Fprintln(w, quietLine(p, printable))
		return err
	}
	var out strings.Builder
	headline, counts, harms := verdict(p)
	colour := bold
	if harms {
		colour = red
	}
	fmt.Fprintln(&out, strings.TrimSpace(s.paint(colour, headline)+" "+counts))
	for _, note := range p.Notes {
		fmt.Fprintf(&out, "\n%s\n", printable(note))
	}
	for _, section := range sections(p) {
		fmt.Fprintf(&out, "\n%s\n", s.paint(section.colour, section.title))
		sectionText(&out, section, s)
	}
	if len(p.Clusters) > 0 {
		fmt.Fprintf(&out, "\n%s\n", s.paint(bold, "Clusters"))
	}
	for _, c := range p.Clusters {
		fmt.Fprintf(&out, "  %s\n", printable(c.Name+": "+c.Summary()))
	}
	if len(p.Unknown) > 0 {
		out.WriteString("\n")
		Unknowns(&out, p.Unknown, s)
	}
	for _, g := range objectGroups(p.Objects) {
		title := g.heading
		if len(g.clusters) > 1 {
			title += " on " + strings.Join(g.clusters, ", ")
		}
		fmt.Fprintf(&out, "\n%s\n", s.paint(bold, printable(title)))
		diffText(&out, strings.Join(g.items, ""), s)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// sectionText writes each cause once, with its Applications below it.
func sectionText(out *strings.Builder, section section, s Style) {
	type why struct{ cause, reason string }
	order, groups := []why{}, map[why][]*plan.Application{}
	for _, a := range section.all {
		key := why{a.Cause, a.Reason}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], a)
	}
	for _, key := range order {
		fmt.Fprintf(out, "  %s\n", printable(key.cause))
		for _, a := range groups[key] {
			fmt.Fprintf(out, "    %s%s\n", s.paint(section.colour, section.sign+" "+printable(a.Name)), acknowledged(a))
			for _, f := range a.Fields {
				fmt.Fprintf(out, "        %s\n", printable(fieldLine(f)))
			}
		}
		if key.reason != "" {
			fmt.Fprintf(out, "    %s\n", s.paint(dim, "("+printable(key.reason)+")"))
		}
	}
}

func acknowledged(a *plan.Application) string {
	if a.Allowed {
		return " (acknowledged)"
	}
	return ""
}

func objectTitle(o *plan.Object) string {
	title := fmt.Sprintf("%s %s (%sd)", o.Kind, strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"), o.Change)
	if o.Chart != "" {
		title = fmt.Sprintf("chart %s for %s: %s", o.Chart, o.Cluster, title)
	}
	return title
}

func diffText(out *strings.Builder, diff string, s Style) {
	for line := range strings.SplitSeq(strings.TrimSuffix(diff, "\n"), "\n") {
		if colour := map[string]string{"+": green, "-": "31", "@": dim}[line[:min(1, len(line))]]; colour != "" {
			line = s.paint(colour, printable(line))
		} else {
			line = printable(line)
		}
		out.WriteString(line + "\n")
	}
}
