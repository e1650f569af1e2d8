package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/importer"
	"github.com/argocd-roster/roster/internal/report"
)

func importCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Write a roster for existing registrations",
		Long: `Read ExternalSecrets, cluster Secrets, Helm charts, argo-cd chart values and kubeconfigs, from
files, folders or - for standard input, and print a roster that takes them over in place.
No credential is copied: stderr lists what to put in the store, and whatever will differ.`,
		Example: `  roster import argocd/ > roster.yaml
  kubectl -n argocd get externalsecrets,secrets -o yaml | roster import - > roster.yaml
  roster import charts/clusters -f prod-values.yaml --purpose-from env > roster.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	var r reading
	options := importer.Options{Stdin: a.In}
	flags := cmd.Flags()
	flags.StringVar(&options.PurposeFrom, "purpose-from", "", "take each cluster's purpose from this `label`, and add the labels purpose and argocd-active")
	flags.StringVar(&options.Store, "store", "", "the `store` for credentials found in the input (default the one that it uses most, or vault)")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "Argo CD's `namespace` (default that of the input, or argocd)")
	flags.StringArrayVarP(&options.ValueFiles, "values", "f", nil, "a values `file` for charts; may be repeated")
	flags.StringVar(&options.Release, "release", "", "the release `name` for charts (default the chart folder's)")
	flags.BoolVar(&r.strict, "strict", false, "fail on any difference")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		options.Paths = args
		result, err := importer.Import(options)
		if errors.Is(err, importer.ErrNothing) {
			fmt.Fprintln(a.Err, "roster:", err)
			return errFindings
		} else if err != nil {
			return err
		}
		if err := r.report(a, result.Findings); err != nil {
			return err
		}
		if _, err := a.out.Write(result.Roster); err != nil {
			return err
		}
		return report.Import(a.Err, result)
	}
	return cmd
}
