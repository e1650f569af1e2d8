package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/command/validate"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/report"
)

func validateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [PATH]",
		Short: "Report every finding in a roster",
		Long: `Run every schema and rule, render every Application, and print the findings.
To silence a warning, put "# roster:ignore RULE" on its line or the line above.`,
		Example: `  roster validate
  roster validate fleet --strict
  roster validate --format sarif > roster.sarif`,
	}
	r := addRosterFlags(a, cmd)
	r.seed = gotmpl.FirstSeed
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the format of the findings", "text", "json", "github", "sarif")
	cmd.Flags().BoolVar(&r.noRender, "no-render", false, "do not render Applications' sources")
	cmd.RunE = onRoster(r.evaluateHubs, func(ctx context.Context, l load.Roster) error {
		rendered, err := validate.Hubs(ctx, l.Chosen, r.noRender)
		var blindSpots []hub.Unknown
		if err == nil && !r.noRender {
			blindSpots, err = plan.BlindSpots(ctx, l.Chosen...)
		}
		if err != nil {
			return err
		}
		findings := l.Shown(tree.FindingsOf(l.Chosen))
		if format.value == "text" {
			if len(findings) == 0 {
				report.Valid(a.Err, l.Show(l.File), l.Chosen)
			}
			report.RenderSummary(a.Err, rendered)
		}
		report.BlindSpots(a.Err, blindSpots)
		return cmp.Or(a.writeFindings(findings, format.value), r.verdict(findings))
	})
	return cmd
}

func (a *app) writeFindings(findings []diag.Finding, format string) error {
	switch format {
	case "json":
		return report.FindingsJSON(a.out, findings)
	case "github":
		return report.FindingsGitHub(a.out, findings)
	case "sarif":
		return report.FindingsSARIF(a.out, findings, a.version())
	}
	return report.FindingsText(a.out, findings, a.style(a.Out))
}
