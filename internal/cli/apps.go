package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/report"
)

func appsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apps [PATH]",
		Short: "List the Applications that Argo CD will create",
		Long: `List the Applications of the whole tree, offline: those of ApplicationSets, plain ones, and their children.
Anything that needs the network or the secret store is reported as unknown.`,
		Example: `  roster apps
  roster apps --cluster prod-east -o yaml
  roster apps -o mermaid > fleet.mmd`,
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the output format; json is a List with the extra keys unknown, blindSpots and tree",
		"table", "json", "yaml", "mermaid")
	cluster := cmd.Flags().String("cluster", "", "list only Applications that deploy to the cluster with this `name`")
	appSet := cmd.Flags().String("set", "", "list only Applications of the ApplicationSet with this `name`")
	cmd.RunE = onRoster(r.evaluate, func(ctx context.Context, l load.Roster) error {
		if err := l.CheckStable(ctx); err != nil {
			return err
		}
		if err := r.report(l.Shown(without(l.Findings, finding.Unknown))); err != nil {
			return err
		}
		view, err := l.View(*cluster, *appSet)
		if err != nil {
			return err
		}
		blindSpots, err := plan.BlindSpots(ctx, l.Revision)
		if err != nil {
			return err
		}
		// Those of a generator are among the view's unknowns.
		isOfGenerator := func(u hub.Unknown) bool { return u.Position.File != "" }
		blindSpots = slices.DeleteFunc(tree.UnknownsOf(blindSpots, *cluster, *appSet), isOfGenerator)
		report.Unknowns(a.Err, view.Unknown, a.style(a.Err))
		report.BlindSpots(a.Err, blindSpots)
		if r.strict && failsStrict(view.Unknown) {
			return errFindings
		}
		switch format.value {
		case "json":
			return report.ApplicationsJSON(a.out, view, blindSpots)
		case "yaml":
			return report.YAML(a.out, object.StreamOf(report.Objects(view.Applications)))
		case "mermaid":
			return report.Mermaid(a.out, view)
		}
		return report.ApplicationsTable(a.out, view)
	})
	return cmd
}
