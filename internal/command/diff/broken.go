package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/preflight"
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
	for _, t := range c.transitions {
		if t.failure != nil {
			add(t.after, *t.failure)
		}
	}
	// A new error in an ApplicationSet that comes out of a render stops it, as one in a file would.
	newErrors := slices.DeleteFunc(slices.Clone(c.head.TreeFindings), c.isOldOrHarmless)
	for _, f := range source.Finish(c.head.Repository.FS, newErrors.AsWarnings()) {
		add(nil, f)
	}
	for _, problem := range c.newSyncProblems() {
		// One at a time, since the report groups like findings by itself.
		for _, f := range source.Finish(c.head.Repository.FS, []diag.Finding{problem.Finding}) {
			add(problem.Application, f)
		}
	}
	return all
}

func (c *comparison) isOldOrHarmless(f diag.Finding) bool {
	return f.Severity != diag.Error || slices.ContainsFunc(c.base.TreeFindings, func(old diag.Finding) bool {
		return old.Rule == f.Rule && old.Message == f.Message
	})
}

func (c *comparison) checker(revision *tree.Revision) *preflight.Checker {
	return c.checkers.Get(revision, func() *preflight.Checker { return revision.Preflight(c.ctx) })
}

// newSyncProblems returns the head's problems that the base does not have. It looks at the base only if the head has any.
func (c *comparison) newSyncProblems() []preflight.Problem {
	if c.base == c.head || c.base.Fleet == nil || c.head.Fleet == nil {
		return nil
	}
	affected := lists.Filter(c.transitions, c.mayBeRefused)
	crowded := c.clustersWithNewResources()
	problems := c.syncProblems(c.head, affected, crowded)
	old := map[preflight.Key]bool{}
	if len(problems) > 0 {
		for _, problem := range c.syncProblems(c.base, affected, crowded) {
			old[problem.Key] = true
		}
	}
	// What a parent declared stays on the hub when it stops rendering, and may still be there when Roster loses sight of it.
	parentFails := slices.ContainsFunc(c.transitions, func(t *transition) bool { return t.failure != nil && c.head.OnHub(t.after) })
	parentIsLost := func() bool { return c.checker(c.head).MayHaveMore && !c.checker(c.base).MayHaveMore }
	problems = slices.DeleteFunc(problems, func(p preflight.Problem) bool {
		repeatsFailure := finding.RevisionConflict.Is(p.Finding) && c.byID[p.Application.ID].failure != nil
		mayExistElsewhere := p.Doubtful && !c.checker(c.base).Has(p) && !c.destinationWasKnown(p)
		return old[p.Key] || repeatsFailure || mayExistElsewhere || p.Doubtful && (parentFails || parentIsLost())
	})
	return append(problems, c.immutableEdits()...)
}

// destinationWasKnown reports an Application that the change sends from a registered cluster to an unknown one.
// The hub's own cluster does not count: a repository that lists no other still has others.
func (c *comparison) destinationWasKnown(p preflight.Problem) bool {
	before := c.byID[p.Application.ID].before
	return finding.MissingDestination.Is(p.Finding) && before != nil && c.base.Registry.DeploysTo(before) != nil && c.base.Registry.HasRemote()
}

// mayBeRefused reports whether the change affects an Application's resources, or what restricts them.
func (c *comparison) mayBeRefused(t *transition) bool {
	switch {
	case t.after == nil || t.after.Opaque || t.after.Invalid:
		return false
	case t.before == nil || len(t.resources) > 0:
		return true
	}
	head := c.checker(c.head)
	return head.Restricts(t.after) && !head.SameRestrictions(t.after, c.checker(c.base), t.before)
}

// clustersWithNewResources returns where an Application starts to sync a resource, which another may sync too.
func (c *comparison) clustersWithNewResources() map[hub.Address]bool {
	clusters := map[hub.Address]bool{}
	for _, t := range c.transitions {
		for _, r := range t.resources {
			if r.Change == Create {
				clusters[r.address] = true
			}
		}
	}
	return clusters
}

func (c *comparison) syncProblems(revision *tree.Revision, affected []*transition, crowded map[hub.Address]bool) []preflight.Problem {
	var own, neighbours []*hub.Application
	for _, t := range affected {
		if revision == c.head {
			own = append(own, t.after)
		} else if t.before != nil {
			own = append(own, t.before)
		}
	}
	if len(crowded) > 0 {
		neighbours = slices.DeleteFunc(slices.Clone(revision.Applications), func(a *hub.Application) bool {
			return !crowded[locate(revision, a).address]
		})
	}
	checker := c.checker(revision)
	ofResources := parallel.Map(c.renderExactly(revision, own), func(r preflight.Rendered) []preflight.Problem {
		r.HadResources = revision == c.head && len(c.byID[r.Application.ID].resources) > 0
		return checker.CheckResources(r)
	})
	return slices.Concat(checker.Declared(), slices.Concat(ofResources...), checker.Shared(c.renderExactly(revision, neighbours)))
}

// renderExactly leaves out the Applications whose resources are not known.
func (c *comparison) renderExactly(revision *tree.Revision, applications []*hub.Application) []preflight.Rendered {
	all, err := revision.RenderAll(c.ctx, applications)
	if err != nil {
		c.fail(err)
		return nil
	}
	return tree.Exact(all)
}

func (c *comparison) immutableEdits() []preflight.Problem {
	var all []preflight.Problem
	for _, t := range c.transitions {
		for _, r := range t.resources {
			if t.after != nil && r.Change == Update && r.immutableField != "" && !preflight.Ignores(t.after, r.ResourceKey, r.immutableField) {
				all = append(all, preflight.Immutable(t.after, hub.Placed{Key: r.ResourceKey, Resource: r.after.Resource}, r.immutableField))
			}
		}
	}
	return all
}

// changedImmutableField returns the path of a field of an updated resource that cannot be changed, or "".
func (c *comparison) changedImmutableField(r *Resource) string {
	if r.after.Role != argocd.Ordinary || !preflight.HasImmutableFields(r.GroupKind) {
		return ""
	}
	return preflight.ChangedImmutableField(r.GroupKind, r.before.Object(), r.after.Object())
}
