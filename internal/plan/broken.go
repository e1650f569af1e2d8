package plan

import (
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/preflight"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// broken lists what the change keeps from rendering or syncing.
func (c *comparison) broken() []Breakage {
	var all []Breakage
	add := func(a *hub.Application, f diag.Finding) {
		breakage := Breakage{Finding: f}
		if a != nil {
			breakage.Application, breakage.Cluster = a.Name, c.head.Registry.ClusterKey(a)
			breakage.ApplicationSet = a.ApplicationSetName()
		}
		all = append(all, breakage)
	}
	for _, a := range c.trace.Applications {
		if a.Failure != nil {
			add(a.End, *a.Failure)
		}
	}
	// A new error in an ApplicationSet that comes out of a render stops it, as one in a file would.
	identity := func(f diag.Finding) [2]string { return [2]string{f.Rule, f.Message} }
	isOld := lists.SetOf(lists.Map(c.base.TreeFindings, identity))
	isOldOrHarmless := func(f diag.Finding) bool { return f.Severity != diag.Error || isOld[identity(f)] }
	newErrors := slices.DeleteFunc(slices.Clone(c.head.TreeFindings), isOldOrHarmless)
	for _, f := range c.head.Lines.FinishChange(c.base.Lines, newErrors.AsWarnings()) {
		add(nil, f)
	}
	// One at a time, since the report groups like findings by itself.
	addUnlessSilenced := func(a *hub.Application, f diag.Finding) {
		for _, finished := range c.head.Lines.FinishChange(c.base.Lines, []diag.Finding{f}) {
			add(a, finished)
		}
	}
	for _, problem := range c.newSyncProblems() {
		addUnlessSilenced(problem.Application, problem.Finding)
	}
	onClusters, err := c.trace.Problems()
	c.Fail(err)
	for _, problem := range onClusters {
		addUnlessSilenced(problem.Application, problem.Finding)
	}
	return all
}

func (c *comparison) checker(revision *tree.Revision) *preflight.Checker {
	return c.checkers.Get(revision, func() *preflight.Checker { return revision.Preflight(c.ctx) })
}

// newSyncProblems returns the head's problems that the base does not have. It looks at the base only if the head has any.
func (c *comparison) newSyncProblems() []preflight.Problem {
	if c.base == c.head {
		return nil
	}
	affected := lists.Filter(c.trace.Applications, c.mayBeRefused)
	clusters := c.clustersWithNewResources()
	problems := c.syncProblems(c.head, affected, clusters)
	old := sync.OnceValue(func() map[preflight.Key]bool {
		return lists.SetOf(lists.Map(c.syncProblems(c.base, affected, clusters), func(p preflight.Problem) preflight.Key { return p.Key }))
	})
	// What a parent declared stays on the hub when it stops rendering, and may still be there when Roster loses sight of it.
	parentFails := slices.ContainsFunc(c.trace.Applications, func(a *reconcile.Application) bool { return a.Failure != nil && a.To.OnHub })
	parentIsLost := func() bool { return c.checker(c.head).MayHaveMore && !c.checker(c.base).MayHaveMore }
	problems = slices.DeleteFunc(problems, func(p preflight.Problem) bool {
		repeatsFailure := finding.RevisionConflict.Is(p.Finding) && c.failsToRender(p.Application)
		mayExistElsewhere := p.MayExistOutsideGit && !c.checker(c.base).Has(p) && !c.destinationWasKnown(p)
		return old()[p.Key] || repeatsFailure || mayExistElsewhere || p.MayExistOutsideGit && (parentFails || parentIsLost())
	})
	return slices.Concat(problems, c.lockOuts())
}

func (c *comparison) failsToRender(a *hub.Application) bool {
	traced := c.applications[a.ID]
	return traced != nil && traced.Failure != nil
}

// destinationWasKnown reports an Application that the change sends from a registered cluster to an unknown one.
// The hub's own cluster does not count: a repository that lists no other still has others.
func (c *comparison) destinationWasKnown(p preflight.Problem) bool {
	a := c.applications[p.Application.ID]
	wasRegistered := a != nil && a.Start != nil && c.base.Registry.DeploysTo(a.Start) != nil
	return finding.MissingDestination.Is(p.Finding) && wasRegistered && c.base.Registry.HasRemote()
}

// mayBeRefused reports whether the change affects an Application's resources, or what restricts them.
func (c *comparison) mayBeRefused(a *reconcile.Application) bool {
	switch {
	case a.InHead == nil || a.InHead.IsPlaceholder || a.InHead.Invalid:
		return false
	case a.Start == nil || a.Syncs:
		return true
	}
	head := c.checker(c.head)
	return head.Restricts(a.InHead) && !head.SameRestrictions(a.InHead, c.checker(c.base), a.Start)
}

// clustersWithNewResources returns where an Application starts to sync a resource, which another may sync too.
func (c *comparison) clustersWithNewResources() map[string]bool {
	isNew := func(e *reconcile.Event) bool {
		return e.Action == reconcile.Create && e.Application.Kind == argocd.KindApplication
	}
	return lists.SetOf(lists.Map(lists.Filter(c.trace.Resources, isNew), func(e *reconcile.Event) string { return e.After.Source.Cluster }))
}

func (c *comparison) syncProblems(revision *tree.Revision, affected []*reconcile.Application, clusters map[string]bool) []preflight.Problem {
	var own, neighbours []*hub.Application
	for _, a := range affected {
		if revision == c.head {
			own = append(own, a.InHead)
		} else if a.Start != nil {
			own = append(own, a.Start)
		}
	}
	if len(clusters) > 0 {
		neighbours = lists.Filter(revision.Applications, func(a *hub.Application) bool {
			change := c.clusterChanges[revision.Registry.ClusterKey(a)]
			return clusters[revision.Registry.ClusterKey(a)] || change != nil && clusters[change.Name]
		})
	}
	checker := c.checker(revision)
	ofResources := parallel.Map(c.renderExactly(revision, own), func(r preflight.Rendered) []preflight.Problem {
		if len(r.Resources) == 0 && revision == c.head && len(c.events[r.Application.ID]) > 0 {
			return preflight.Empty(r.Application)
		}
		return checker.CheckResources(r)
	})
	return slices.Concat(checker.Declared(), slices.Concat(ofResources...), checker.Shared(c.renderExactly(revision, neighbours)))
}

// renderExactly leaves out the Applications whose resources are not known.
func (c *comparison) renderExactly(revision *tree.Revision, applications []*hub.Application) []preflight.Rendered {
	all, err := revision.RenderAll(c.ctx, applications)
	c.Fail(err)
	return tree.Exact(all)
}

// lockOuts returns the changes to Argo CD's own objects that stop it.
func (c *comparison) lockOuts() (all []preflight.Problem) {
	for _, e := range c.trace.Resources {
		isOfArgoCD := e.Before.Resource != nil && e.Before.Source.OnHub && e.Namespace == c.head.Fleet.Namespace
		switch {
		case isOfArgoCD && e.Action == reconcile.Delete:
			all = append(all, c.checker(c.head).LockOuts(e.Before.Resource, nil)...)
		case isOfArgoCD && e.Action == reconcile.Update:
			all = append(all, c.checker(c.head).LockOuts(e.Before.Resource, e.After.Resource)...)
		}
	}
	return all
}
