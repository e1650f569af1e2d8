package tree

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// register builds the registry from the roster's clusters and those found in the tree. One that both have is
// one cluster. If its two registrations differ, otherView has the tree's.
func (w *walk) register(found []*hub.Cluster) {
	if w.treeClusters != nil && slices.Equal(found, w.treeClusters) {
		return
	}
	w.treeClusters = append([]*hub.Cluster{}, found...)
	clusters := slices.Concat(w.rosterClusters, w.adoptedExcept(found))
	others := slices.Clone(clusters)
	differs, twins, keys := false, indexesIn(w.rosterClusters, found), map[string]bool{}
	for _, cluster := range found {
		i, inRoster := twins[cluster]
		switch {
		case !inRoster:
			if keys[cluster.Key] { // two Secrets with one cluster name
				cluster.Key = cluster.SecretName
			}
			keys[cluster.Key] = true
			clusters, others = append(clusters, cluster), append(others, cluster)
		case !clusters[i].LooksLike(cluster):
			cluster.Key, cluster.Entry = clusters[i].Key, clusters[i].Entry
			others[i], differs = cluster, true
		}
	}
	w.Registry, w.otherView = hub.NewRegistry(w.options.secrets.complete(clusters)), nil
	if differs {
		w.otherView = hub.NewRegistry(w.options.secrets.complete(others))
	}
}

// adoptedExcept leaves out the adopted clusters that the tree registers, since the tree shows how they really are.
func (w *walk) adoptedExcept(found []*hub.Cluster) []*hub.Cluster {
	clusters := slices.Clone(w.adopted)
	for _, i := range indexesIn(w.adopted, found) {
		clusters[i] = nil
	}
	return slices.DeleteFunc(clusters, func(c *hub.Cluster) bool { return c == nil })
}

// indexesIn finds, for each cluster of the tree, the index of the listed cluster with its Secret or its name.
func indexesIn(listed, found []*hub.Cluster) map[*hub.Cluster]int {
	indexes := map[*hub.Cluster]int{}
	if len(found) == 0 {
		return indexes
	}
	bySecret, byKey := map[string]int{}, map[string]int{}
	for i, cluster := range listed {
		bySecret[cluster.SecretName], byKey[cluster.Key] = i, i
	}
	for _, cluster := range found {
		if i, known := bySecret[cluster.SecretName]; known {
			indexes[cluster] = i
		} else if i, known := byKey[cluster.Key]; known {
			indexes[cluster] = i
		}
	}
	return indexes
}

func (w *walk) reportRegistrations() {
	twins := indexesIn(w.rosterClusters, w.treeClusters)
	for _, cluster := range w.treeClusters {
		i, inRoster := twins[cluster]
		if !inRoster {
			continue
		}
		own := w.rosterClusters[i]
		w.SecondRegistrations = append(w.SecondRegistrations, SecondRegistration{Cluster: own, InTree: cluster})
		if !own.LooksLike(cluster) {
			w.found.Add(finding.RegistrationsDiffer, own.Entry.Source.Locate("name"),
				"the tree registers %s too, with other labels, annotations or server", own.Key).
				Also(cluster.Locate("metadata", "name")).Hint("make the two agree; until then, an Application that either of them drops is at risk")
		}
	}
}

// SecondRegistration is a cluster of the roster that the tree registers too.
type SecondRegistration struct{ Cluster, InTree *hub.Cluster }

// reportDestinations notes where plain Applications deploy to, if git registers other clusters and not that one.
func (w *walk) reportDestinations() {
	if !w.onlyPreviews() || !w.Registry.HasRemote() {
		return
	}
	elsewhere := lists.Filter(w.Applications, func(a *hub.Application) bool {
		cluster, isCertain := w.Registry.Find(a.Destination)
		return a.ApplicationSet == nil && cluster == nil && isCertain
	})
	byDestination, destinations := lists.GroupBy(elsewhere, w.Registry.ClusterKey)
	for _, name := range destinations {
		a := byDestination[name][0]
		w.Unknown = append(w.Unknown, hub.Unknown{
			Subject: hub.ADestination, Name: name, Reason: hub.NoClusters, Application: a.Name, Rendered: true,
			Position: a.Locate("spec", "destination"),
		})
	}
}
