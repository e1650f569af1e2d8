package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
)

// rosterFlags are the flags of every command that reads a roster.
type rosterFlags struct {
	app      *app
	options  generator.Options
	strict   bool
	noRender bool
	seed     gotmpl.Seed // for a command that prints no manifest
}

func addRosterFlags(a *app, cmd *cobra.Command) *rosterFlags {
	r := &rosterFlags{app: a}
	cmd.Args = cobra.MaximumNArgs(1)
	hubFlag(cmd, r)
	cmd.Flags().BoolVar(&r.strict, "strict", false, "fail on warnings too")
	return r
}

func hubFlag(cmd *cobra.Command, r *rosterFlags) {
	cmd.Flags().StringVar(&r.options.Hub, "hub", "", "generate for the hub with this `name`, when several platform clusters each run Argo CD")
}

// loaded is a roster that has been read.
type loaded struct {
	workspace.Workspace
	*tree.Revision
}

// Shown returns findings as the user sees them: with paths from the working directory, and without secrets.
func (l loaded) Shown(findings []diag.Finding) []diag.Finding {
	return l.Workspace.Shown(l.WithoutSecrets(findings))
}

func (r *rosterFlags) load(ctx context.Context, args []string) (loaded, error) {
	w, err := workspace.Open(pathArgument(args))
	if err != nil {
		return loaded{}, err
	}
	session := r.app.session(w.Root)
	session.Seed = r.seed
	revision, err := tree.Generate(repo.OnDisk(ctx, w), w.File, r.options, session)
	return loaded{w, revision}, err
}

// evaluate loads a roster, and works out its Applications.
func (r *rosterFlags) evaluate(ctx context.Context, args []string) (loaded, error) {
	l, err := r.load(ctx, args)
	if err != nil {
		return l, err
	}
	return l, l.Evaluate(ctx, tree.Options{NoRender: r.noRender})
}

// loadValid loads a roster and reports its findings. It fails if the roster is invalid.
func (r *rosterFlags) loadValid(ctx context.Context, args []string) (loaded, error) {
	l, err := r.load(ctx, args)
	if err != nil {
		return l, err
	}
	return l, r.report(l.Shown(l.Findings))
}

// report writes findings to stderr, and returns errFindings if they fail the run.
func (r *rosterFlags) report(findings []diag.Finding) error {
	if err := report.FindingsText(r.app.Err, findings, r.app.style(r.app.Err)); err != nil {
		return err
	}
	return r.verdict(findings)
}

func (r *rosterFlags) verdict(findings []diag.Finding) error {
	if diag.HasErrors(findings) || r.strict && len(findings) > 0 {
		return errFindings
	}
	return nil
}

// without leaves out the findings that a command covers in its own result.
func without(findings []diag.Finding, rules ...*finding.Rule) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return slices.Contains(rules, finding.Named(f.Rule)) })
}

// failsStrict reports whether --strict fails on any of the unknowns. It does not on those that come out of a render.
func failsStrict(unknowns []hub.Unknown) bool {
	return slices.ContainsFunc(unknowns, func(u hub.Unknown) bool { return !u.Rendered })
}

// onRoster is a command's RunE, which loads the roster first.
func onRoster(
	load func(context.Context, []string) (loaded, error), run func(context.Context, loaded) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		l, err := load(cmd.Context(), args)
		if err != nil {
			return err
		}
		return run(cmd.Context(), l)
	}
}
