package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/report"
)

func clustersCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters [PATH]",
		Short: "List the clusters, with defaults and placeholders resolved",
		Example: `  roster clusters
  roster clusters -o json`,
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the output format", "table", "json", "yaml")
	cmd.RunE = onRoster(r.loadValid, func(ctx context.Context, l load.Roster) error {
		if !l.Fleet.HasTree() { // only roots can add clusters to the roster's own
			l.Registry = hub.NewRegistry(hub.RosterClusters(l.Result))
		} else if err := l.Evaluate(ctx, tree.Options{}); err != nil {
			return err
		}
		clusters := report.Clusters(l.Registry)
		if format.value == "table" {
			return report.ClustersTable(a.out, clusters)
		}
		return report.Value(a.out, clusters, format.value)
	})
	return cmd
}

func selectorsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "selectors [PATH]",
		Short:   "Print each cluster selector, of the roster and of hand-written ApplicationSets, with its matches",
		Example: "  roster selectors",
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the output format", "yaml", "json")
	cmd.RunE = onRoster(r.loadValid, func(ctx context.Context, l load.Roster) error {
		if err := l.Evaluate(ctx, tree.Options{}); err != nil {
			return err
		}
		return report.Value(a.out, report.Selectors(l.Revision), format.value)
	})
	return cmd
}
