package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/command/live"
	"github.com/argocd-roster/roster/internal/report"
)

func statusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [PATH]",
		Short: "Compare the roster with a live hub",
		Long: `Check each cluster's ExternalSecret, Secret, credential expiry and Applications on a hub.
It only reads, and prints no credential. The status is 1 when something is wrong.`,
		Example: `  roster status --context hub-east
  roster status --hub hub-west --wait --timeout 5m -o json`,
	}
	r := readingFlags(cmd)
	format := choiceFlag(cmd, "output", "o", "the format", "table", "json")
	kubeconfig := cmd.Flags().String("kubeconfig", "", "the kubeconfig `file` (default as for kubectl)")
	kubeContext := cmd.Flags().String("context", "", "the `name` of the hub's context")
	wait := cmd.Flags().Bool("wait", false, "look again until nothing is wrong, or the timeout passes")
	timeout := cmd.Flags().Duration("timeout", 0, "when to give up (default 30s, or 10m with --wait)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l, err := r.loadValid(a, args)
		if err != nil {
			return err
		}
		hub, err := live.Connect(*kubeconfig, *kubeContext)
		if err != nil {
			return err
		}
		if *timeout <= 0 {
			*timeout = map[bool]time.Duration{false: 30 * time.Second, true: 10 * time.Minute}[*wait]
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		var status *live.Status
		if *wait {
			status, err = hub.Wait(ctx, l.Revision, a.progress())
		} else {
			status, err = hub.Status(ctx, l.Revision)
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = report.JSON(a.out, status)
		} else {
			err = report.StatusTable(a.out, status, a.style(a.Out))
		}
		if err == nil && (!status.OK || r.strict && status.Warns()) {
			return errFindings
		}
		return err
	}
	return cmd
}

// progress writes a line whenever what is awaited changes.
func (a *app) progress() func(*live.Status, error) {
	last := ""
	return func(status *live.Status, err error) {
		if line := report.StatusProgress(status, err); line != last {
			last = line
			fmt.Fprintln(a.Err, line)
		}
	}
}
