package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/argocd-roster/roster/internal/command/plan"
)

// GitHub takes 65,536 characters in a comment. The rest is for whoever posts it.
const commentBytes = 65_000

// PlanMarkdown writes a plan for a pull request's comment: the verdict, the harm in the open, and the rest folded.
// When space runs out, the harmless part gives way first. The harm is then written more briefly, and always counted in full.
func PlanMarkdown(w io.Writer, p *plan.Plan) error {
	if p.Empty() && !p.Blind() && len(p.Notes) == 0 {
		_, err := fmt.Fprintln(w, quietLine(p, code))
		return err
	}
	headline, counts, harms := verdict(p)
	mark := "✅"
	if harms {
		mark = "🛑"
	} else if p.Blind() || strings.Contains(headline, "acknowledged") {
		mark = "⚠️"
	}
	out := strings.TrimSpace(fmt.Sprintf("%s **%s** %s", mark, headline, counts)) + "\n"

	var harmful []section
	var folded []fold
	if len(p.Unknown) > 0 {
		folded = append(folded, fold{fmt.Sprintf("Unknown offline (%d)", len(p.Unknown)), func(int) (blocks []string) {
			for _, u := range p.Unknown {
				blocks = append(blocks, "- "+code(unknownSentence(u))+"\n")
			}
			return blocks
		}})
	}
	for _, s := range sections(p) {
		if s.harms {
			harmful = append(harmful, s)
		} else {
			groups := applicationGroups(s.all)
			folded = append(folded, fold{fmt.Sprintf("%s (%d)", s.title, len(s.all)), func(most int) []string { return applicationBlocks(groups, most) }})
		}
	}
	folded = append(folded, otherFolds(p)...)

	const reserve = 200 // for each later part to say that it was left out
	out += harmMarkdown(harmful, commentBytes-len(out)-reserve*(len(folded)+1))
	for _, note := range p.Notes {
		if line := "\n> " + code(note) + "\n"; len(out)+len(line)+reserve*len(folded) <= commentBytes {
			out += line
		}
	}
	for i, f := range folded {
		room := commentBytes - len(out)
		out += f.markdown(min(room-reserve*(len(folded)-i-1), max(room/min(2, len(folded)-i), reserve)))
	}
	_, err := io.WriteString(w, out)
	return err
}

// How many names of a list to show, from all of them to few.
var brevities = []int{1 << 30, 1000, 100, 20, 3}

func harmMarkdown(all []section, room int) string {
	groups := make([][]*group, len(all))
	write := func(most int) string {
		var out strings.Builder
		for i, s := range all {
			fmt.Fprintf(&out, "\n### %s (%d)\n\n%s", s.title, len(s.all), strings.Join(applicationBlocks(groups[i], most), ""))
		}
		return out.String()
	}
	// Causes that differ from cluster to cluster go before any name does, and then all but the totals by set.
	for attempt, regroup := range []func([]*plan.Application) []*group{applicationGroups, withoutCauses, bySet} {
		for i, s := range all {
			groups[i] = regroup(s.all)
		}
		for _, most := range brevities[:1+(len(brevities)-1)*min(attempt, 1)] {
			if text := write(most); len(text) <= room {
				return text
			}
		}
	}
	for i, s := range all {
		groups[i] = []*group{{heading: "too many to list; `roster diff` shows all\n", count: len(s.all), clusters: []string{""}}}
	}
	return write(0)
}

func withoutCauses(all []*plan.Application) []*group {
	alike := len(applicationGroups(all)) <= 20
	return grouped(all, func(a *plan.Application) (cluster, heading, item string) {
		if heading = "several causes"; alike {
			heading = printable(a.Cause)
		}
		return a.Cluster, heading + "\n" + printable(a.Reason), a.Name + acknowledged(a)
	})
}

func bySet(all []*plan.Application) []*group {
	return grouped(all, func(a *plan.Application) (cluster, heading, item string) {
		return "", "set " + printable(a.Set) + "\n", a.Name
	})
}

