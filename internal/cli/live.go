package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/hub/live"
)

type readHubFunc = func(ctx context.Context, namespace string) (*live.State, error)

// addLiveFlags adds --live and the flags that go with it. Without --live, the function that it returns gives nil.
func addLiveFlags(cmd *cobra.Command) func() (readHubFunc, error) {
	isLive := cmd.Flags().Bool("live", false, "start from what the hub has now, and not from the base alone; it only reads")
	connect := addHubFlags(cmd)
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "when to give up reading the hub")
	return func() (readHubFunc, error) {
		if !*isLive {
			for _, name := range []string{"kubeconfig", "context", "timeout"} {
				if cmd.Flags().Changed(name) {
					return nil, fmt.Errorf("--%s needs --live; without it, diff does not read the hub", name)
				}
			}
			return nil, nil
		}
		client, err := connect()
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, namespace string) (*live.State, error) {
			ctx, cancel := context.WithTimeout(ctx, *timeout)
			defer cancel()
			return client.Read(ctx, namespace)
		}, nil
	}
}
