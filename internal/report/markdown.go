package report

import (
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// listLengths are the numbers of names to show of a list, tried from all of them to a few.
var listLengths = []int{everyName, 1000, 100, 20, 3}

// fold is a closed section, whose blocks can be written more or less briefly.
type fold struct {
	title  string
	blocks func(maxNames int) []string
}

func (f fold) markdown(room int) string {
	const frame = 120 // the tags, and the line on what was left out
	room -= frame + len(f.title)
	var blocks []string
	for _, maxNames := range listLengths {
		blocks = f.blocks(maxNames)
		if len(strings.Join(blocks, "")) <= room {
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
		fmt.Fprintf(&body, "\n%d more did not fit; `roster diff --full` shows all.\n", left)
	}
	return fmt.Sprintf("\n<details><summary>%s</summary>\n\n%s\n</details>\n", f.title, body.String())
}

var (
	backticks = lazy.Regexp("`+")
	markup    = lazy.Regexp(`[^\w ,.:'=-]|_|www\.`)
)

func backticksBeyond(text string, least int) string {
	for _, run := range backticks().FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code keeps users' text as text: within a code span, nothing is a link, a mention or a tag.
func code(text string) string { return codeUpTo(text, 1000) }

func codeUpTo(text string, longest int) string {
	text = printable(text)
	if len(text) > longest {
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
	if markup().MatchString(text) {
		return code(text)
	}
	return text
}

// tableRow escapes the bars in its cells, which end a cell even within a code span. Renderers disagree on a
// backslash before such a bar, so a space goes between them.
func tableRow(cells ...string) string {
	return "| " + strings.Join(lists.Map(cells, barEscaper.Replace), " | ") + " |\n"
}

var barEscaper = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`)

func tableHead(titles ...string) string {
	return "\n" + tableRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}
