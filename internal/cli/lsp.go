package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/lsp"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

func lspCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp [PATH]",
		Short: "Serve an editor, as a language server on standard input and output",
		Long: `Show the findings of validate while you type, with quick fixes, hover and completion. Your editor starts this.
It checks the roster that each open file belongs to, or only the one at PATH. It never downloads.`,
		Example: `  roster lsp
  roster lsp fleet/clusters.yaml --hub hub-east`,
		Args: cobra.MaximumNArgs(1),
	}
	r := &rosterFlags{app: a}
	hubFlag(cmd, r)
	addLimitFlags(a, cmd)
	addCacheFlag(a, cmd)
	cmd.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// In a partial clone, git would download the files of any tag or branch that a source names.
		if err := os.Setenv("GIT_ALLOW_PROTOCOL", "none"); err != nil {
			return err
		}
		options := lsp.Options{Generator: r.options, Workers: a.workers(), CacheDir: a.downloads.Dir, Version: a.version()}
		if len(args) > 0 {
			w, err := workspace.Open(args[0])
			if err != nil {
				return err
			}
			options.Roster = filepath.Join(w.Root, w.File)
		}
		err := lsp.Serve(cmd.Context(), a.In, a.out, options)
		if errors.Is(err, lsp.ErrNoShutdown) {
			return errFindings // the protocol asks for the exit code 1
		}
		return err
	}
	return cmd
}
