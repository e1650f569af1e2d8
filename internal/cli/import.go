package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/importer"
	"github.com/argocd-roster/roster/internal/report"
)

func importCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Write a roster for an existing repository or its registrations",
		Long: `Find a repository's roots, and read ExternalSecrets, cluster Secrets, Helm charts, argo-cd chart values,
kubeconfigs and the lists that the argocd CLI prints, from files, folders or - for standard input. Write a roster that takes the registrations over in place.
No credential is copied: stderr lists what to put in the secret store, and every difference from the input.`,
		Example: `  roster import . --output-file fleet/roster.yaml
  roster import . --preview-only --output-file roster.yaml
  roster import . <(argocd cluster list -o json) <(argocd app list -o json) --preview-only
  kubectl -n argocd get externalsecrets,secrets --show-managed-fields -o yaml | roster import . - --output-file roster.yaml
  roster import charts/clusters -f prod-values.yaml --purpose-from env > roster.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	r := rosterFlags{app: a}
	options := importer.Options{Stdin: a.In, Session: a.session}
	flags := cmd.Flags()
	flags.StringVar(&options.OutputFile, "output-file", "",
		"write the roster to this new `file`, with paths that are right from its folder, and the editor's schema beside it")
	flags.BoolVar(&options.PreviewOnly, "preview-only", false, "take nothing over, and write a roster for diff alone")
	flags.StringArrayVar(&options.Roots, "root", nil, "take this `path` as a root of the roster's own hub; may be repeated")
	flags.BoolVar(&options.LabelRules, "label-rules", false,
		"write labelRules from the labels and selectors that are found")
	flags.StringToStringVar(&options.Names, "name", nil,
		"state a cluster's name that is in the secret store, as `SECRET=NAME`; may be repeated")
	flags.BoolVar(&options.KeepPluginValues, "keep-plugin-values", false,
		"copy the arguments and environment of a credential plugin that Roster does not know")
	flags.StringVar(&options.PurposeFrom, "purpose-from", "",
		"take each cluster's purpose from this `label`, and add the labels purpose and argocd-active")
	flags.StringVar(&options.Store, "store", "",
		"the secret `store` for credentials found in the input (default: the store that the input uses most, or vault)")
	flags.StringVarP(&options.Namespace, "namespace", "n", "",
		"Argo CD's `namespace` (default: the input's namespace, or argocd)")
	flags.StringArrayVarP(&options.ValueFiles, "values", "f", nil, "a values `file` for charts; may be repeated")
	flags.StringVar(&options.Release, "release", "",
		"the release `name` for charts (default: the name of the chart's folder)")
	flags.BoolVar(&r.strict, "strict", false, "fail if the roster would generate anything different from the input")
	addLimitFlags(a, cmd)
	addDownloadFlags(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := os.Lstat(options.OutputFile); err == nil {
			return fmt.Errorf("%s exists already; remove it, or name another file", options.OutputFile)
		}
		options.Paths, options.Workers = args, a.workers()
		result, err := importer.Import(cmd.Context(), options)
		if errors.Is(err, importer.ErrNothing) {
			fmt.Fprintln(a.Err, "roster:", err)
			report.SkippedInput(a.Err, result.Skipped)
			return errFindings
		} else if err != nil {
			return err
		}
		if err := r.report(result.Findings); err != nil {
			return err
		}
		if err := a.saveRoster(result.Roster, options.OutputFile); err != nil {
			return err
		}
		return report.Import(a.Err, result, options.OutputFile)
	}
	return cmd
}

// saveRoster prints the roster if there is no file.
func (a *app) saveRoster(roster []byte, file string) error {
	if file == "" {
		_, err := a.out.Write(roster)
		return err
	}
	return saveWithSchema(file, roster)
}
