package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/plan"
)

func diffCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [PATH] [--base REF|DIR]",
		Short: "Show what a change does to Applications and their resources, and what it destroys",
		Long: `Compare the working tree with the branch that it is merged into, or with a folder, and report what merging would do,
worst first. Without a roster, Roster works out the hubs and their roots by itself.
The exit code is 1 when workloads would be destroyed or put at risk, an Application would break, or
the change touches something that could not be checked.`,
		Example: `  roster diff --base origin/main
  roster diff fleet --base origin/main --format markdown
  roster diff --format html > report.html
  roster diff --app 'shop-*' --cluster prod-east --full
  roster diff --safeguard-patch first.patch
  roster diff --fleet ../platform
  roster diff --base HEAD --allow-destroy '*-stage-east'`,
	}
	r := addRosterFlags(a, cmd)
	addRenderFlags(a, cmd)
	base := cmd.Flags().String("base", "", "the git `ref` or the folder to compare with; defaults to the default branch")
	output := addReportFlags(a, cmd)
	threshold := &choice{value: plan.FailOnUnknown, allowed: plan.Thresholds}
	threshold.addTo(cmd, "fail-on", "", "exit with code 1 for this outcome or a worse one")
	allowed := addAllowFlags(cmd)
	trailers := cmd.Flags().Bool("trailers", false,
		"also take patterns from the Roster-Allow-Destroy, Roster-Allow-Broken and Roster-Allow-Unknown lines "+
			"of the commit messages since the base")
	fleet := cmd.Flags().String("fleet", "",
		"check a repository that holds only sources against the Applications of the checkout or the roster at this `path`")
	hubReader := addLiveFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *base == "" && cmd.Flags().Changed("base") { // such as a CI variable that is not set
			return errors.New("--base is empty; name a git ref or a folder, such as --base origin/main")
		}
		if err := cmp.Or(allowed.checkPatterns(), output.check()); err != nil {
			return err
		}
		readHub, err := hubReader()
		if err != nil {
			return err
		}
		w, err := diff.OpenHead(pathArgument(args))
		if err == nil && *base == "" {
			*base, err = diff.DefaultBase(cmd.Context(), w)
		}
		if err != nil {
			return err
		}
		request := diff.Request{
			Head: w, Base: *base, Hub: r.options.Hub, Session: a.session(w.Root), Now: time.Now(), ReadHub: readHub,
		}
		if cmd.Flags().Changed("fleet") {
			request.Fleet, request.Options, err = r.openFleet(cmd.Context(), *fleet)
		} else {
			request.Options = load.GeneratorOptions(w.FS, w.File, r.options)
		}
		if err != nil {
			return err
		}
		result, err := request.Run(cmd.Context())
		if err != nil {
			return err
		}
		p, head := result.Plan, result.Head
		l := load.Roster{Workspace: w, Chosen: head.Hubs()}
		verdict := r.report(l.Shown(without(result.Findings, finding.Unknown)))
		picked, err := load.NamedHub(head, r.options.Hub)
		if p == nil || err != nil {
			return cmp.Or(err, verdict)
		}
		plans := append(plan.Plans{p}, result.Others...)
		a.allowByFlags(plans, allowed)
		if *trailers {
			if err := a.allowByTrailers(cmd.Context(), plans, allowed, w.Root, *base); err != nil {
				return err
			}
		}
		p = plans.Deciding(threshold.value)
		if picked != nil {
			output.filter.Hub = picked.Fleet.HubName
		}
		fails := p.Fails(threshold.value)
		if err := output.write(p, p.Suggestions(threshold.value), w); err != nil {
			return err
		}
		hasWarnings := failsStrict(head.Unknown) || len(p.Highlights(plan.UnreadValue, plan.NoLongerRead)) > 0
		if fails || r.strict && hasWarnings {
			return errFindings
		}
		return verdict
	}
	return cmd
}

// openFleet loads the repository that has the Applications, and returns the options that its roster is read with.
func (r *rosterFlags) openFleet(ctx context.Context, name string) (*diff.Fleet, generator.Options, error) {
	if name == "" { // such as a CI variable that is not set
		return nil, r.options, errors.New("--fleet is empty; name a checkout of the repository that has the Applications")
	}
	r.seed = gotmpl.FirstSeed
	l, err := r.loadHubs(ctx, name)
	if err != nil {
		return nil, r.options, fmt.Errorf("--fleet: %w", err)
	}
	if !l.Valid() {
		return nil, r.options, r.report(l.Shown(l.Findings))
	}
	return &diff.Fleet{Revision: l.Revision, Inferred: l.Inferred}, load.GeneratorOptions(l.FS, l.File, r.options), nil
}
