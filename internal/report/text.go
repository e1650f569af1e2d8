package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// Style says whether text is coloured.
type Style struct{ Colour bool }

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "32"
	yellow = "1;33"
)

func (s Style) paint(code, text string) string {
	if !s.Colour || code == "" || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// printable replaces control characters, so that a user's string cannot control a terminal or start a line that a
// CI runner would read as a command.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// Count writes "1 cluster" or "2 clusters".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// table writes rows in columns, as kubectl does.
func table(w io.Writer, rows [][]string) error {
	_, err := io.WriteString(w, columns(rows))
	return err
}

func columns(rows [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := lists.Map(row, func(cell string) string { return cmp.Or(printable(cell), "-") })
		_, _ = io.WriteString(aligned, strings.Join(cells, "\t")+"\n") // into memory
	}
	_ = aligned.Flush()
	return text.String()
}
