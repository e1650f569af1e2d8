package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/report/outdir"
)

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [PATH]",
		Short: "Print the manifests for a roster",
		Long: `Print an ExternalSecret for each cluster, and the ApplicationSets that select them.
Any error means no manifest at all, because Argo CD prunes what a partial output lacks.`,
		Example: `  roster generate
  roster generate fleet/roster.yaml -o json
  roster generate --output-dir rendered
  roster generate --output-dir rendered --check
  roster generate --chart flyte --cluster hub-east`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format; json is one List", "yaml", "json")
	dir := cmd.Flags().String("output-dir", "", "write a file for each object into this `folder`, and remove those that Roster wrote there earlier")
	check := cmd.Flags().Bool("check", false, "with --output-dir, change nothing, and fail if the folder is stale")
	chart := cmd.Flags().String("chart", "", "render the chart of this `name` instead, for --cluster")
	cluster := cmd.Flags().String("cluster", "", "the `name` of the cluster to render --chart for")
	cmd.MarkFlagsRequiredTogether("chart", "cluster")
	cmd.Flags().Func("partition", "print only part `K/N` of the fleet, such as 1/3", func(text string) (err error) {
		r.options.Partition, err = generator.ParsePartition(text)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("chart", "partition")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *check && *dir == "" {
			return errors.New("--check needs --output-dir")
		}
		l, err := r.load(args)
		if err != nil {
			return err
		}
		objects := l.Objects()
		if *chart != "" && l.Valid() {
			if objects, err = l.Release(*chart, *cluster); err != nil {
				return err
			}
			l.Findings = without(l.Findings, "no-repository")
		}
		if err := r.report(a, l.Shown(l.Findings)); err != nil {
			return err
		}
		switch {
		case *dir != "":
			return a.writeFolder(*dir, objects.All(), format.value, *check)
		case format.value == "json":
			return report.JSON(a.out, report.NewList(objects.All()))
		}
		return report.YAML(a.out, objects)
	}
	return cmd
}

func (a *app) writeFolder(dir string, objects []document.Object, format string, check bool) error {
	changes, err := outdir.Plan(dir, objects, format)
	if err != nil {
		return err
	}
	if check && len(changes.Write)+len(changes.Remove) > 0 {
		for _, file := range changes.Write {
			fmt.Fprintf(a.Err, "%s is stale or missing\n", file.Path)
		}
		for _, path := range changes.Remove {
			fmt.Fprintf(a.Err, "%s is no longer generated\n", path)
		}
		fmt.Fprintln(a.Err, "Run the same command without --check, and commit the result.")
		return errFindings
	}
	if err := changes.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(a.Err, "%s holds %s\n", dir, report.Count(len(objects), "object"))
	return nil
}
