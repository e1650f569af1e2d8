package cli

import (
	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/report"
)

func clustersCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters [PATH]",
		Short: "List the clusters, with defaults and placeholders resolved",
		Example: `  roster clusters
  roster clusters -o json`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format", "table", "json", "yaml")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		l, err := r.loadValid(a, args)
		if err != nil {
			return err
		}
		clusters := report.Clusters(registry.FromManifests(l.Manifests))
		if format.value == "table" {
			return report.ClustersTable(a.out, clusters)
		}
		return a.writeValue(clusters, format.value)
	}
	return cmd
}

func selectorsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "selectors [PATH]",
		Short:   "Print each selector as Kubernetes takes it, with its matches",
		Example: "  roster selectors",
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format", "yaml", "json")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		l, err := r.loadValid(a, args)
		if err != nil {
			return err
		}
		return a.writeValue(report.Selectors(l.Fleet), format.value)
	}
	return cmd
}

func (a *app) writeValue(value any, format string) error {
	if format == "json" {
		return report.JSON(a.out, value)
	}
	return report.ValueYAML(a.out, value)
}
