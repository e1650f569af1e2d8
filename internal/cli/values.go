package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/report"
)

func valuesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "values [PATH] --access NAME",
		Short: "Print the Helm values that match an access entry",
		Long: `Print the Helm values derived from an access entry's clusters, for a chart that is deployed elsewhere.
The built-in templates are ` + strings.Join(chart.BuiltInTemplates(), " and ") + `.`,
		Example: `  roster values --access cluster-credentials > flyte-clusters.yaml
  roster values --access scheduler --template determined`,
	}
	r := addRosterFlags(a, cmd)
	addLimitFlags(a, cmd)
	format := formatFlag(cmd, "the output format", "yaml", "json")
	name := cmd.Flags().String("access", "", "the access entry's `name`")
	template := cmd.Flags().String("template", "",
		"a built-in template's `name`, or a file relative to the roster's folder (default: the entry's values.template)")
	cmd.RunE = onRoster(r.loadValid, func(ctx context.Context, l load.Roster) error {
		access, err := accessNamed(l.Fleet, *name)
		if err != nil {
			return err
		}
		chosen := cmp.Or(*template, access.ValuesTemplate)
		if chosen == "" {
			return fmt.Errorf("access %s has no values.template; pass --template with %s or a file", access.Name,
				strings.Join(chart.BuiltInTemplates(), ", "))
		}
		var found finding.List
		values, err := chart.NewRenderer(l.FS, l.Fleet, a.workers()).Derive(ctx, access, chosen, &found)
		if err != nil {
			return err
		}
		if err := r.report(l.Shown(source.Finish(l.FS, found))); err != nil {
			return err
		}
		return report.Value(a.out, values, format.value)
	})
	return cmd
}

func accessNamed(f *fleet.Fleet, name string) (*fleet.Access, error) {
	names := lists.Map(f.Access, func(access *fleet.Access) string { return access.Name })
	if i := slices.Index(names, name); i >= 0 {
		return f.Access[i], nil
	}
	return nil, fmt.Errorf("--access %q is not an access entry; %s", name, finding.Suggestion(name, "Declared", names))
}
