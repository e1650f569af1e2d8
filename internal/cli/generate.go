package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/document"
	"github.com/argocd-roster/roster/internal/outdir"
	"github.com/argocd-roster/roster/internal/report"
)

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [PATH]",
		Short: "Print the manifests for a roster",
		Long: `Print an ExternalSecret for each cluster, and the ApplicationSets that select them.
Any error means no manifest at all, because Argo CD prunes what a partial output lacks.`,
		Example: `  roster generate
  roster generate fleet/roster.yaml -o json
  roster generate --output-dir rendered`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format; json is one List", "yaml", "json")
	dir := cmd.Flags().String("output-dir", "", "write a file for each object into this `folder`, and remove those that Roster wrote there earlier")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		l, err := r.loadValid(a, args)
		if err != nil {
			return err
		}
		objects := objectsOf(l.Manifests)
		switch {
		case *dir != "":
			return a.writeFolder(*dir, objects, format.value)
		case format.value == "json":
			return report.JSON(a.out, report.NewList(objects))
		}
		return report.YAML(a.out, objects)
	}
	return cmd
}

func (a *app) writeFolder(dir string, objects []document.Object, format string) error {
	changes, err := outdir.Plan(dir, objects, format)
	if err != nil {
		return err
	}
	if err := changes.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(a.Err, "%s holds %s\n", dir, report.Count(len(objects), "object"))
	return nil
}
