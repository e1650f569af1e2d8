// Package diff opens and evaluates the two revisions of a change, and has package plan compare them.
package diff

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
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
	Now     time.Time // when the change is taken to be merged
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
func (r Request) Run(ctx context.Context) (*plan.Plan, *tree.Revision, error) {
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

func (r Request) runOnFolder(ctx context.Context) (*plan.Plan, *tree.Revision, error) {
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
	head.Repository = before.withoutNested(head.Repository)
	if err := r.evaluateBoth(ctx, before, head); err != nil || hasNewErrors(before, head) {
		return nil, head, err
	}
	p, err := r.planFor(ctx, before, head)
	return p, head, err
}

// clustersNotInBase is for the change that adopts Roster. A cluster that the base's tree does not show may be
// on the hub all the same, with other labels.
func clustersNotInBase(before *base, head *tree.Revision) []string {
	missing := lists.Filter(head.Registry.Clusters, func(c *hub.Cluster) bool { return before.Registry.Get(c.Key) == nil })
	return lists.Map(missing, func(c *hub.Cluster) string { return c.Key })
}

func (r Request) planFor(ctx context.Context, before *base, head *tree.Revision) (*plan.Plan, error) {
	files, err := before.changedFiles(head)
	if err != nil {
		return nil, err
	}
	if !before.Valid() || before.IsPastLimit() {
		return plan.WithoutBase(ctx, head, files, firstError(before.Findings))
	}
	request := plan.Request{Changes: before.changes, Files: files, Now: r.Now}
	if r.ReadHub != nil {
		request.Live, err = r.ReadHub(ctx, before.Fleet.Namespace)
		if err != nil {
			return nil, err
		}
	}
	p, err := plan.Make(ctx, request)
	if err != nil {
		return nil, err
	}
	if keys := before.changeTo(head).DescriptionEdits(); len(keys) > 0 {
		p.Notes = append(p.Notes, plan.Note{Kind: plan.DescriptionEdited, Subject: strings.Join(keys, ", ")})
	}
	p.Notes = append(before.notes, p.Notes...)
	p.Unknown = append(plan.UnparsedInBase(before.Revision, head), p.Unknown...)
	if clusters := clustersNotInBase(before, head); before.withoutRoster && len(clusters) > 0 {
		unknown := hub.Unknown{Subject: hub.EarlierClusters, Reason: hub.NoRosterInBase, Clusters: clusters, Touched: true}
		p.Unknown = slices.Insert(p.Unknown, 0, unknown)
		// The Applications on those clusters are new only to Roster, and may have been failing all along.
		p.Broken = slices.DeleteFunc(p.Broken, func(b plan.Breakage) bool { return slices.Contains(clusters, b.Cluster) })
	}
	if diag.HasErrors(before.Findings) && !diag.HasErrors(head.Findings) {
		p.Notes = append(p.Notes, plan.Note{Kind: plan.BaseHasErrors, Subject: firstError(before.Findings)})
	}
	return p, nil
}

func firstError(findings []diag.Finding) string {
	f := findings[slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })]
	return f.Position.String() + ": " + f.Sentence()
}
