package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// choice is a flag with a closed list of values.
type choice struct {
	value   string
	allowed []string
}

// formatFlag adds -o, --output and --format, which are one setting. The first value is the default.
func formatFlag(cmd *cobra.Command, usage string, allowed ...string) *choice {
	c := &choice{value: allowed[0], allowed: allowed}
	c.addTo(cmd, "output", "o", usage)
	c.addTo(cmd, "format", "", "the same as --output")
	return c
}

func (c *choice) addTo(cmd *cobra.Command, name, short, usage string) {
	cmd.Flags().VarP(c, name, short, usage)
	completions := cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(name, completions) // the flag was just added
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func pathArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// addRenderFlags is for the commands that render Applications' sources.
func addRenderFlags(a *app, cmd *cobra.Command) {
	addLimitFlags(a, cmd)
	addDownloadFlags(a, cmd)
	cmd.Flags().StringSliceVar(&a.downloads.AllowHosts, "allow-host", nil,
		"let diff --fetch download from this `host` although the base does not use it; may be repeated")
}

func addDownloadFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.downloads.Fetch, "fetch", false,
		"download remote charts and repositories; without it, only the cache is read")
	addCacheFlag(a, cmd)
}

func addCacheFlag(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.downloads.Dir, "cache-dir", "",
		"the `folder` for downloads (default roster in the user's cache folder)")
}

// addLimitFlags is for the commands that run templates.
func addLimitFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().Var(limitValue{&a.limits.CPUSeconds, worker.ParseCPUSeconds}, worker.CPUSetting,
		"the CPU time in `seconds` that one chart or template may use")
	cmd.Flags().Var(limitValue{&a.limits.MemoryMiB, worker.ParseMemoryMiB}, worker.MemorySetting,
		"the memory in `MiB` that one chart or template may use")
}

// limitValue is a flag that sets one of the workers' limits.
type limitValue struct {
	limit *int
	parse func(string) (int, error)
}

func (v limitValue) String() string { return strconv.Itoa(*v.limit) }
func (v limitValue) Type() string   { return "int" }

func (v limitValue) Set(text string) (err error) {
	*v.limit, err = v.parse(text)
	return err
}

// addHubFlags adds the flags that find the hub, and returns the function that connects to it.
func addHubFlags(cmd *cobra.Command) func() (*live.Client, error) {
	kubeconfig := cmd.Flags().String("kubeconfig", "", "the kubeconfig `file` (default: the same as kubectl)")
	kubeContext := cmd.Flags().String("context", "", "the `name` of the hub's kubeconfig context")
	return func() (*live.Client, error) { return live.Connect(*kubeconfig, *kubeContext) }
}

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
