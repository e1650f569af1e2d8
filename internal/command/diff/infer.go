package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/revisions"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// This file is for a repository that has no roster of its own: one is inferred, or it is in another repository.

// ErrNoApplications is returned for a repository that has neither a roster nor anything to infer one from.
var ErrNoApplications = errors.New("found no roster, and no Application or ApplicationSet; name a roster's file or folder, " +
	"start one with `roster init`, or pass diff the repository that has the Applications with --fleet")

// Rosters returns the files of a repository that are rosters by their names and their keys, apart from examples.
func Rosters(files repo.Repository) ([]string, error) {
	names, err := files.Names()
	return lists.Filter(names, func(name string) bool {
		return slices.Contains(workspace.FileNames, path.Base(name)) && !infer.IsInExample(name) && tree.LooksLikeRoster(files.FS, name)
	}), err
}

// RefuseOtherRoster keeps a wrong PATH from passing for a repository without a roster.
func RefuseOtherRoster(w workspace.Workspace, files repo.Repository) error {
	rosters, err := Rosters(files)
	if len(rosters) > 0 {
		return fmt.Errorf("%s has no roster, and %s is one; name its file or folder", w.Show(w.File), w.Show(rosters[0]))
	}
	return err
}

// Infer gives a revision the roster that its files in a folder suggest.
func Infer(ctx context.Context, revision *tree.Revision, folder string, options infer.Options) (*infer.Result, error) {
	options.Scope = []string{folder}
	result, err := infer.Survey(ctx, revision, options)
	if err != nil {
		return nil, err
	}
	return result, revision.ReadRoster(result.Roster(), tree.InferredRoster, generator.Options{})
}

// inferBoth searches the head only if the change may give another result there.
func (r Request) inferBoth(ctx context.Context, before *base, head *tree.Revision) error {
	if err := RefuseOtherRoster(r.Head, head.Repository); err != nil {
		return err
	}
	branches := revisions.Branches{Targets: before.branches}
	options := infer.Options{Evaluation: tree.Options{Branches: branches, Downloads: r.downloadsFor(ctx, before, branches)}}
	ofBase, err := Infer(ctx, before.Revision, r.Head.File, options)
	if err != nil {
		return err
	}
	files, err := before.changedFiles(head)
	if err != nil {
		return err
	}

	ofHead := ofBase
	mayDiffer := func(file plan.File) bool {
		return ofBase.MayDifferAfter(file.Path, file.Change != plan.Update, head.Repository.FS)
	}
	if slices.ContainsFunc(files, mayDiffer) {
		options.Earlier = ofBase
		ofHead, err = Infer(ctx, head, r.Head.File, options)
	} else {
		err = head.ReadRoster(ofBase.Roster(), tree.InferredRoster, generator.Options{})
	}
	if err == nil && len(ofBase.Hubs)+len(ofHead.Hubs) == 0 {
		return ErrNoApplications
	}
	if err == nil {
		before.notes = append(before.notes, plan.Note{Kind: plan.Inferred, Subject: ofHead.Assumptions()})
	}
	return err
}

// Fleet is a checkout of the repository that has the Applications, for a change to one that holds only their sources.
type Fleet struct {
	*tree.Revision
	Inferred *infer.Result // nil if it has a roster
}

func (f *Fleet) join(revision *tree.Revision, options generator.Options) error {
	if f.Inferred != nil {
		return revision.JoinFleet(f.Revision, f.Inferred.Roster(), options)
	}
	return revision.JoinFleet(f.Revision, f.Repository.FS, options)
}

func (r Request) joinFleet(before *base, head *tree.Revision) error {
	if urls, _ := head.Repository.Identify(); len(urls) == 0 {
		return errors.New("--fleet needs the URL by which Applications name this repository; add it as a git remote")
	}
	if r.Fleet.Inferred != nil {
		before.notes = append(before.notes, plan.Note{Kind: plan.Inferred, Subject: r.Fleet.Inferred.Assumptions()})
	}
	// The files are compared first, while both sides are still plain commits.
	_, err := before.changedFiles(head)
	before.unmounted = before.Repository
	return cmp.Or(err, r.Fleet.join(before.Revision, r.Options), r.Fleet.join(head, r.Options))
}
