package needs

import (
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// change is one cluster before and after.
type change struct {
	*Graph
	before, after         []Object
	had, has              providers
	podsBefore, podsAfter workloadsByLabel
	old                   map[kube.ResourceKey]*kube.Resource
	edited                []Object // or new
}

// Check returns the problems that a change brings to a cluster. With nothing before, it returns those that the
// objects would have on a new cluster.
func (g *Graph) Check(before, after []Object) []Problem {
	c := &change{Graph: g, before: before, after: after, had: g.providersAmong(before), has: g.providersAmong(after)}
	c.podsBefore, c.podsAfter = g.workloadsAmong(before), g.workloadsAmong(after)
	c.old = make(map[kube.ResourceKey]*kube.Resource, len(before))
	for _, o := range before {
		c.old[o.Key] = o.Resource
	}
	c.edited = lists.Filter(after, func(o Object) bool { return c.old[o.Key] == nil || c.old[o.Key].Digest != o.Digest })
	for key, all := range c.had {
		if stays := lists.Find(all, func(p provider) bool { return p.lingers }); stays.offer != nil && len(c.has[key]) == 0 {
			stays.Sync = 0
			c.has[key] = []provider{stays}
		}
	}
	var problems []Problem
	for _, o := range after {
		for _, problem := range slices.Concat(c.unmet(o), c.selectsNothing(o)) {
			problems = append(problems, Problem{o, problem})
		}
	}
	return append(problems, c.outOfOrder()...)
}

// usesOf returns what an object needs after the change.
func (c *change) usesOf(o Object) []use {
	n := c.node(o.Resource)
	old := c.old[o.Key]
	isOldJob := o.GroupKind == kube.Job && !o.IsHook() && !o.IsReplaced && old != nil && old.Digest == o.Digest
	hasFinished := isOldJob || o.Sync == 0 && o.IsHook()
	if n.isIdle || hasFinished {
		return nil
	}
	// The API server copies serviceAccountName into an older field, and back when an apply removes it.
	isPatched := old != nil && !o.IsHook() && !o.IsReplaced && o.GroupKind != kube.Job
	if isPatched && n.hasPods && n.account == "" && o.IsBuiltIn() {
		isAccount := func(u use) bool { return u.kind == kube.ServiceAccount }
		return slices.Concat(n.uses, lists.Filter(c.node(old).uses, isAccount))
	}
	return n.uses
}

// unmet returns one problem for each object that is missing, or lacks a key.
func (c *change) unmet(o Object) (problems []kube.Problem) {
	reported := map[kube.ResourceKey]bool{}
	for _, u := range c.usesOf(o) {
		used := u.target(o.Placed)
		if reported[used] || len(c.has.of(o.Placed, u)) > 0 {
			continue
		}
		if problem := c.whyUnmet(o, u); problem != nil && !c.mayBeMadeAnew(used) {
			problem.Rule, problem.Field = finding.StillNeeded, kube.Field(u.at.String())
			problems, reported[used] = append(problems, *problem), true
		}
	}
	return problems
}

// whyUnmet returns nil unless git shows that the object or its key is missing.
func (c *change) whyUnmet(o Object, u use) *kube.Problem {
	used := u.target(o.Placed)
	had, remaining := c.had.of(o.Placed, u), c.has[used]
	part := fmt.Sprintf("the key %q", u.key)
	if u.kind == kube.Service {
		part = "the port " + u.key
	}
	problem := func(hint, format string, args ...any) *kube.Problem {
		return &kube.Problem{Detail: u.at.String() + " " + fmt.Sprintf(format, args...), Hint: hint}
	}
	switch {
	case len(had) > 0 && len(remaining) > 0 && remaining[0].IsDeletedAfter:
		return problem("keep it out of the hooks", "needs %s, which is now a hook that each sync deletes", used.Describe())
	case len(remaining) > 0 && remaining[0].IsDeletedAfter:
		return nil
	case len(had) > 0 && len(remaining) > 0:
		return problem("keep it until nothing uses it", "needs %s of %s, which this change removes", part, used.Describe())
	case len(had) > 0 && u.kind == kube.ServiceAccount && c.node(o.Resource).account == "":
		return problem("write serviceAccountName: default",
			"keeps its old value when it is dropped, and this change deletes %s", used.Describe())
	case len(had) > 0 && had[0].GroupKind != used.GroupKind:
		return problem("keep it, or change this reference too", "needs %s, which %s no longer provides", used.Describe(), had[0].Key.Describe())
	case len(had) > 0:
		return problem("keep it, or change this reference too", "needs %s, which this change deletes", used.Describe())
	case len(remaining) == 0 || slices.ContainsFunc(remaining, func(p provider) bool { return p.mayGain }) || c.wasUnmet(o, u):
		return nil
	}
	return problem(finding.Suggestion(u.key, "It has", lists.Filter(remaining[0].keys, func(key string) bool { return key != "" })),
		"needs %s of %s, which does not have it", part, used.Describe())
}

// wasUnmet reports a key that the object's old version needed too, and that was missing then.
func (c *change) wasUnmet(o Object, u use) bool {
	return len(c.had[u.target(o.Placed)]) > 0 && c.wasUsed(o, u)
}
