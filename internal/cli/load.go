package cli

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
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
	cmd.Flags().StringVar(&r.options.Hub, "hub", "",
		"the `name` of the hub to generate for, or to show, where there are several")
}

func (r *rosterFlags) load(ctx context.Context, args []string) (load.Roster, error) {
	w, err := workspace.Open(pathArgument(args))
	if err != nil {
		return load.Roster{}, err
	}
	revision, err := tree.Generate(repo.OnDisk(ctx, w), w.File, r.options, r.session(w))
	return load.Roster{Workspace: w, Revision: revision, Chosen: []*tree.Revision{revision}}, err
}

// loadHubs loads a roster with its otherHubs. For a folder that has none, it infers one.
func (r *rosterFlags) loadHubs(ctx context.Context, name string) (load.Roster, error) {
	w, err := workspace.Open(name)
	if folder, folderErr := workspace.OpenFolder(name); errors.Is(err, fs.ErrNotExist) && folderErr == nil {
		w, err = folder, nil
	}
	if err != nil {
		return load.Roster{}, err
	}
	request := load.Request{Workspace: w, Repository: repo.OnDisk(ctx, w), Options: r.options, Session: r.session(w)}
	return request.Read(ctx)
}

func (r *rosterFlags) session(w workspace.Workspace) *tree.Session {
	session := r.app.session(w.Root)
	session.Seed = r.seed
	return session
}

// evaluateHubs loads a roster, and works out the Applications of the hub that --hub names, or else of all.
func (r *rosterFlags) evaluateHubs(ctx context.Context, args []string) (load.Roster, error) {
	return r.loadAndEvaluate(ctx, args, true)
}

// evaluate is evaluateHubs for a command that shows one hub at a time.
func (r *rosterFlags) evaluate(ctx context.Context, args []string) (load.Roster, error) {
	return r.loadAndEvaluate(ctx, args, false)
}

func (r *rosterFlags) loadAndEvaluate(ctx context.Context, args []string, takesAll bool) (load.Roster, error) {
	l, err := r.loadHubs(ctx, pathArgument(args))
	if err != nil {
		return l, err
	}
	if l.Inferred != nil {
		report.Assumptions(r.app.Err, l.Inferred.Assumptions())
	}
	l, err = l.Choose(r.options.Hub)
	if err != nil {
		return l, err
	}
	if !takesAll && len(l.Chosen) > 1 {
		names := lists.Map(l.Chosen, func(each *tree.Revision) string { return each.Fleet.HubName })
		report.OnlyFirstHub(r.app.Err, names)
		l.Chosen = l.Chosen[:1]
	}
	return l, l.EvaluateChosen(ctx, tree.Options{NoRender: r.noRender})
}

// loadValid loads a roster and reports its findings. It fails if the roster is invalid.
func (r *rosterFlags) loadValid(ctx context.Context, args []string) (load.Roster, error) {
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
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool {
		return slices.Contains(rules, finding.Named(f.Rule))
	})
}

// failsStrict reports whether --strict fails on any of the unknowns. It does not on those that come out of a render.
func failsStrict(unknowns []hub.Unknown) bool {
	return slices.ContainsFunc(unknowns, func(u hub.Unknown) bool { return !u.Rendered })
}

// onRoster is a command's RunE, which loads the roster first.
func onRoster(
	read func(context.Context, []string) (load.Roster, error), run func(context.Context, load.Roster) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		l, err := read(cmd.Context(), args)
		if err != nil {
			return err
		}
		return run(cmd.Context(), l)
	}
}