func applicationBlocks(groups []*group, most int) []string {
	blocks := make([]string, len(groups))
	for i, g := range groups {
		var out strings.Builder
		cause, reason, _ := strings.Cut(g.heading, "\n")
		fmt.Fprintf(&out, "- %s: %s", code(cause), Count(g.count, "Application"))
		if reason != "" {
			fmt.Fprintf(&out, " (%s)", prose(reason))
		}
		if out.WriteString("\n"); len(g.clusters) > 1 {
			fmt.Fprintf(&out, "  - on each of %d clusters: %s\n", len(g.clusters), few(g.clusters, most, code))
		}
		if !strings.Contains(strings.Join(g.items, ""), "\n") && len(g.items) > 0 {
			fmt.Fprintf(&out, "  - %s\n", few(g.items, most, code))
		} else {
			for _, item := range g.items[:min(len(g.items), most)] {
				lines := strings.Split(item, "\n")
				fmt.Fprintf(&out, "  - %s %s\n", code(lines[0]), few(lines[1:], most, code))
			}
			if len(g.items) > most {
				fmt.Fprintf(&out, "  - and %d more\n", len(g.items)-most)
			}
		}
		blocks[i] = out.String()
	}
	return blocks
}

func otherFolds(p *plan.Plan) (folds []fold) {
	if len(p.Clusters) > 0 {
		groups := grouped(p.Clusters, func(c *plan.Cluster) (cluster, heading, item string) { return c.Name, c.Summary(), "" })
		folds = append(folds, fold{fmt.Sprintf("Clusters (%d)", len(p.Clusters)), func(most int) (blocks []string) {
			for _, g := range groups {
				blocks = append(blocks, fmt.Sprintf("- %s: %s\n", few(g.clusters, most, code), code(g.heading)))
			}
			return blocks
		}})
	}
	if len(p.Objects) > 0 {
		groups := objectGroups(p.Objects)
		folds = append(folds, fold{fmt.Sprintf("Manifests (%d)", len(p.Objects)), func(most int) []string { return diffBlocks(groups, most) }})
	}
	return folds
}

func diffBlocks(groups []*group, most int) (blocks []string) {
	for _, g := range groups {
		title := code(g.heading)
		if len(g.clusters) > 1 {
			title += " on " + few(g.clusters, min(most, 100), code)
		}
		var diff strings.Builder
		diffText(&diff, strings.Join(g.items, ""), Style{})
		fence := backticksBeyond(diff.String(), 3)
		blocks = append(blocks, fmt.Sprintf("%s\n\n%sdiff\n%s%[2]s\n\n", title, fence, diff.String()))
	}
	return blocks
}

// fold is a closed section, whose blocks can be written more or less briefly.
type fold struct {
	title  string
	blocks func(most int) []string
}

func (f fold) markdown(room int) string {
	const frame = 120 // the tags, and the line on what was left out
	room -= frame + len(f.title)
	var blocks []string
	for _, most := range brevities {
		if blocks = f.blocks(most); len(strings.Join(blocks, "")) <= room {
			break
		}
	}
	var body strings.Builder
	left := 0
	for _, block := range blocks {
		if body.Len()+len(block) <= room {
			body.WriteString(block)
		} else {
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(&body, "\n%d more did not fit; `roster diff` shows all.\n", left)
	}
	return fmt.Sprintf("\n<details><summary>%s</summary>\n\n%s\n</details>\n", f.title, body.String())
}

var (
	backticks = regexp.MustCompile("`+")
	markup    = regexp.MustCompile(`[^\w ,.:'=-]|_|www\.`)
)

func backticksBeyond(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code keeps users' text as text: within a code span, nothing is a link, a mention or a tag.
func code(text string) string {
	const longest = 1000
	if text = printable(text); len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if !strings.Contains(text, "`") && text != "" {
		return "`" + text + "`"
	}
	ticks := backticksBeyond(text, 1)
	return ticks + " " + text + " " + ticks
}

// prose is for Roster's own sentences, which may quote a name.
func prose(text string) string {
	if markup.MatchString(text) {
		return code(text)
	}
	return text
}
