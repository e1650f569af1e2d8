// Package diff opens and evaluates the two revisions of a change, and has package plan compare them.
package diff

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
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
	Fleet   *Fleet    // nil unless the Applications are in another repository
	Hub     string    // the one that ReadHub reads, if it is one of otherHubs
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

// Result is what a change comes to.
type Result struct {
	Plan     *plan.Plan // nil when the head has errors that the base does not
	Head     *tree.Revision
	Findings []diag.Finding // of the head's hubs
	// Others are the plans for the other platform clusters, where each runs Argo CD. The change must pass them too.
	Others []*plan.Plan

	base *tree.Revision // nil without a comparison
}

// Run compares the head with the base.
func (r Request) Run(ctx context.Context) (Result, error) {
	r.Session.Seed = gotmpl.FirstSeed
	result, err := r.compare(ctx)
	if err != nil || result.Plan == nil {
		return result, err
	}
	return r.withOtherInstallations(ctx, result)
}

func (r Request) compare(ctx context.Context) (Result, error) {
	isFolder, err := r.baseIsFolder(ctx)
	if err != nil {
		return Result{}, err
	}
	if isFolder {
		return r.runOnFolder(ctx)
	}
	return r.runInGit(ctx)
}

func (r Request) runOnFolder(ctx context.Context) (Result, error) {
	_, missing := workspace.FileAt(r.Head.Show(r.Head.File))
	hasNoRoster := r.Fleet != nil || missing != nil && isFolder(r.Head.FS, r.Head.File) && rosterIn(r.Base, r.Head.File) == ""
	if missing != nil && !hasNoRoster {
		return Result{}, missing
	}
	head := tree.Empty(r.Session)
	head.Repository = repo.OnDisk(ctx, r.Head)
	var before *base
	var reading errgroup.Group
	if !hasNoRoster {
		reading.Go(func() error { return head.ReadRoster(head.Repository.FS, r.Head.File, r.Options) })
	}
	reading.Go(func() (err error) {
		before, err = r.folderBase(ctx, hasNoRoster)
		return err
	})
	err := reading.Wait()
	if before != nil {
		defer before.close()
	}
	if err != nil {
		return Result{}, err
	}
	head.Repository = before.withoutNested(head.Repository)
	for _, each := range head.Hubs() {
		each.Repository = head.Repository
	}
	if hasNoRoster {
		before.borrow()
		before.Repository.Identify = head.Repository.Identify
	}
	if err := r.evaluateBoth(ctx, before, head); err != nil {
		return Result{}, err
	}
	if len(before.newErrors()) > 0 {
		return before.withoutComparison(head)
	}
	p, err := r.planFor(ctx, before, head)
	return before.result(p, head), err
}

func (b *base) result(p *plan.Plan, head *tree.Revision) Result {
	return Result{Plan: p, Head: head, Findings: b.findingsOfHead(), base: b.Revision}
}

func isFolder(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// withoutComparison is the result of a change that adds an error. With a roster of its own, the errors are all there is.
func (b *base) withoutComparison(head *tree.Revision) (Result, error) {
	if !b.isBorrowed || !head.Valid() {
		return Result{Head: head, Findings: tree.FindingsOf(head.Hubs())}, nil
	}
	files, err := b.changedFiles(head)
	errors := head.WithoutSecrets(source.Finish(head.Repository.FS, b.newErrors()))
	p := plan.WithNewErrors(b.changeTo(head), files, errors)
	p.Notes = b.notes
	return Result{Plan: p, Head: head}, err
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
	if !before.Valid() || slices.ContainsFunc(before.Hubs(), (*tree.Revision).IsPastLimit) {
		return plan.WithoutBase(ctx, head, files, firstError(tree.FindingsOf(before.Hubs())))
	}
	request := plan.Request{Changes: before.hubs[0].changes, Files: files, Now: r.Now}
	request.OtherHubs = lists.Map(before.hubs[1:], func(h *hubPair) []tree.Change { return h.changes })
	if r.ReadHub != nil {
		request.LiveHub = max(0, slices.IndexFunc(before.hubs, func(h *hubPair) bool { return h.Head.Fleet.HubName == r.Hub }))
		request.Live, err = r.ReadHub(ctx, before.hubs[request.LiveHub].Base.Fleet.Namespace)
		if err != nil {
			return nil, err
		}
	}
	p, err := plan.Make(ctx, request)
	if err != nil {
		return nil, err
	}
	if keys := before.descriptionEdits(); len(keys) > 0 && !before.isBorrowed {
		p.Notes = append(p.Notes, plan.Note{Kind: plan.DescriptionEdited, Subject: strings.Join(keys, ", ")})
	}
	p.Notes = append(before.notes, p.Notes...)
	for _, h := range before.hubs {
		p.Unknown = append(plan.UnparsedInBase(h.Base, h.Head), p.Unknown...)
	}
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
