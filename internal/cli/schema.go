package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/finding"
	"github.com/argocd-roster/roster/internal/schema"
)

func schemaCommand(a *app) *cobra.Command {
	var names []string
	for _, s := range schema.All {
		names = append(names, s.Name)
	}
	return &cobra.Command{
		Use:   "schema [NAME]",
		Short: "Print a JSON schema",
		Long:  "Print a JSON schema, by default the roster's. The names are:\n  " + strings.Join(names, "\n  "),
		Example: `  roster schema > roster.schema.json
  roster schema included > cluster.schema.json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			name := append(args, schema.Roster.Name)[0]
			i := slices.Index(names, name)
			if i < 0 {
				return fmt.Errorf("unknown schema %q; %s", name, finding.Suggestion(name, "Known", names))
			}
			_, err := a.out.Write(schema.All[i].JSON())
			return err
		},
	}
}
