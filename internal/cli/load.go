package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
)

// reading holds the flags of every command that reads a roster.
type reading struct {
	options generator.Options
	strict  bool
}

func readingFlags(cmd *cobra.Command) *reading {
	r := &reading{}
	cmd.Args = cobra.MaximumNArgs(1)
	hubFlag(cmd, r)
	cmd.Flags().BoolVar(&r.strict, "strict", false, "fail on warnings too")
	return r
}

func hubFlag(cmd *cobra.Command, r *reading) {
	cmd.Flags().StringVar(&r.options.Hub, "hub", "", "see the roster as the platform cluster of this `name` does, where each runs its own Argo CD")
}

// loaded is a roster that has been read.
type loaded struct {
	workspace.Workspace
	*preview.Revision
}

func (r *reading) load(args []string) (loaded, error) {
	w, err := workspace.Open(pathArgument(args))
	if err != nil {
		return loaded{}, err
	}
	revision, err := preview.Generate(preview.OnDisk(w), w.File, r.options)
	return loaded{w, revision}, err
}

// evaluate is load, and then on to the Applications.
func (r *reading) evaluate(args []string) (loaded, error) {
	l, err := r.load(args)
	if err != nil {
		return l, err
	}
	return l, l.Evaluate(nil)
}

// loadValid is load for a command that has nothing to say of an invalid roster but its findings.
func (r *reading) loadValid(a *app, args []string) (loaded, error) {
	l, err := r.load(args)
	if err != nil {
		return l, err
	}
	return l, r.report(a, l.Shown(l.Findings))
}

// report writes findings to stderr, and gives their verdict.
func (r *reading) report(a *app, findings []diag.Finding) error {
	if err := report.FindingsText(a.Err, findings, a.style(a.Err)); err != nil {
		return err
	}
	return r.verdict(findings)
}

func (r *reading) verdict(findings []diag.Finding) error {
	if diag.HasErrors(findings) || r.strict && len(findings) > 0 {
		return errFindings
	}
	return nil
}

// without leaves out the findings that a command covers in its own result.
func without(findings []diag.Finding, rules ...string) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return slices.Contains(rules, f.Rule) })
}
