package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/failover"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
)

func failoverCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "failover [PATH] --to NAME",
		Short: "Make another hub the active one",
		Long: `Edit the "active" fields in the roster's files, and print what that change will do.
Nothing happens on a hub until you commit and push.`,
		Example: `  roster failover --to hub-west --dry-run
  roster failover --to hub-west --hub hub-west`,
	}
	r := addRosterFlags(a, cmd)
	r.seed = gotmpl.FirstSeed
	addRenderFlags(a, cmd)
	to := cmd.Flags().String("to", "", "the `name` of the cluster to make active")
	dryRun := cmd.Flags().Bool("dry-run", false, "print what would happen, and change no file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *to == "" {
			return errors.New("failover needs --to, with the name of the cluster to make active")
		}
		unlock, err := lockRoster(pathArgument(args))
		if err != nil {
			return err
		}
		defer unlock()
		l, err := r.load(cmd.Context(), args)
		if err == nil {
			err = l.Evaluate(cmd.Context(), tree.Options{})
		}
		if err != nil {
			return err
		} else if !l.Valid() { // an error in an ApplicationSet must not block a failover
			return r.report(l.Shown(l.Findings))
		}
		f, err := failover.Prepare(cmd.Context(), l.Workspace, l.Revision, *to, r.options)
		if err != nil {
			return err
		} else if f == nil {
			fmt.Fprintf(a.out, "%s is active already.\n", *to)
			return nil
		}
		verdict := r.report(l.Shown(without(f.After.Findings, finding.Unknown, finding.NoHub)))
		for _, warning := range f.Warnings {
			fmt.Fprintln(a.Err, "warning:", warning)
		}
		if f.Plan == nil || r.strict && (verdict != nil || len(f.Warnings) > 0) {
			return errFindings
		}
		view := report.View{Plan: f.Plan, Suggestions: f.Plan.Suggestions(plan.FailOnUnknown)}
		if err := report.PlanText(a.out, view, a.style(a.Out)); err != nil || *dryRun {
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

// lockRoster makes failovers take turns, from reading the roster to writing it. It locks the whole checkout, since
// rosters can share included files, and the roster's folder where there is no checkout.
func lockRoster(path string) (unlock func(), err error) {
	file, err := workspace.FileAt(path)
	if err != nil {
		return nil, err
	}
	dir, err := workspace.Real(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	root, _ := workspace.Checkout(dir)
	return safefile.Lock(root)
}
