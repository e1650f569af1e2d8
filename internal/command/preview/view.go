package preview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
)

// View is a part of a revision.
type View struct {
	*Revision
	Clusters     []*registry.Cluster
	Sets         []*appset.Set
	Applications []*appset.Application
	Unknown      []appset.Unknown
}

// ClusterOf names the cluster that an Application deploys to, as the roster does.
func (r *Revision) ClusterOf(a *appset.Application) string {
	server, name, _ := a.Destination()
	cluster, _ := r.Registry.Find(server, name)
	if a.Opaque {
		cluster = a.Cluster
	}
	switch cluster {
	case nil:
		return cmp.Or(name, server)
	case registry.Local:
		return cluster.Name
	}
	return cluster.Entry()
}

// View narrows the revision to a cluster and a set. Either may be empty, for all.
func (r *Revision) View(cluster, set string) (View, error) {
	clusters, sets := []string{}, []string{}
	for _, c := range r.Registry.Clusters {
		clusters = append(clusters, c.Entry())
	}
	if r.Registry.HasLocal() {
		clusters = append(clusters, registry.Local.Name)
	}
	for _, s := range r.Sets {
		sets = append(sets, s.Name)
	}
	if cluster != "" && !slices.Contains(clusters, cluster) {
		return View{}, fmt.Errorf("unknown cluster %q; %s", cluster, finding.Suggestion(cluster, "Clusters", clusters))
	}
	if set != "" && !slices.Contains(sets, set) {
		return View{}, fmt.Errorf("unknown ApplicationSet %q; %s", set, finding.Suggestion(set, "Sets", sets))
	}
	other := func(wanted, name string) bool { return wanted != "" && wanted != name }
	return View{
		Revision: r,
		Clusters: slices.DeleteFunc(slices.Clone(r.Registry.Clusters), func(c *registry.Cluster) bool { return other(cluster, c.Entry()) }),
		Sets:     slices.DeleteFunc(slices.Clone(r.Sets), func(s *appset.Set) bool { return other(set, s.Name) }),
		Applications: slices.DeleteFunc(slices.Clone(r.Applications), func(a *appset.Application) bool {
			return other(set, a.Set.Name) || other(cluster, r.ClusterOf(a)) && (!a.Opaque || a.Cluster != nil)
		}),
		Unknown: slices.DeleteFunc(slices.Clone(r.Unknown), func(u appset.Unknown) bool {
			return other(set, u.Set) || cluster != "" && len(u.Clusters) > 0 && !slices.Contains(u.Clusters, cluster)
		}),
	}, nil
}
