package cli

import (
	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/report"
)

func appsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apps [PATH]",
		Short: "List the Applications that Argo CD will create",
		Long: `Work out the Applications of the emitted and the hand-written ApplicationSets, offline.
What needs the network or the secret store is named as unknown.`,
		Example: `  roster apps
  roster apps --cluster prod-east -o yaml
  roster apps -o mermaid > fleet.mmd`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format; json is a List with a further key unknown", "table", "json", "yaml", "mermaid")
	cluster := cmd.Flags().String("cluster", "", "only Applications that deploy to the cluster of this `name`")
	set := cmd.Flags().String("set", "", "only Applications of the ApplicationSet of this `name`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		l, err := r.evaluate(args)
		if err != nil {
			return err
		}
		if err := r.report(a, l.Shown(without(l.Findings, "unknown"))); err != nil {
			return err
		}
		view, err := l.View(*cluster, *set)
		if err != nil {
			return err
		}
		if report.Unknowns(a.Err, view.Unknown, a.style(a.Err)); r.strict && len(view.Unknown) > 0 {
			return errFindings
		}
		switch format.value {
		case "json":
			return report.ApplicationsJSON(a.out, view)
		case "yaml":
			return report.YAML(a.out, document.StreamOf(report.Objects(view.Applications)))
		case "mermaid":
			return report.Mermaid(a.out, view)
		}
		return report.ApplicationsTable(a.out, view)
	}
	return cmd
}
