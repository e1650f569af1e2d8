package diff

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// Resource is a change to one object that an Application syncs.
type Resource struct {
	Application, Cluster string
	hub.ResourceKey
	Change    Change
	Outcome   // of a deletion
	Protected bool
	Allowed   bool
	Diff      string // unified, without file names, and without secrets or random values
	// InManifests is set for a resource of one of the roster's charts, whose diff is in Plan.Objects too.
	InManifests bool

	location
	before, after  version
	immutableField string // that the update changes
}

func (r *Resource) with(outcome Outcome) *Resource {
	r.Outcome = outcome
	return r
}

// Fails reports whether the resource makes the change destructive.
func (r *Resource) Fails() bool { return r.Protected && r.Harms() }

// resources collects the changes of all Applications, worst first.
func (c *comparison) resources() []*Resource {
	var all []*Resource
	for _, t := range c.withRoots() {
		for _, r := range t.resources {
			// Roster's own objects are under manifests, unless the Application that syncs them is what deletes them.
			isEmitted := r.after.Resource != nil && r.after.Emitted || r.before.Resource != nil && r.before.Emitted && !r.Harms()
			if !isEmitted {
				all = append(all, r)
			}
		}
	}
	parallel.Map(all, func(r *Resource) struct{} {
		r.Protected = c.protects(r)
		r.InManifests = cmp.Or(r.after.side, r.before.side).IsRosterChart
		return struct{}{}
	})
	slices.SortStableFunc(all, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Application, b.Application),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all
}

func (r *Resource) rank() int {
	switch {
	case r.Fails():
		return r.Fate.rank()
	case r.Change == Delete:
		return len(fates) + r.Fate.rank()
	}
	return 2 * len(fates)
}

// differs reports whether an update changes the object. Both sides are rendered with one seed, so that is exact. Many
// clusters get the same render, so it is worked out once for each pair.
func (c *comparison) differs(r *Resource) bool {
	return c.differences.Get([2]*hub.Resource{r.before.Resource, r.after.Resource}, func() bool {
		return !object.Equal(withoutNamespace(r.before.Object()), withoutNamespace(r.after.Object()))
	})
}

// withoutNamespace is for comparing. The namespace is part of a resource's identity, so writing it out changes nothing.
func withoutNamespace(obj object.Object) object.Object {
	if obj == nil {
		return nil
	}
	return object.Patch(obj, object.At(nil, "metadata", "namespace"))
}

// patch returns a resource's diff, which is also worked out once for each pair.
func (c *comparison) patch(r *Resource, secrets *mask.Secrets) string {
	return c.patches.Get([2]*hub.Resource{r.before.Resource, r.after.Resource}, func() string {
		return unifiedDiff(secrets.Objects(object.WithoutUnstable(c.renders(r.before), c.renders(r.after))))
	})
}
