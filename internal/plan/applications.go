package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
)

// applicationRows lists the Applications that are created, deleted, updated or at risk, worst first.
func (c *comparison) applicationRows() []*Application {
	rows := slices.DeleteFunc(parallel.Map(c.trace.Applications, c.applicationRow), func(a *Application) bool { return a == nil })
	slices.SortStableFunc(rows, func(a, b *Application) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

// fates are sorted worst first.
var fates = []reconcile.Fate{reconcile.Destroyed, reconcile.AtRisk, reconcile.Kept, ""}

func (a *Application) rank() int {
	if a.Change == Update && !a.Harms() {
		return len(fates)
	}
	return slices.Index(fates, a.Fate)
}

func (c *comparison) applicationRow(a *reconcile.Application) *Application {
	wanted := cmp.Or(a.InHead, a.End)
	switch {
	case a.Start == nil:
		return c.describe(c.trace.Clusters(), a.End, a.End, Create)
	case a.InHead == nil:
		deleted := c.describe(c.base.Registry, a.Start, a.Start, Delete)
		deleted.Outcome, deleted.Stays = a.Outcome, a.Stays
		deleted.leavesUnknownResources = a.Fate == reconcile.Kept && !a.Stays && (a.From == nil || !a.From.Render().HasResources())
		return deleted
	}
	hasChangedFields := a.IsEdited && len(changedFields("", a.Start.Object, wanted.Object)) > 0
	if !hasChangedFields && !a.Harms() {
		return nil
	}
	updated := c.describe(c.head.Registry, wanted, a.Start, Update)
	if hasChangedFields {
		updated.before, updated.after = a.Start.Object, wanted.Object
	}
	if a.Fate != reconcile.Kept {
		updated.Outcome = a.Outcome
	}
	return updated
}

// describe names one version of an Application, and finds the causes from the edited one.
func (c *comparison) describe(clusters *hub.Registry, a, edited *hub.Application, change Change) *Application {
	return &Application{
		Name: a.Name, Change: change, ApplicationSet: a.ApplicationSetName(), Parent: a.ParentID().Name,
		Cluster: clusters.ClusterKey(a), Causes: c.causes(edited),
	}
}

// causes returns the edits that bear on an Application: to its cluster, to its ApplicationSet, or else to
// something that the ApplicationSet reads. For a plain Application, it is the place where it is written.
func (c *comparison) causes(a *hub.Application) (causes []Cause) {
	switch {
	case a.ApplicationSet == nil && a.Parent != nil:
		return []Cause{{Kind: ParentChanged, Name: a.Parent.Name}}
	case a.ApplicationSet == nil:
		return []Cause{{Kind: FileChanged, Name: a.Locate().File}}
	}
	if change := c.changeOf(a.GeneratedFor); change.generatorsSee() {
		causes = append(causes, Cause{Kind: ClusterChanged, Cluster: change})
	}
	switch kind := c.editOf(a.ApplicationSet.ID); {
	case kind != "":
		return append(causes, Cause{Kind: kind, Name: a.ApplicationSet.Name})
	case len(causes) > 0:
		return causes
	case a.GeneratedFor == hub.Local:
		return []Cause{{Kind: LocalClusterChanged}}
	}
	return []Cause{{Kind: GeneratorInputChanged, Name: a.ApplicationSet.Name}}
}

// editOf says what the change does to an ApplicationSet. It is "" for nothing.
func (c *comparison) editOf(id hub.ID) CauseKind {
	return c.sets.Get(id, func() CauseKind {
		before, after := c.trace.ApplicationSet(id)
		switch {
		case before == nil && after == nil:
			return ""
		case after == nil:
			return ApplicationSetRemoved
		case before == nil:
			return ApplicationSetAdded
		case !object.Equal(before.Object["spec"], after.Object["spec"]):
			return ApplicationSetChanged
		case c.trace.Deletes(id):
			return ApplicationSetMoved
		}
		return ""
	})
}
