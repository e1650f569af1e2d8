package cli

import (
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/plan"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
)

func diffCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [PATH] --base REF|DIR",
		Short: "Show which Applications a change creates, and which workloads it destroys",
		Long: `Compare the roster with its merge base in git, or with a folder, and report what merging would do,
worst first. The status is 1 when workloads would be destroyed or put at risk.`,
		Example: `  roster diff --base origin/main
  roster diff fleet --base origin/main --format markdown
  roster diff --base HEAD --allow-destroy '*-stage-east'`,
	}
	r := readingFlags(cmd)
	base := cmd.Flags().String("base", "", "the git `ref` or the folder to compare with")
	format := choiceFlag(cmd, "format", "", "the format", "text", "markdown", "json")
	threshold := choiceFlag(cmd, "fail-on", "", "the least that gives status 1", plan.Thresholds...)
	allowed := cmd.Flags().StringSlice("allow-destroy", nil, "acknowledge the harm to Applications whose names match this `pattern`; may be repeated")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *base == "" {
			return errors.New("diff needs --base, such as --base origin/main")
		}
		for _, pattern := range *allowed {
			if _, err := path.Match(pattern, ""); err != nil {
				return fmt.Errorf("--allow-destroy %s: %w", pattern, err)
			}
		}
		w, err := workspace.Open(pathArgument(args))
		if err != nil {
			return err
		}
		p, head, err := plan.Diff(w, *base, r.options)
		if err != nil {
			return err
		}
		verdict := r.report(a, w.Shown(without(head.Findings, "unknown")))
		if p == nil {
			return verdict
		}
		for _, pattern := range p.Allow(*allowed) {
			fmt.Fprintf(a.Err, "--allow-destroy %s matches no Application that is deleted or at risk\n", pattern)
		}
		if err := a.writePlan(p, format.value); err != nil {
			return err
		}
		if p.Fails(threshold.value) && threshold.value != "change" {
			fmt.Fprintln(a.Err, "If this is meant, acknowledge it with --allow-destroy PATTERN.")
		}
		if p.Fails(threshold.value) || r.strict && len(head.Unknown) > 0 {
			return errFindings
		}
		return verdict
	}
	return cmd
}

func (a *app) writePlan(p *plan.Plan, format string) error {
	switch format {
	case "json":
		return report.JSON(a.out, p)
	case "markdown":
		return report.PlanMarkdown(a.out, p)
	}
	return report.PlanText(a.out, p, a.style(a.Out))
}
