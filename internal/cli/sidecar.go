package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/command/sidecar"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/report"
)

func sidecarCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sidecar",
		Short: "Run as an Argo CD config management plugin",
		Long: `Generate from the working directory, with the parameters that Argo CD passes in the environment.
This is the command in plugin.yaml. Run it by hand to see what a sync would see.`,
		Example: `  ARGOCD_APP_PARAMETERS='[{"name":"file","string":"values.yaml"}]' roster sidecar`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, err := sidecar.Read(a.Env, a.limits)
			if err != nil {
				return err
			}
			a.limits = request.Limits
			options := generator.Options{Hub: request.Hub, Partition: request.Partition}
			revision, err := tree.Generate(repo.FromFS(request.Repository), request.Roster, options, a.session(""))
			if err != nil {
				return err
			}
			revision.RequireManifests()
			objects := revision.Objects()
			if request.Chart != "" && revision.Valid() {
				objects, err = revision.Release(cmd.Context(), request.Chart, request.Cluster)
				if err != nil {
					return err
				}
			}
			err = request.Condition(revision.Findings)
			if err == nil && request.Chart == "" {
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
	addLimitFlags(a, cmd)
	return cmd
}
