package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/report/outdir"
)

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [PATH]",
		Short: "Print the manifests for a roster",
		Long: `Print an ExternalSecret for each cluster, and the ApplicationSets that select them.
If there is any error, nothing is printed, because Argo CD would prune what a partial output omits.`,
		Example: `  roster generate
  roster generate fleet/roster.yaml -o json
  roster generate --output-dir rendered
  roster generate --output-dir rendered --check
  roster generate --chart flyte --cluster hub-east`,
	}
	r := addRosterFlags(a, cmd)
	addLimitFlags(a, cmd)
	format := formatFlag(cmd, "the output format; json is one List", "yaml", "json")
	dir := cmd.Flags().String("output-dir", "", "write a file for each object into this `folder`, and remove those that Roster wrote there earlier")
	check := cmd.Flags().Bool("check", false, "with --output-dir, change nothing, and fail if the folder is out of date")
	chart := cmd.Flags().String("chart", "", "render the chart with this `name` for --cluster, instead of the registrations")
	cluster := cmd.Flags().String("cluster", "", "the `name` of the cluster to render --chart for")
	cmd.MarkFlagsRequiredTogether("chart", "cluster")
	cmd.Flags().Func("partition", "print only part `K/N` of the fleet, such as 1/3", func(text string) (err error) {
		r.options.Partition, err = generator.ParsePartition(text)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("chart", "partition")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *check && *dir == "" {
			return errors.New("--check needs --output-dir")
		}
		l, err := r.load(cmd.Context(), args)
		if err != nil {
			return err
		}
		l.RequireManifests()
		objects := l.Objects()
		if *chart != "" && l.Valid() {
			if objects, err = l.Release(cmd.Context(), *chart, *cluster); err != nil {
				return err
			}
			l.Findings = without(l.Findings, finding.NoRepository)
		}
		if err := r.report(l.Shown(l.Findings)); err != nil {
			return err
		}
		if *dir != "" {
			folder := generatedFolder{app: a, dir: *dir, format: format.value, objects: objects.All()}
			if r.options.Partition.N > 1 {
				folder.wholeFleet = func() ([]object.Object, error) { return r.wholeFleet(cmd.Context(), args) }
			}
			if *check {
				return outdir.Inspect(*dir, folder.check)
			}
			return outdir.Update(*dir, folder.write)
		}
		if format.value == "json" {
			return report.JSON(a.out, report.NewList(objects.All()))
		}
		return report.YAML(a.out, objects)
	}
	return cmd
}

// wholeFleet generates the roster again, without --partition.
func (r *rosterFlags) wholeFleet(ctx context.Context, args []string) ([]object.Object, error) {
	whole := *r
	whole.options.Partition = generator.Partition{}
	l, err := whole.load(ctx, args)
	if err != nil {
		return nil, err
	}
	return l.Objects().All(), nil
}
