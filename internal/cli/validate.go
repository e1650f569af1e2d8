package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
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
	cmd.RunE = onRoster(r.evaluate, func(ctx context.Context, l loaded) error {
		if err := l.CheckStable(ctx); err != nil {
			return err
		}
		var err error
		var rendered []tree.Rendered
		var blindSpots []hub.Unknown
		if !r.noRender {
			rendered, err = l.CheckSources(ctx)
			if err == nil {
				err = inspectClusters(ctx, l.Revision)
			}
			if err == nil {
				blindSpots, err = plan.BlindSpots(ctx, l.Revision)
			}
			if err != nil {
				return err
			}
		}
		l.CheckSyncs(ctx, rendered)
		l.CheckMatches()
		findings := l.Shown(l.Findings)
		if format.value == "text" {
			if len(findings) == 0 {
				fmt.Fprintf(a.Err, "%s is valid: %s, %s\n", l.Show(l.File), report.Count(len(l.Registry.Clusters), "cluster"),
					report.Count(len(l.Applications), "Application"))
			}
			report.RenderSummary(a.Err, rendered)
		}
		report.BlindSpots(a.Err, blindSpots)
		return cmp.Or(a.writeFindings(findings, format.value), r.verdict(findings))
	})
	return cmd
}

func inspectClusters(ctx context.Context, revision *tree.Revision) error {
	if !revision.Valid() || revision.IsPastLimit() {
		return nil
	}
	findings, err := reconcile.Inspect(ctx, revision)
	revision.Warn(findings)
	return err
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
