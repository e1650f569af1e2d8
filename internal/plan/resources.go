package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
)

// Resource is a change to one object that an Application syncs.
type Resource struct {
	Hub                  string
	Application, Cluster string
	ApplicationSet       string // that generates the Application, or ""
	ClusterLabels        map[string]string
	kube.ResourceKey
	Change            Change
	reconcile.Outcome // of a deletion, or why Argo CD does not apply the change
	// GoesWithApplication is set for a deletion that follows from that of its Application.
	GoesWithApplication bool
	Protected           bool
	Allowed             bool
	Files               []string // the edited ones that cause it
	Difference
	// InManifests is set for a resource of one of the roster's charts, whose diff is in Plan.Objects too.
	InManifests bool
	// Field and Position are set where Kubernetes or an operator does the harm, because of that edit.
	Field    kube.Field
	Position diag.Position

	event *reconcile.Event
}

// Fails reports whether the resource makes the change destructive.
func (r *Resource) Fails() bool { return r.Protected && r.Harms() }

// resourceRows lists the changes to the resources of all Applications, worst first.
func (c *comparison) resourceRows() []*Resource {
	rows := parallel.Map(lists.Filter(c.trace.Resources, hasRow), c.resourceRow)
	slices.SortStableFunc(rows, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Application, b.Application),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

// hasRow is false for most changes to Roster's own objects, since those are under manifests.
func hasRow(e *reconcile.Event) bool {
	wasEmitted, isEmitted := e.Before.Resource != nil && e.Before.Emitted, e.After.Resource != nil && e.After.Emitted
	isTakeover := e.Action == reconcile.Update && wasEmitted != isEmitted
	return isTakeover || !isEmitted && (!wasEmitted || e.Loses())
}

var changeByAction = map[reconcile.Action]Change{
	reconcile.Create: Create, reconcile.Update: Update, reconcile.Keep: Delete, reconcile.Delete: Delete,
	reconcile.Detach: Update,
}

func (c *comparison) resourceRow(e *reconcile.Event) *Resource {
	source := cmp.Or(e.Before.Source, e.After.Source)
	if e.Action == reconcile.Update || e.Action == reconcile.Detach {
		source = e.After.Source
	}
	row := &Resource{
		Application: e.Application.Name, Cluster: source.Cluster, ResourceKey: e.ResourceKey, Change: changeByAction[e.Action],
		Outcome: e.Outcome(), GoesWithApplication: e.By != nil && e.By.Action == reconcile.Finalize,
		Protected: c.protects(e), InManifests: source.Render().IsRosterChart, event: e,
	}
	if a := c.applications[e.Application]; a != nil {
		row.ApplicationSet = cmp.Or(a.InHead, a.Start, a.End).ApplicationSetName()
	}
	if e.Before.Resource == nil {
		row.Change = Create
	}
	if e.Edit != nil {
		row.Field, row.Position = e.Edit.Field, c.trace.Locate(*e.Edit)
	}
	return row
}

func (r *Resource) rank() int {
	switch {
	case r.Fails():
		return slices.Index(fates, r.Fate)
	case r.Change == Delete:
		return len(fates) + slices.Index(fates, r.Fate)
	}
	return 2 * len(fates)
}

// protects reports whether deleting a resource fails the check.
func (c *comparison) protects(e *reconcile.Event) bool {
	m := cmp.Or(e.Before, e.After)
	// What the deletion of one of the hub's own objects takes along counts instead.
	if m.Emitted || m.Source.OnHub && (m.IsArgoCDObject() || m.MayRegisterCluster()) {
		return false
	}
	if e.Action == reconcile.Detach { // what it loses counts, whatever its kind
		isProtected, isListed := e.InProtectList(c.head.Fleet.Protect)
		return isProtected || !isListed
	}
	return m.IsProtected(c.head.Fleet.Protect) && !c.trace.IsReplacedStore(e)
}

func (c *comparison) rendersOf(m reconcile.Manifest) renders {
	second, err := m.Again(c.ctx)
	c.Fail(err)
	return renders{m.Resource, cmp.Or(second, m.Resource)}
}
