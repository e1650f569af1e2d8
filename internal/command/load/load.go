// Package load reads the roster that a command works on, or infers one, and chooses among its hubs.
package load

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Roster is a roster that has been read. Its revision is that of the hub which --hub names, or else the roster's own.
type Roster struct {
	workspace.Workspace
	*tree.Revision
	Chosen   []*tree.Revision // the hubs that the command is about
	Inferred *infer.Result    // nil if the repository has a roster
}

// Request says where a roster is.
type Request struct {
	Workspace  workspace.Workspace // its File is a folder if the roster is to be inferred
	Repository repo.Repository     // the files to read, which an editor may not have saved
	Options    generator.Options
	Session    *tree.Session
}

// Read reads a roster with its otherHubs, and chooses them all. For a folder, it infers one.
func (r Request) Read(ctx context.Context) (Roster, error) {
	roster := Roster{Workspace: r.Workspace, Revision: tree.Empty(r.Session)}
	roster.Repository = r.Repository
	files, file := r.Repository.FS, r.Workspace.File
	var err error
	if info, statErr := fs.Stat(files, file); statErr == nil && info.IsDir() {
		roster.Inferred, err = roster.infer(ctx)
	} else {
		err = roster.ReadRoster(files, file, GeneratorOptions(files, file, r.Options))
	}
	roster.Chosen = roster.Hubs()
	return roster, err
}

func (r Roster) infer(ctx context.Context) (*infer.Result, error) {
	if err := diff.RefuseOtherRoster(r.Workspace, r.Repository); err != nil {
		return nil, err
	}
	result, err := diff.Infer(ctx, r.Revision, r.File, infer.Options{})
	if err == nil && len(result.Hubs) == 0 {
		return nil, diff.ErrNoApplications
	}
	return result, err
}

// GeneratorOptions leaves out --hub where it picks one of the hubs that the roster only describes.
func GeneratorOptions(files fs.FS, file string, options generator.Options) generator.Options {
	if options.Hub == "" {
		return options
	}
	plain, err := generator.Generate(files, file, generator.Options{})
	if err != nil { // there is no roster to generate from
		return generator.Options{}
	}
	if f := plain.Fleet; f != nil && f.Cluster(options.Hub) == nil && len(f.OtherHubs) > 0 {
		return generator.Options{}
	}
	return options
}

// NamedHub returns the hub that --hub names among several, or nil if it names none of them, or one to generate for.
func NamedHub(revision *tree.Revision, name string) (*tree.Revision, error) {
	if name == "" || revision.Fleet == nil || !revision.Valid() || revision.Fleet.Hub != "" {
		return nil, nil
	}
	names := lists.Map(revision.Hubs(), func(each *tree.Revision) string { return each.Fleet.HubName })
	if i := slices.Index(names, name); i >= 0 {
		return revision.Hubs()[i], nil
	}
	return nil, fmt.Errorf("unknown hub %q; %s", name, finding.Suggestion(name, "Hubs", names))
}

// Choose returns the roster with only the hub that --hub names, if it names one.
func (r Roster) Choose(name string) (Roster, error) {
	named, err := NamedHub(r.Revision, name)
	if named != nil {
		r.Revision, r.Chosen = named, []*tree.Revision{named}
	}
	return r, err
}

// EvaluateChosen works out the Applications of the chosen hubs.
func (r Roster) EvaluateChosen(ctx context.Context, options tree.Options) error {
	_, err := parallel.Try(r.Chosen, func(each *tree.Revision) (struct{}, error) {
		return struct{}{}, each.Evaluate(ctx, options)
	})
	return err
}

// WithoutSecrets returns findings in which no value of a Secret of the chosen hubs shows.
func (r Roster) WithoutSecrets(findings []diag.Finding) []diag.Finding {
	if len(findings) == 0 {
		return findings
	}
	return tree.Secrets(r.Chosen...).Findings(findings)
}

// Shown returns findings as the user sees them: with paths from the working directory, and without secrets.
func (r Roster) Shown(findings []diag.Finding) []diag.Finding {
	return r.Workspace.Shown(r.WithoutSecrets(findings))
}
