package plan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
)

// moves tells what a change to one hub renames or moves from what it removes for good.
type moves struct {
	*comparison
	hub       string
	arrivals  func() arrivals
	newLabels func() []labelRename

	pinnedNames parallel.Memo[releaseOfSet, string]
}

// arrivals is what the head adds.
type arrivals struct {
	creators map[reconcile.Place]hub.ID
	at       map[deployment]*reconcile.Application
}

// deployment is equal for two Applications that put the same thing in the same place.
type deployment struct {
	cluster         hub.Address
	namespace, what string
}

func deploymentOf(a *hub.Application, at *reconcile.Source) deployment {
	d := deployment{cluster: at.Address, namespace: at.Namespace}
	for _, from := range a.Spec().AllSources() {
		d.what += from.RepoURL + " " + from.Path + " " + from.Chart + " " + from.Plugin.Parameter("chart") + "\n"
	}
	return d
}

// labelRename is a label's value that no cluster has any more, and a new one that a cluster gets in its place.
type labelRename struct{ key, from, to string }

func newMoves(h hubRun) *moves {
	m := &moves{comparison: h.last, hub: h.name}
	m.arrivals, m.newLabels = sync.OnceValue(m.findArrivals), sync.OnceValue(m.findLabelRenames)
	return m
}

func (m *moves) findArrivals() arrivals {
	found := arrivals{map[reconcile.Place]hub.ID{}, map[deployment]*reconcile.Application{}}
	for _, e := range m.trace.Resources {
		if e.Action == reconcile.Create || e.Action == reconcile.Update && e.Before.Source != nil && e.Before.Source.ID != e.Application {
			found.creators[e.Place] = e.Application
		}
	}
	for _, a := range m.trace.Applications {
		if a.Start == nil && a.To != nil {
			for _, d := range m.deploymentsOf(a.End, a.To, m.head.Registry.DeploysTo(a.End)) {
				found.at[d] = cmp.Or(found.at[d], a)
			}
		}
	}
	return found
}

// deploymentsOf describes an Application by its sources, and by its chart. If its cluster comes or goes, and the
// address is in the secret store, the cluster may be any other such one.
func (m *moves) deploymentsOf(a *hub.Application, at *reconcile.Source, cluster *hub.Cluster) []deployment {
	d := deploymentOf(a, at)
	if change := m.changeOf(cluster); d.cluster.IsStored() && change != nil && (change.Change == Added || change.Change == Removed) {
		d.cluster = hub.Address{}
	}
	all := []deployment{d}
	if charts := at.Job().ChartVersions(); len(charts) > 0 {
		all = append(all, deployment{d.cluster, d.namespace, charts[0].Name})
	}
	return all
}

// successorOf returns the Application that has the workloads of another after the change, or nil. It may be the same one.
func (m *moves) successorOf(a *reconcile.Application) *reconcile.Application {
	if a.InHead != nil {
		return a
	}
	if a.From == nil {
		return nil
	}
	// A Namespace or a ConfigMap alone is often shared, so it takes half of the resources.
	resources := a.From.Places()
	heirs := lists.Filter(resources, func(place reconcile.Place) bool { return m.arrivals().creators[place].Name != "" })
	if 2*len(heirs) >= len(resources) && len(heirs) > 0 {
		return m.applications[lists.MostCommon(heirs, func(place reconcile.Place) hub.ID { return m.arrivals().creators[place] })]
	}
	deployments := m.deploymentsOf(a.Start, a.From, m.base.Registry.DeploysTo(a.Start))
	return cmp.Or(lists.Map(deployments, func(d deployment) *reconcile.Application { return m.arrivals().at[d] })...)
}

// isWanted reports a deletion of something that the head still has.
func (m *moves) isWanted(e *reconcile.Event) bool {
	id := hub.IDOf(e.ResourceKey)
	switch {
	case e.Group == argocd.Group && e.Kind == argocd.KindApplication:
		return m.applications[id] != nil && m.applications[id].InHead != nil
	case e.Group == argocd.Group && e.Kind == argocd.KindApplicationSet:
		_, inHead := m.trace.ApplicationSet(id)
		return inHead != nil
	}
	return m.arrivals().creators[e.Place].Name != "" || e.By == nil && e.Certainty == reconcile.Possible && e.Edit == nil
}

func (m *moves) findLabelRenames() (all []labelRename) {
	isOnAny := func(clusters *hub.Registry, key, value string) bool {
		return slices.ContainsFunc(clusters.Clusters, func(c *hub.Cluster) bool { return c.Labels.Has(key) && c.Labels.Get(key) == value })
	}
	seen := map[labelRename]bool{}
	for _, change := range lists.SortedValues(m.clusterChanges) {
		if change.before == nil || change.after == nil {
			continue
		}
		for _, d := range changedValues(LabelField, change.before.Labels, change.after.Labels) {
			if d.From == nil || d.To == nil || seen[labelRename{d.Key, *d.From, *d.To}] {
				continue
			}
			rename := labelRename{d.Key, *d.From, *d.To}
			seen[rename] = true
			isKnownPurpose := d.Key == fleet.PurposeLabel && slices.Contains(m.base.Fleet.Purposes, rename.to)
			isNew := !isKnownPurpose && d.Key != fleet.ActiveLabel && !isOnAny(m.base.Registry, rename.key, rename.to)
			if isNew && !isOnAny(m.head.Registry, rename.key, rename.from) {
				all = append(all, rename)
			}
		}
	}
	return all
}
