package diff

import (
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// applicationSetChange is what happens to an ApplicationSet.
type applicationSetChange struct {
	before, after *hub.ApplicationSet
	changed       bool
	// removal says whether its parent deletes it, which can happen to one that the head has too.
	removal func() Outcome

	headHasFinalizer bool // on any of its Applications
	headHasUnknown   bool // it has Applications that are unknown, and that the base does not have

	// These tell whether an Application is left alone while only a part of the change has reached the hub.
	withNewSetOnly, withNewClustersOnly func(*hub.Application) bool
}

// removedButNotPruned reports an ApplicationSet that the head does not have, and that goes on running on the hub.
func (set *applicationSetChange) removedButNotPruned() bool {
	return set.after == nil && !set.removal().Harms()
}

// policyOf is the policy that the controller follows for an ApplicationSet, which may be nil.
func (c *comparison) policyOf(set *hub.ApplicationSet) argocd.ApplicationsSync {
	if set == nil || c.ignoresPolicies {
		return argocd.Sync
	}
	return c.head.Settings().Policy(set.Policy)
}

// pairApplicationSets finds the change to each ApplicationSet of either revision.
func (c *comparison) pairApplicationSets() {
	byID, changes := map[hub.ID]*applicationSetChange{}, map[*hub.ApplicationSet]*applicationSetChange{}
	c.sets = changes
	for _, set := range c.base.ApplicationSets {
		change := &applicationSetChange{before: set, changed: true, removal: func() Outcome { return c.removal(&set.Node) }}
		change.withNewClustersOnly = c.evaluatePartialSync(set, c.head.Registry)
		byID[set.ID], changes[set] = change, change
	}
	for _, set := range c.head.ApplicationSets {
		change := byID[set.ID]
		if change == nil {
			change = &applicationSetChange{removal: func() Outcome { return Outcome{} }}
		}
		change.after = set
		change.withNewSetOnly = c.evaluatePartialSync(set, c.base.Registry)
		change.changed = change.before == nil || !object.Equal(change.before.Object["spec"], set.Object["spec"])
		changes[set] = change
	}
	unknownInBase := map[hub.ID]bool{}
	for _, a := range c.base.Applications {
		if a.Opaque {
			unknownInBase[a.ID] = true
		}
	}
	for _, a := range c.head.Applications {
		change := changes[a.ApplicationSet]
		if change == nil {
			continue
		}
		change.headHasFinalizer = change.headHasFinalizer || a.HasFinalizer
		change.headHasUnknown = change.headHasUnknown || a.Opaque && !unknownInBase[a.ID]
	}
}

// evaluatePartialSync runs one revision's ApplicationSet over the other revision's clusters, when it is
// first asked about an Application. A git generator reads the head's files, since those are merged by then.
func (c *comparison) evaluatePartialSync(set *hub.ApplicationSet, clusters *hub.Registry) func(*hub.Application) bool {
	generated := sync.OnceValues(func() (names map[string]bool, failsFor map[*hub.Cluster]bool) {
		names = map[string]bool{}
		if set.Failed {
			return names, nil
		}
		result, err := c.head.Controller(clusters).Generate(c.ctx, set)
		if err != nil {
			c.fail(err)
			return names, nil
		}
		for _, a := range result.Applications {
			names[a.Name] = true
		}
		return names, result.FailsFor
	})
	return func(a *hub.Application) bool {
		names, failsFor := generated()
		// A failing ApplicationSet deletes nothing. Only a failure on the Application's own cluster is sure to
		// last until that cluster has changed too.
		return names[a.Name] || failsFor[a.GeneratedFor] || failsFor[c.counterparts[a.GeneratedFor]]
	}
}
