package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/command/status"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/report"
)

func statusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [PATH]",
		Short: "Compare the roster with a live hub",
		Long: `Check each cluster's ExternalSecret, Secret, credential expiry and Applications on a hub.
It only reads, and prints no credential. The exit code is 1 when something is wrong.`,
		Example: `  roster status --context hub-east
  roster status --hub hub-west --wait --timeout 5m -o json`,
	}
	r := addRosterFlags(a, cmd)
	format := formatFlag(cmd, "the output format", "table", "json")
	connect := addHubFlags(cmd)
	wait := cmd.Flags().Bool("wait", false,
		"check repeatedly until the hub has applied this revision and nothing is wrong, or the timeout passes")
	timeout := cmd.Flags().Duration("timeout", 0, "when to give up (default 30s, or 10m with --wait)")
	cmd.RunE = onRoster(r.loadValid, func(ctx context.Context, l load.Roster) error {
		client, err := connect()
		if err != nil {
			return err
		}
		defaultTimeout := 30 * time.Second
		if *wait {
			defaultTimeout = 10 * time.Minute
			if err := l.Evaluate(ctx, tree.Options{}); err != nil {
				return err
			}
		}
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(max(*timeout, 0), defaultTimeout))
		defer cancel()
		var result *status.Status
		if *wait {
			result, err = status.Wait(ctx, client, l.Revision, a.progress())
		} else {
			result, err = status.Check(ctx, client, l.Revision)
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = report.JSON(a.out, result)
		} else {
			err = report.StatusTable(a.out, result, a.style(a.Out))
		}
		if err == nil && (!result.OK || r.strict && result.Warns()) {
			return errFindings
		}
		return err
	})
	return cmd
}

// progress writes a line whenever what is awaited changes.
func (a *app) progress() func(*status.Status, error) {
	last := ""
	return func(result *status.Status, err error) {
		if line := report.StatusProgress(result, err); line != last {
			last = line
			fmt.Fprintln(a.Err, line)
		}
	}
}
