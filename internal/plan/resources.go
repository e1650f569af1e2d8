package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
)

// Resource is a change to one object that an Application syncs.
type Resource struct {
	Hub                  string
	Application, Cluster string
	kube.ResourceKey
	Change            Change
	reconcile.Outcome // of a deletion, or why Argo CD does not apply the change
	// GoesWithApplication is set for a deletion that follows from that of its Application.
	GoesWithApplication bool
	Protected           bool
	Allowed             bool
	Diff                string // unified, without file names, and without secrets or random values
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
	// Roster's own objects are under manifests, unless the Application that syncs them is what deletes them.
	events := lists.Filter(c.trace.Resources, func(e *reconcile.Event) bool {
		return (e.After.Resource == nil || !e.After.Emitted) && (e.Before.Resource == nil || !e.Before.Emitted || e.Loses())
	})
	rows := parallel.Map(events, c.resourceRow)
	slices.SortStableFunc(rows, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Application, b.Application),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return rows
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

// patch returns a resource's diff. Many clusters get the same render, so it is worked out once for each pair.
func (c *comparison) patch(e *reconcile.Event, secrets *mask.Secrets) string {
	return c.patches.Get([2]*kube.Resource{e.Before.Resource, e.After.Resource}, func() string {
		return unifiedDiff(secrets.Objects(object.WithoutUnstable(c.renders(e.Before), c.renders(e.After))))
	})
}

// renders returns a resource as each seed gives it.
func (c *comparison) renders(m reconcile.Manifest) object.Renders {
	second, err := m.Again(c.ctx)
	c.Fail(err)
	return object.Renders{First: m.WithoutNamespace(), Second: cmp.Or(second, m.Resource).WithoutNamespace()}
}
