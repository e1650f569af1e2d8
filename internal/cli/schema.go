package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/schema"
)

func schemaCommand(a *app) *cobra.Command {
	printable := append(slices.Clip(schema.All), schema.Plan)
	names := lists.Map(printable, func(s *schema.Schema) string { return s.Name })
	cmd := &cobra.Command{
		Use:   "schema [NAME]",
		Short: "Print a JSON schema",
		Long:  "Print a JSON schema, by default the roster's. The names are " + strings.Join(names, ", ") + ".",
		Example: `  roster schema > roster.schema.json
  roster schema --for . > roster.schema.json
  roster schema included --for . > cluster.schema.json
  roster schema plan   # of diff --format json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
	}
	narrowTo := cmd.Flags().String("for", "",
		"narrow the schema to the purposes, label rules, selectors and clusters of the roster at this `path`")
	r := rosterFlags{app: a}
	hubFlag(cmd, &r)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := append(args, schema.Roster.Name)[0]
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("unknown schema %q; %s", name, finding.Suggestion(name, "Known", names))
		}
		var known *schema.Names
		if *narrowTo != "" {
			// A roster with findings is accepted, because the schema helps to fix them.
			l, err := r.load(cmd.Context(), []string{*narrowTo})
			if err != nil {
				return err
			} else if l.Fleet == nil {
				return r.report(l.Shown(l.Findings))
			}
			known = namesIn(l.Fleet)
		}
		_, err := a.out.Write(printable[i].ForEditor(known))
		return err
	}
	return cmd
}

func namesIn(f *fleet.Fleet) *schema.Names {
	return &schema.Names{
		Purposes:   f.Purposes,
		Selectors:  lists.Map(f.Selectors, func(s *fleet.Selector) string { return s.Name }),
		Clusters:   lists.Map(f.Clusters, func(c *fleet.Cluster) string { return c.Name }),
		LabelRules: f.LabelRules,
		HasDefault: func(label string) bool {
			return f.Source.LocateKey("defaults", "labels", label) != f.Source.LocateKey("defaults", "labels")
		},
	}
}
