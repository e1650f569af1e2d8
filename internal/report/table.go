package report

import (
	"cmp"
	"io"
	"strings"
	"text/tabwriter"
)

// table writes rows in columns, as kubectl does.
func table(w io.Writer, rows [][]string) error {
	_, err := io.WriteString(w, columns(rows))
	return err
}

func columns(rows [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(printable(cell), "-")
		}
		_, _ = io.WriteString(aligned, strings.Join(cells, "\t")+"\n") // into memory
	}
	_ = aligned.Flush()
	return text.String()
}
