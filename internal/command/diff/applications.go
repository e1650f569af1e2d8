package diff

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// applications lists the Applications that are created, deleted, updated or at risk, worst first.
func (c *comparison) applications() []*Application {
	changes := slices.DeleteFunc(parallel.Map(c.transitions, c.application), func(a *Application) bool { return a == nil })
	slices.SortStableFunc(changes, func(a, b *Application) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Name, b.Name))
	})
	return changes
}

func (a *Application) rank() int {
	if a.Change == Update && !a.Harms() {
		return len(fates) + 1
	}
	return a.Fate.rank()
}

func (c *comparison) application(t *transition) *Application {
	switch {
	case t.before == nil && t.after.Invalid:
		return nil
	case t.before == nil:
		return c.describe(c.head, t.after, t.after, Create)
	case t.after == nil:
		deleted := c.describe(c.base, t.before, t.before, Delete)
		deleted.Outcome = t.outcome
		return deleted
	}
	hasChangedFields := t.isEdited && len(changedFields("", t.before.Object, t.after.Object)) > 0
	if !hasChangedFields && !t.outcome.Harms() {
		return nil
	}
	updated := c.describe(c.head, t.after, t.before, Update)
	if hasChangedFields {
		updated.before, updated.after = t.before.Object, t.after.Object
	}
	if t.outcome.Fate != Kept {
		updated.Outcome = t.outcome
	}
	return updated
}

// describe names the Application as a revision has it, and finds the causes from the edited one.
func (c *comparison) describe(revision *tree.Revision, a, edited *hub.Application, change Change) *Application {
	return &Application{
		Name: a.Name, Change: change, ApplicationSet: a.ApplicationSetName(), Parent: parentName(&a.Node),
		Cluster: revision.Registry.ClusterKey(a), Causes: c.causes(edited),
	}
}

// causes returns the edits that bear on an Application: to its cluster, to its ApplicationSet, or else to
// something that the ApplicationSet reads. For a plain Application, it is the place where it is written.
func (c *comparison) causes(a *hub.Application) []Cause {
	if a.ApplicationSet == nil {
		if a.Parent != nil {
			return []Cause{{Kind: ParentChanged, Name: a.Parent.Name}}
		}
		return []Cause{{Kind: FileChanged, Name: a.Locate().File}}
	}
	var causes []Cause
	if change := c.clusterChanges[a.GeneratedFor]; change != nil {
		if change.Change != Changed || change.SecretReplaced() || slices.ContainsFunc(change.Details, Detail.GeneratorsSee) {
			causes = append(causes, Cause{Kind: ClusterChanged, Cluster: change})
		}
	}
	name := a.ApplicationSet.Name
	switch set := c.sets[a.ApplicationSet]; {
	case set.after == nil:
		return append(causes, Cause{Kind: ApplicationSetRemoved, Name: name})
	case set.before == nil:
		return append(causes, Cause{Kind: ApplicationSetAdded, Name: name})
	case set.changed:
		return append(causes, Cause{Kind: ApplicationSetChanged, Name: name})
	case set.removal().Harms():
		return append(causes, Cause{Kind: ApplicationSetMoved, Name: name})
	case len(causes) > 0:
		return causes
	case a.GeneratedFor == hub.Local:
		return []Cause{{Kind: LocalClusterChanged}}
	}
	return []Cause{{Kind: GeneratorInputChanged, Name: name}}
}
