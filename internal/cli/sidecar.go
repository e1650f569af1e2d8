package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/command/sidecar"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/report"
)

func sidecarCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "sidecar",
		Short: "Generate as Argo CD's plugin",
		Long: `Generate from the working directory, with the parameters that Argo CD passes in the environment.
This is the command in plugin.yaml. Run it by hand to see what a sync would see.`,
		Example: `  ARGOCD_APP_PARAMETERS='[{"name":"file","string":"values.yaml"}]' roster sidecar`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			request, err := sidecar.Read(a.Env)
			if err != nil {
				return err
			}
			options := generator.Options{Hub: request.Hub}
			if options.Partition, err = generator.ParsePartition(request.Partition); err != nil {
				return err
			}
			revision, err := preview.Generate(appset.Repository{FS: request.Repository}, request.Roster, options)
			if err != nil {
				return err
			}
			objects := revision.Objects()
			if request.Chart != "" && revision.Valid() {
				if objects, err = revision.Release(request.Chart, request.Cluster); err != nil {
					return err
				}
			}
			if err = request.Condition(revision.Findings); err == nil && request.Chart == "" {
				err = request.CheckServed(revision.Result)
			}
			if err != nil {
				fmt.Fprintln(a.Err, err)
				return errFindings
			}
			for _, warning := range revision.Findings {
				fmt.Fprintln(a.Err, warning) // reaches the sidecar's log only
			}
			return report.YAML(a.out, objects)
		},
	}
}
