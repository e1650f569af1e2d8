package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Object is a change to one manifest.
type Object struct {
	Kind, Namespace, Name string
	Cluster               string // the one that it registers, or is rendered for
	Chart                 string
	Change                Change
	Difference

	hub           string               // in a plan for several hubs
	before, after func() object.Object // a large fleet's objects are not all in memory at once
}

// Where names the object's cluster. It is "" for one that is for no single cluster.
func (o *Object) Where() string {
	if o.Cluster == "" {
		return ""
	}
	return Where(o.hub, o.Cluster)
}

// Application names the one that syncs the object, if that is of a chart's release.
func (o *Object) Application() string {
	if o.Chart == "" {
		return ""
	}
	return o.Chart + "-" + o.Cluster
}

type objectKey struct{ kind, namespace, name string }

func keyOfObject(obj object.Object) objectKey {
	return objectKey{object.Get[string](obj, "kind"), object.Get[string](obj, "metadata", "namespace"), object.Get[string](obj, "metadata", "name")}
}

// compareObjects lists the manifests that differ. describe returns a manifest's identity, and what builds it.
func compareObjects[T any](before, after []T, describe func(T) (*Object, func() object.Object)) (all []*Object) {
	olds := make(map[objectKey]*Object, len(before))
	for _, manifest := range before {
		o, build := describe(manifest)
		o.Change, o.before, o.after = Delete, build, object.Built(nil)
		all, olds[objectKey{o.Kind, o.Namespace, o.Name}] = append(all, o), o
	}
	for _, manifest := range after {
		o, build := describe(manifest)
		if old := olds[objectKey{o.Kind, o.Namespace, o.Name}]; old != nil && old.Change == Delete {
			old.Change, old.after, old.Cluster = Update, build, cmp.Or(o.Cluster, old.Cluster)
		} else {
			o.Change, o.before, o.after = Create, object.Built(nil), build
			all = append(all, o)
		}
	}
	changes := slices.DeleteFunc(parallel.Map(all, func(o *Object) *Object {
		if o.Change == Update && object.Equal(o.before(), o.after()) {
			return nil
		}
		return o
	}), func(o *Object) bool { return o == nil })
	slices.SortStableFunc(changes, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return changes
}

// compareManifests lists what differs among the objects that Roster emits.
func compareManifests(base, head *tree.Revision) []*Object {
	return compareObjects(base.Manifests, head.Manifests, func(m generator.Manifest) (*Object, func() object.Object) {
		o := &Object{Kind: m.Kind, Namespace: m.Namespace, Name: m.Name}
		if m.Cluster != nil {
			o.Cluster = m.Cluster.Name
		}
		return o, m.Object
	})
}

// releases lists what differs in each cluster's release of each chart.
func (c *comparison) releases() []*Object {
	keyOf := func(r *chart.Rendered) string { return r.Chart.Name + " " + r.Cluster.Name }
	before, after := lists.KeyBy(c.base.Releases, keyOf), lists.KeyBy(c.head.Releases, keyOf)
	return slices.Concat(parallel.Map(lists.KeysOfBoth(before, after), func(key string) []*Object { return c.compareRelease(before[key], after[key]) })...)
}

// compareRelease renders a release again only if it differs, to show which of its values are random.
func (c *comparison) compareRelease(before, after *chart.Rendered) []*Object {
	none, release := &chart.Rendered{}, cmp.Or(before, after)
	changes := compareObjects(cmp.Or(before, none).Objects, cmp.Or(after, none).Objects, func(obj object.Object) (*Object, func() object.Object) {
		key := keyOfObject(obj)
		return &Object{Kind: key.kind, Namespace: key.namespace, Name: key.name, Chart: release.Chart.Name, Cluster: release.Cluster.Name}, object.Built(obj)
	})
	for _, o := range changes {
		old, updated := object.WithoutUnstable(c.rendersOf(before, o.before()), c.rendersOf(after, o.after()))
		o.before, o.after = object.Built(old), object.Built(updated)
	}
	return changes
}

// rendersOf pairs one of a release's objects with the same object from a second render.
func (c *comparison) rendersOf(release *chart.Rendered, obj object.Object) object.Renders {
	renders := object.Renders{First: obj, Second: obj}
	if obj == nil {
		return renders
	}
	again, err := release.Again(c.ctx)
	c.Fail(err)
	for _, other := range again {
		if keyOfObject(other) == keyOfObject(obj) {
			renders.Second = other
		}
	}
	return renders
}
