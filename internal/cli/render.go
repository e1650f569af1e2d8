package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/report/outdir"
)

func renderCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [PATH]",
		Short: "Print the resources that Argo CD will apply",
		Long: `Render Applications' sources as Argo CD does, and print the resources. Secrets are printed as they are.
If an Application fails to render, nothing is printed. One that Roster cannot render is named on stderr.`,
		Example: `  roster render --app shop-prod-east
  roster render --cluster prod-east | kubeconform
  roster render --output-dir rendered`,
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	format := formatFlag(cmd, "the output format; json is one List", "yaml", "json")
	pattern := cmd.Flags().String("app", "*", "render only Applications whose names match this `pattern`")
	cluster := cmd.Flags().String("cluster", "", "render only Applications that deploy to the cluster with this `name`")
	dir := cmd.Flags().String("output-dir", "",
		"write a file for each Application into this `folder`, and remove those that Roster wrote there earlier")
	cmd.RunE = onRoster(r.evaluate, func(ctx context.Context, l load.Roster) error {
		if err := r.report(l.Shown(without(l.Findings, finding.Unknown))); err != nil {
			return err
		}
		view, err := l.View(*cluster, "")
		if err != nil {
			return err
		}
		selected, err := view.Matching(*pattern)
		if err != nil {
			return err
		}
		all, err := l.RenderAll(ctx, selected)
		if err != nil {
			return err
		}
		known, failures, unknown := sortRenders(all)
		if *pattern == "*" {
			unknown = append(view.Unknown, unknown...)
		}
		report.Unknowns(a.Err, unknown, a.style(a.Err))
		if err := r.report(l.Shown(source.Finish(l.FS, failures))); err != nil {
			return err
		}
		if len(known) == 0 && len(selected) > 0 {
			fmt.Fprintln(a.Err, "None of the Applications could be rendered.")
			return errFindings
		}
		if *dir != "" {
			return outdir.Update(*dir, func() error { return a.writeApplications(*dir, known, format.value) })
		}
		return report.Manifests(a.out, tree.Applied(known), format.value)
	})
	return cmd
}

// sortRenders makes each failure an error, since the output would otherwise look complete.
func sortRenders(all []tree.Rendered) (known []tree.Rendered, failures []diag.Finding, unknown []hub.Unknown) {
	for _, rendered := range all {
		if rendered.Failure != nil {
			failure := *rendered.Failure
			failure.Severity, failure.Hint = diag.Error, "Argo CD would report a ComparisonError and sync nothing"
			failures = append(failures, failure)
		}
		if rendered.Unknown != nil {
			unknown = append(unknown, *rendered.Unknown)
		}
		if rendered.HasAllResources() {
			known = append(known, rendered)
		}
	}
	return known, failures, unknown
}

func (a *app) writeApplications(dir string, all []tree.Rendered, format string) error {
	files := lists.Map(all, func(rendered tree.Rendered) outdir.File {
		write := func(w io.Writer) error { return report.Manifests(w, tree.Applied([]tree.Rendered{rendered}), format) }
		return outdir.File{Name: outdir.FileName(rendered.Application.Identity(), format), Write: write}
	})
	changes, err := outdir.PlanFiles(dir, "render", files)
	if err != nil {
		return err
	}
	if err := changes.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(a.Err, "%s holds the resources of %s\n", dir, report.Count(len(all), "Application"))
	return nil
}
