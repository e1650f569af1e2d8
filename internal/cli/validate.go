package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/report"
)

func validateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [PATH]",
		Short: "Report every finding in a roster",
		Long: `Run every schema and rule, and print the findings.
A warning that is meant can be silenced with "# roster:ignore RULE" on its line or the line above.`,
		Example: `  roster validate
  roster validate fleet --strict
  roster validate --format sarif > roster.sarif`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "format", "", "the format of the findings", "text", "json", "github", "sarif")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		l, err := r.evaluate(args)
		if err != nil {
			return err
		}
		findings := l.Shown(l.Findings)
		if len(findings) == 0 && format.value == "text" {
			fmt.Fprintf(a.Err, "%s is valid: %s, %s\n", l.Show(l.File), report.Count(len(l.Fleet.Clusters), "cluster"), report.Count(len(l.Applications), "Application"))
		}
		return cmp.Or(a.writeFindings(findings, format.value), r.verdict(findings))
	}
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
