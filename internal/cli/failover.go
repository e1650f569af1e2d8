package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/failover"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/report"
)

func failoverCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "failover [PATH] --to NAME",
		Short: "Make another hub the active one",
		Long: `Change the active lines in the roster's files and nothing else, and print what that will do.
Nothing happens on a hub until you commit and push.`,
		Example: `  roster failover --to hub-west --dry-run
  roster failover --to hub-west --hub hub-west`,
	}
	r := readingFlags(cmd)
	to := cmd.Flags().String("to", "", "the `name` of the cluster to make active")
	dryRun := cmd.Flags().Bool("dry-run", false, "print what would happen, and change no file")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *to == "" {
			return errors.New("failover needs --to, with the name of the cluster to make active")
		}
		l, err := r.evaluate(args)
		if err != nil {
			return err
		} else if !l.Valid() { // a fault in a set must not stand in the way of a failover
			return r.report(a, l.Shown(l.Findings))
		}
		f, err := failover.Prepare(l.Workspace, l.Revision, *to, r.options)
		if err != nil {
			return err
		} else if f == nil {
			fmt.Fprintf(a.out, "%s is active already.\n", *to)
			return nil
		}
		verdict := r.report(a, l.Shown(without(f.After.Findings, "unknown", "no-hub")))
		for _, warning := range f.Warnings {
			fmt.Fprintln(a.Err, "warning:", warning)
		}
		if f.Plan == nil || r.strict && (verdict != nil || len(f.Warnings) > 0) {
			return errFindings
		}
		if err := report.PlanText(a.out, f.Plan, a.style(a.Out)); err != nil || *dryRun {
			return err
		}
		if err := safefile.Replace(f.Files, nil); err != nil {
			return err
		}
		for _, file := range f.Files {
			inRoot, _ := filepath.Rel(l.Root, file.Path)
			fmt.Fprintf(a.Err, "Changed %s.\n", l.Show(inRoot))
		}
		fmt.Fprintf(a.Err, "Commit and push, and %s takes over from %s.\n", *to, f.From)
		return nil
	}
	return cmd
}
