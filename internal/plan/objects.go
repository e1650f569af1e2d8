package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Object is a change to one manifest.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Cluster   string `json:"cluster,omitempty"` // the one that it registers, or is rendered for
	Chart     string `json:"chart,omitempty"`
	Change    Change `json:"change"`
	Diff      string `json:"diff"` // unified, without file names and secrets

	before, after object.Object
}

type objectKey struct{ kind, namespace, name string }

func keyOfObject(obj object.Object) objectKey {
	return objectKey{object.Get[string](obj, "kind"), object.Get[string](obj, "metadata", "namespace"), object.Get[string](obj, "metadata", "name")}
}

// compareObjects lists the manifests that differ.
func compareObjects(before, after []object.Object) []*Object {
	type versions struct{ before, after object.Object }
	index := make(map[objectKey]int, len(before))
	both := make([]versions, len(before))
	for i, obj := range before {
		index[keyOfObject(obj)], both[i].before = i, obj
	}
	for _, obj := range after {
		if i, known := index[keyOfObject(obj)]; known && both[i].after == nil {
			both[i].after = obj
		} else {
			both = append(both, versions{after: obj})
		}
	}
	changes := slices.DeleteFunc(parallel.Map(both, func(v versions) *Object {
		if object.Equal(v.before, v.after) {
			return nil
		}
		key, change := keyOfObject(v.after), Update
		if v.after == nil {
			key, change = keyOfObject(v.before), Delete
		} else if v.before == nil {
			change = Create
		}
		return &Object{Kind: key.kind, Namespace: key.namespace, Name: key.name, Change: change, before: v.before, after: v.after}
	}), func(o *Object) bool { return o == nil })
	slices.SortStableFunc(changes, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return changes
}

// compareManifests lists what differs among the objects that Roster emits.
func compareManifests(base, head *tree.Revision) []*Object {
	registers := map[objectKey]string{}
	for _, m := range slices.Concat(base.Manifests, head.Manifests) {
		if m.Cluster != nil {
			registers[objectKey{m.Kind, m.Namespace, m.Name}] = m.Cluster.Name
		}
	}
	changes := compareObjects(base.Objects().All(), head.Objects().All())
	for _, o := range changes {
		o.Cluster = registers[objectKey{o.Kind, o.Namespace, o.Name}]
	}
	return changes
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
	changes := compareObjects(cmp.Or(before, none).Objects, cmp.Or(after, none).Objects)
	for _, o := range changes {
		o.Chart, o.Cluster = release.Chart.Name, release.Cluster.Name
		o.before, o.after = object.WithoutUnstable(c.rendersOf(before, o.before), c.rendersOf(after, o.after))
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
