package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/infer"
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
	cmd.Flags().StringVar(&r.options.Hub, "hub", "", "the `name` of the hub to generate for, or to show, where there are several")
}

// loaded is a roster that has been read. Its revision is that of the hub which --hub names, or else the roster's own.
type loaded struct {
	workspace.Workspace
	*tree.Revision
	hubs     []*tree.Revision // only that one, if --hub names it
	inferred *infer.Result    // nil if the repository has a roster
}

// Shown returns findings as the user sees them: with paths from the working directory, and without secrets.
func (l loaded) Shown(findings []diag.Finding) []diag.Finding {
	if len(findings) == 0 {
		return findings
	}
	return l.Workspace.Shown(tree.Secrets(l.hubs...).Findings(findings))
}

func (r *rosterFlags) load(ctx context.Context, args []string) (loaded, error) {
	w, err := workspace.Open(pathArgument(args))
	if err != nil {
		return loaded{}, err
	}
	session := r.app.session(w.Root)
	session.Seed = r.seed
	revision, err := tree.Generate(repo.OnDisk(ctx, w), w.File, r.options, session)
	return loaded{Workspace: w, Revision: revision, hubs: []*tree.Revision{revision}}, err
}

// loadHubs loads a roster with its otherHubs. For a folder that has none, it infers one.
func (r *rosterFlags) loadHubs(ctx context.Context, name string) (loaded, error) {
	w, err := workspace.Open(name)
	isInferred := false
	if folder, folderErr := workspace.OpenFolder(name); errors.Is(err, fs.ErrNotExist) && folderErr == nil {
		w, err, isInferred = folder, nil, true
	}
	if err != nil {
		return loaded{}, err
	}
	l := loaded{Workspace: w, Revision: tree.Empty(r.app.session(w.Root))}
	l.Repository, l.Session.Seed = repo.OnDisk(ctx, w), r.seed
	if isInferred {
		l.inferred, err = r.infer(ctx, l)
	} else {
		err = l.ReadRoster(w.FS, w.File, r.generatorOptions(w))
	}
	l.hubs = l.Hubs()
	return l, err
}

func (r *rosterFlags) infer(ctx context.Context, l loaded) (*infer.Result, error) {
	if err := diff.RefuseOtherRoster(l.Workspace, l.Repository); err != nil {
		return nil, err
	}
	result, err := diff.Infer(ctx, l.Revision, l.File, infer.Options{})
	if err == nil && len(result.Hubs) == 0 {
		return nil, diff.ErrNoApplications
	}
	return result, err
}

// generatorOptions leaves out --hub where it picks one of the hubs that the roster only describes.
func (r *rosterFlags) generatorOptions(w workspace.Workspace) generator.Options {
	if r.options.Hub == "" {
		return r.options
	}
	plain, err := generator.Generate(w.FS, w.File, generator.Options{})
	if err != nil || plain.Fleet != nil && plain.Fleet.Cluster(r.options.Hub) == nil && len(plain.Fleet.OtherHubs) > 0 {
		return generator.Options{} // with an error, there is no roster to generate from
	}
	return r.options
}

// pickHub returns the hub that --hub names among several, or nil if it names none of them, or one to generate for.
func (r *rosterFlags) pickHub(revision *tree.Revision) (*tree.Revision, error) {
	if r.options.Hub == "" || revision.Fleet == nil || !revision.Valid() || revision.Fleet.Hub != "" {
		return nil, nil
	}
	names := lists.Map(revision.Hubs(), func(each *tree.Revision) string { return each.Fleet.HubName })
	if i := slices.Index(names, r.options.Hub); i >= 0 {
		return revision.Hubs()[i], nil
	}
	return nil, fmt.Errorf("unknown hub %q; %s", r.options.Hub, finding.Suggestion(r.options.Hub, "Hubs", names))
}

// evaluateHubs loads a roster, and works out the Applications of the hub that --hub names, or else of all.
func (r *rosterFlags) evaluateHubs(ctx context.Context, args []string) (loaded, error) {
	return r.loadAndEvaluate(ctx, args, true)
}

// evaluate is evaluateHubs for a command that shows one hub at a time.
func (r *rosterFlags) evaluate(ctx context.Context, args []string) (loaded, error) {
	return r.loadAndEvaluate(ctx, args, false)
}

func (r *rosterFlags) loadAndEvaluate(ctx context.Context, args []string, takesAll bool) (loaded, error) {
	l, err := r.loadHubs(ctx, pathArgument(args))
	if err != nil {
		return l, err
	}
	if l.inferred != nil {
		report.Assumptions(r.app.Err, l.inferred.Assumptions())
	}
	picked, err := r.pickHub(l.Revision)
	switch {
	case err != nil:
		return l, err
	case picked != nil:
		l.Revision, l.hubs = picked, []*tree.Revision{picked}
	case !takesAll && len(l.hubs) > 1:
		report.OnlyFirstHub(r.app.Err, lists.Map(l.hubs, func(each *tree.Revision) string { return each.Fleet.HubName }))
		l.hubs = l.hubs[:1]
	}
	_, err = parallel.Try(l.hubs, func(each *tree.Revision) (struct{}, error) {
		return struct{}{}, each.Evaluate(ctx, tree.Options{NoRender: r.noRender})
	})
	return l, err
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
