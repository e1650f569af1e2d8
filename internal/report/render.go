package report

import (
	"fmt"
	"io"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// RenderSummary says how many Applications could be rendered.
func RenderSummary(w io.Writer, all []tree.Rendered) {
	if len(all) > 0 {
		rendered := lists.Filter(all, tree.Rendered.HasResources)
		fmt.Fprintf(w, "Rendered %d of %s.\n", len(rendered), Count(len(all), "Application"))
	}
}
