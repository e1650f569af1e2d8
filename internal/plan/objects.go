package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Object is a change to one manifest.
type Object struct {
	Kind, Namespace, Name string
	Cluster               string // the one that it registers, or is rendered for
	Chart                 string
	Change                Change
	Difference

	hub           string // in a plan for several hubs
	before, after renders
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

// compareObjects lists the manifests that differ. It takes over both lists, which are from created.
func compareObjects(before, after []*Object) []*Object {
	identity := func(o *Object) [3]string { return [3]string{o.Kind, o.Namespace, o.Name} }
	for _, old := range before {
		old.Change, old.before, old.after = Delete, old.after, renders{}
	}
	all, olds := before, lists.KeyBy(before, identity)
	for _, o := range after {
		if old := olds[identity(o)]; old != nil && old.Change == Delete {
			old.Change, old.after, old.Cluster = Update, o.after, cmp.Or(o.Cluster, old.Cluster)
		} else {
			all = append(all, o)
		}
	}
	changes := slices.DeleteFunc(parallel.Map(all, func(o *Object) *Object {
		if o.Change == Update && o.before.first.Equal(o.after.first) {
			return nil
		}
		return o
	}), func(o *Object) bool { return o == nil })
	slices.SortStableFunc(changes, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return changes
}

func created(r *kube.Resource, cluster string) *Object {
	return &Object{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name, Cluster: cluster, Change: Create, after: renders{r, r}}
}

// compareManifests lists what differs among the objects that Roster emits.
func compareManifests(base, head *tree.Revision) []*Object {
	objectOf := func(m generator.Manifest) *Object {
		if m.Cluster == nil {
			return created(kube.EmittedResource(m, nil), "")
		}
		return created(kube.EmittedResource(m, nil), m.Cluster.Name)
	}
	return compareObjects(lists.Map(base.Manifests, objectOf), lists.Map(head.Manifests, objectOf))
}

// releases lists what differs in each cluster's release of each chart.
func (c *comparison) releases() []*Object {
	keyOf := func(r *chart.Rendered) string { return r.Chart.Name + " " + r.Cluster.Name }
	before, after := lists.KeyBy(c.base.Releases, keyOf), lists.KeyBy(c.head.Releases, keyOf)
	compare := func(key string) []*Object { return c.compareRelease(before[key], after[key]) }
	return slices.Concat(parallel.Map(lists.KeysOfBoth(before, after), compare)...)
}

// compareRelease renders a release again only if it differs, to show which of its values are random. Either may be nil.
func (c *comparison) compareRelease(before, after *chart.Rendered) []*Object {
	release := cmp.Or(before, after)
	objectsOf := func(rendered *chart.Rendered) []*Object {
		resources := c.head.Session.ResourcesOf(cmp.Or(rendered, &chart.Rendered{}).Objects)
		return lists.Map(resources, func(r *kube.Resource) *Object { return created(r, release.Cluster.Name) })
	}
	changes := compareObjects(objectsOf(before), objectsOf(after))
	if len(changes) == 0 {
		return nil
	}
	beforeAgain, afterAgain := c.secondRenderOf(before), c.secondRenderOf(after)
	for _, o := range changes {
		o.Chart, o.before, o.after = release.Chart.Name, o.before.withSecond(beforeAgain), o.after.withSecond(afterAgain)
	}
	return changes
}

func (c *comparison) secondRenderOf(release *chart.Rendered) map[kube.ResourceKey]*kube.Resource {
	if release == nil {
		return nil
	}
	again, err := release.Again(c.ctx)
	c.Fail(err)
	return lists.KeyBy(c.head.Session.ResourcesOf(again), func(r *kube.Resource) kube.ResourceKey { return r.ResourceKey })
}
