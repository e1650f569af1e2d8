package report

import (
	"fmt"
	"io"

	"github.com/argocd-roster/roster/internal/hub/tree"
)

// RenderSummary says how many Applications could be rendered, and why the others could not.
func RenderSummary(w io.Writer, all []tree.Rendered) {
	if len(all) == 0 {
		return
	}
	rendered, order, unknown := 0, []string{}, map[string][]string{}
	for _, each := range all {
		if each.HasResources() {
			rendered++
		}
		if each.Unknown == nil || each.Partial {
			continue
		}
		why := each.Unknown.Why()
		if hint := each.Unknown.Hint(); hint != "" {
			why += "; " + hint
		}
		if unknown[why] == nil {
			order = append(order, why)
		}
		unknown[why] = append(unknown[why], each.Application.Name)
	}
	fmt.Fprintf(w, "Rendered %d of %s.\n", rendered, Count(len(all), "Application"))
	const mostReasons = 10
	for _, why := range order[:min(len(order), mostReasons)] {
		fmt.Fprintf(w, "  %s: %s\n", few(unknown[why], 3, printable), printable(why))
	}
	if len(order) > mostReasons {
		fmt.Fprintln(w, "  `roster render` lists the others.")
	}
}
