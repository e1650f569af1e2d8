package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag with a closed list of values.
type choice struct {
	value   string
	allowed []string
}

func choiceFlag(cmd *cobra.Command, name, defaultValue, usage string, allowed ...string) *choice {
	c := &choice{value: defaultValue, allowed: allowed}
	c.addTo(cmd, name, "", usage)
	return c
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
