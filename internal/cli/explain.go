package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/explain"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/report"
)

func explainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [PATH] --cluster NAME",
		Short: "Say why each Application is or is not on a cluster",
		Long: `List the Applications that deploy to a cluster, with their parents. For each ApplicationSet that skips
the cluster, show the requirement that it fails. With --app, also list the values files and overlays.`,
		Example: `  roster explain --cluster prod-east
  roster explain --cluster prod-east --app ingress -o json`,
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the output format", "text", "json")
	cluster := cmd.Flags().String("cluster", "", "the `name` of the cluster to explain")
	pattern := cmd.Flags().String("app", "",
		"explain only the Applications or ApplicationSets whose names match this `pattern`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *cluster == "" {
			return errors.New("explain needs --cluster NAME; `roster clusters` lists the names")
		}
		l, err := r.evaluate(cmd.Context(), args)
		if err != nil {
			return err
		}
		// Warnings would bury the answer. An error in an ApplicationSet often is the answer, so it does not end the run.
		fails := func(f diag.Finding) bool { return f.Severity == diag.Error || r.strict }
		verdict := r.report(l.Shown(lists.Filter(l.Findings, fails)))
		if !l.Valid() || l.Fleet == nil {
			return verdict
		}
		e, err := explain.Cluster(cmd.Context(), l.Revision, *cluster, *pattern)
		if err != nil {
			return err
		}
		if format.value == "json" {
			return cmp.Or(report.ExplanationJSON(a.out, e), verdict)
		}
		return cmp.Or(report.ExplanationText(a.out, e, a.style(a.Out)), verdict)
	}
	return cmd
}
