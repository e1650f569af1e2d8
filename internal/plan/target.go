package plan

import (
	"cmp"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// This file finds the objects that a remedy edits, and where they are written.

// target is an object that an edit is for.
type target struct {
	kind, name  string
	manifest    object.Object // as it is applied
	application string        // whose source has it, or ""
	position    diag.Position // of its kind, or of the name of its entry in the roster
	entry       string        // that name, or ""

	isAppliedByHand bool
}

func (c *comparison) nodeTarget(revision *tree.Revision, node *hub.Node, manifest object.Object) *target {
	t := &target{kind: node.Kind, name: node.Name, manifest: manifest, position: node.Locate("kind"), application: node.ParentID().Name}
	t.isAppliedByHand = node.Parent == nil && node.Origin.Kind != hub.FromRoster
	if node.Origin.Kind == hub.FromRoster {
		t.entry, t.position = node.Name, node.Locate("metadata", "name")
	}
	t.position = c.behindKustomization(revision, *t)
	return t
}

// hubTargets returns an Application or an ApplicationSet as it is written in the base and in the head. Either may be nil.
func (c *comparison) hubTargets(id hub.ID) (before, after *target) {
	ofApplication := func(revision *tree.Revision, a *hub.Application) *target {
		if a == nil || a.ApplicationSet != nil {
			return nil
		}
		return c.nodeTarget(revision, &a.Node, a.Object)
	}
	ofSet := func(revision *tree.Revision, set *hub.ApplicationSet) *target {
		if set == nil {
			return nil
		}
		return c.nodeTarget(revision, &set.Node, set.Object)
	}
	if a := c.applications[id]; a != nil {
		return ofApplication(c.base, a.Start), ofApplication(c.head, a.InHead)
	}
	old, updated := c.trace.ApplicationSet(id)
	return ofSet(c.base, old), ofSet(c.head, updated)
}

// clusterTarget returns a registration in the base.
func (c *comparison) clusterTarget(cluster *hub.Cluster) target {
	t := *c.nodeTarget(c.base, &cluster.Node, nil)
	if t.entry != "" {
		t.entry, t.position = cluster.Entry.Name, cluster.Entry.Source.Locate("name")
		t.manifest = object.At(strings.Join(cluster.Entry.SyncOptions, ","), syncOptionsPath[0], syncOptionsPath[1:]...)
		return t
	}
	t.manifest = lists.Find(c.base.HubResources(), func(p kube.Placed) bool { return hub.IDOf(p.Key) == cluster.ID }).Object()
	return t
}

// resourceTarget returns a resource in the base.
func (c *comparison) resourceTarget(e *reconcile.Event) target {
	t := target{kind: e.Kind, name: e.Name, manifest: e.Before.Object(), application: e.Application.Name}
	t.position = c.base.LocateField(e.Before.Resource, "kind", diag.Position{})
	t.position = c.behindKustomization(c.base, t)
	return t
}

// behindKustomization returns where an object is written, if its position is only the kustomization that lists it. Of
// several documents with its name, the longest is taken, since the others are patches.
func (c *comparison) behindKustomization(revision *tree.Revision, t target) diag.Position {
	if !argocd.IsKustomization(t.position.File) {
		return t.position
	}
	files := revision.Roots.Files
	if parent := lists.Find(revision.Applications, func(a *hub.Application) bool { return a.Name == t.application }); parent != nil {
		job, err := revision.Prepare(c.ctx, parent)
		c.Fail(err)
		files = cmp.Or(job, &tree.Job{}).Files
	}
	at, longest := t.position, 0
	for _, file := range lists.Filter(files, filetype.IsYAML) {
		written := revision.WrittenIn(file, t.kind, t.name)
		if written == nil {
			continue
		}
		if length := len(object.Encode(written.Convert(source.AsText))); length > longest {
			at, longest = written.Locate("kind"), length
		}
	}
	return at
}
