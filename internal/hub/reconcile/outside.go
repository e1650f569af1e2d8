package reconcile

import (
	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// outsideKind is the kind of a holder that is no Application.
const outsideKind = "outside"

var rootsID = hub.ID{Kind: outsideKind, Name: tree.RootsName}

// holder is something outside the tree that applies objects to the hub. It is taken to prune what leaves it.
type holder struct{ from, to *Source }

// outsideHolders returns one for the roots, one for the listed files, and one for a roster that no Application syncs.
func (r *run) outsideHolders() []*holder {
	base, head := r.start.revision, r.head
	source := func(name string, revision *tree.Revision, render *tree.Render) *Source {
		at := Location{Cluster: hub.Local.Key, Address: hub.Local.Address(), Namespace: revision.Fleet.Namespace, OnHub: true}
		if cluster := head.Registry.At(at.Address); cluster != nil {
			at.Cluster = cluster.Key
		}
		pruning := object.At(object.Object{"prune": true, "allowEmpty": true}, "spec", "syncPolicy", "automated")
		return &Source{
			ID: hub.ID{Kind: outsideKind, Name: name}, Location: at, Render: func() *tree.Render { return render },
			application: hub.NewApplication(pruning, "", hub.Origin{}, nil),
		}
	}
	listedBefore, listedAfter := r.listed()
	holders := []*holder{
		{source(tree.RootsName, base, base.Roots), source(tree.RootsName, head, head.Roots)},
		{source("listed", base, listedBefore), source("listed", head, listedAfter)},
	}
	if !base.HasRosterApplication {
		whole := generator.Partition{}
		from, to := source("roster", base, emitted(base, whole)), source("roster", head, emitted(head, whole))
		from.isRoster, to.isRoster = true, true
		holders = append(holders, &holder{from, to})
	}
	return holders
}

// listed returns the objects of the listed files at the start, and those of them that the head has in the same place.
func (r *run) listed() (before, after *tree.Render) {
	before, after = &tree.Render{}, &tree.Render{}
	for _, h := range r.order {
		if !h.start.exists() || h.start.node().Origin.Kind != hub.FromFile {
			continue
		}
		node := h.start.node()
		resource := &kube.Resource{ResourceKey: deletionOf(h.ID, ruling{}, nil).ResourceKey, SyncOptions: node.SyncOptions}
		before.Resources = append(before.Resources, resource)
		if v := h.inHead; v.exists() && (v.node().Origin.Kind == hub.FromFile || v.node().Locate().File == node.Locate().File) {
			after.Resources = append(after.Resources, resource)
		}
	}
	return before, after
}

// emitted returns a partition of Roster's own objects, without building them.
func emitted(revision *tree.Revision, part generator.Partition) *tree.Render {
	options := map[hub.ID][]string{}
	for _, c := range revision.Registry.Clusters {
		if len(c.SyncOptions) > 0 {
			options[c.ID] = c.SyncOptions
		}
	}
	for _, set := range revision.ApplicationSets {
		options[set.ID] = set.SyncOptions
	}
	render := &tree.Render{}
	for _, m := range revision.Manifests {
		if m.IsIn(part) {
			render.Resources = append(render.Resources, kube.EmittedResource(m, options[hub.ID{Kind: m.Kind, Namespace: m.Namespace, Name: m.Name}]))
		}
	}
	return render
}

// applyFromOutside writes the head's objects that have no parent in the tree, and prunes those that leave.
func (p *pass) applyFromOutside() (events []*Event) {
	underRoots := lists.SetOf(lists.Map(p.outside[0].to.placed(nil), func(placed kube.Placed) hub.ID { return hub.IDOf(placed.Key) }))
	isFromOutside := func(node *hub.Node) bool {
		return node.Origin.Kind != hub.FromTemplate && (node.Origin.Kind != hub.FromRender || underRoots[node.ID])
	}
	for _, h := range p.order {
		if h.inHead.exists() && isFromOutside(h.inHead.node()) {
			p.write(h.inHead)
		}
	}
	for _, c := range p.head.Registry.Clusters {
		if isFromOutside(&c.Node) {
			p.writeCluster(c)
		}
	}
	for _, outside := range p.outside {
		result := p.sync(outside.from, outside.to, p.head.Settings)
		p.syncs[outside.to.ID] = []*syncResult{result}
		p.targetsAt[outside.to.Address] = append(p.targetsAt[outside.to.Address], outside.to)
		events = append(events, copyOf(result.events)...)
	}
	return events
}

// copyOf is for events that several passes share, since each pass works out their certainty anew.
func copyOf(events []Event) []*Event { return lists.Map(events, func(e Event) *Event { return &e }) }
