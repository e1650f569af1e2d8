// Package diff compares two revisions of a roster, and says what merging would do to running workloads.
// The result is data: package report turns it into sentences.
package diff

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Request is a roster on disk, and what to compare it with.
type Request struct {
	Head    workspace.Workspace
	Base    string // a folder or a git ref
	Options generator.Options
	Session *tree.Session
	// ReadHub is set for a plan that starts from the live hub. It reads Argo CD's namespace.
	ReadHub func(ctx context.Context, namespace string) (*live.State, error)
}

// DefaultBase is the default branch of the checkout that holds a roster.
func DefaultBase(ctx context.Context, head workspace.Workspace) (string, error) {
	if ref := gitfs.Checkout(head.Root).DefaultRef(ctx); ref != "" {
		return ref, nil
	}
	return "", errors.New("diff needs --base, such as --base origin/main, where git knows no default branch")
}

// Run compares the head with the base. The plan is nil when the head has errors that the base does not.
func (r Request) Run(ctx context.Context) (*Plan, *tree.Revision, error) {
	r.Session.Seed = gotmpl.FirstSeed
	isFolder, err := r.baseIsFolder(ctx)
	if err != nil {
		return nil, nil, err
	}
	if isFolder {
		return r.runOnFolder(ctx)
	}
	return r.runInGit(ctx)
}

func (r Request) runOnFolder(ctx context.Context) (*Plan, *tree.Revision, error) {
	if _, err := workspace.FileAt(r.Head.Show(r.Head.File)); err != nil {
		return nil, nil, err
	}
	var head *tree.Revision
	var before *base
	var reading errgroup.Group
	reading.Go(func() (err error) {
		head, err = tree.Generate(repo.OnDisk(ctx, r.Head), r.Head.File, r.Options, r.Session)
		return err
	})
	reading.Go(func() (err error) {
		before, err = r.folderBase(ctx)
		return err
	})
	err := reading.Wait()
	if before != nil {
		defer before.close()
	}
	if err != nil {
		return nil, nil, err
	}
	return r.evaluateAndPlan(ctx, before, head)
}

func (r Request) evaluateAndPlan(ctx context.Context, before *base, head *tree.Revision) (*Plan, *tree.Revision, error) {
	if err := r.evaluateBoth(ctx, before, head); err != nil || hasNewErrors(before.Revision, head) {
		return nil, head, err
	}
	plan, err := r.planFor(ctx, before, head)
	return plan, head, err
}

// clustersNotInBase is for the change that adopts Roster. A cluster that the base's tree does not show may be
// on the hub all the same, with other labels.
func clustersNotInBase(before *base, head *tree.Revision) []hub.Unknown {
	inBase := map[string]bool{}
	for _, cluster := range before.Registry.Clusters {
		inBase[cluster.Key] = true
	}
	unknown := hub.Unknown{Subject: hub.EarlierClusters, Reason: hub.NoRosterInBase, Touched: true}
	for _, cluster := range head.Registry.Clusters {
		if !inBase[cluster.Key] {
			unknown.Clusters = append(unknown.Clusters, cluster.Key)
		}
	}
	if len(unknown.Clusters) == 0 {
		return nil
	}
	return []hub.Unknown{unknown}
}

func (r Request) planFor(ctx context.Context, before *base, head *tree.Revision) (*Plan, error) {
	if !before.Valid() || before.IsPastLimit() {
		plan, err := Compare(ctx, head, head, Options{SameFiles: true})
		if err != nil {
			return nil, err
		}
		everything := hub.Unknown{Subject: hub.EveryChange, Reason: hub.BaseInvalid, Detail: firstError(before.Findings), Touched: true}
		plan.BaseInvalid, plan.Unknown = true, slices.Insert(plan.Unknown, 0, everything)
		return plan, nil
	}
	// A copy of the roster's folder alone has its files under other names, and says nothing of the rest.
	hasOtherLayout := before.files == nil && before.Fleet != nil && before.Fleet.File != head.Fleet.File
	plan, err := r.compare(ctx, before.Revision, head, Options{SameFiles: before.sharesFiles || hasOtherLayout})
	if err != nil {
		return nil, err
	}
	plan.Notes = append(before.notes, plan.Notes...)
	plan.Unknown = append(unparsedInBase(before, head), plan.Unknown...)
	if before.withoutRoster {
		unknown := clustersNotInBase(before, head)
		plan.Unknown = append(unknown, plan.Unknown...)
		// The Applications on those clusters are new only to Roster, and may have been failing all along.
		plan.Broken = slices.DeleteFunc(plan.Broken, func(b Breakage) bool {
			return len(unknown) > 0 && slices.Contains(unknown[0].Clusters, b.Cluster)
		})
	}
	if diag.HasErrors(before.Findings) && !diag.HasErrors(head.Findings) {
		plan.Notes = append(plan.Notes, Note{Kind: BaseHasErrors, Subject: firstError(before.Findings)})
	}
	return plan, nil
}

func firstError(findings []diag.Finding) string {
	f := findings[slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })]
	return f.Position.String() + ": " + f.Sentence()
}
