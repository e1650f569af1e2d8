package hub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Registry is all the clusters that are registered with a hub.
type Registry struct {
	Clusters []*Cluster // sorted by the name of the Secret, as the API server lists them

	byKey, byName, byServer map[string]*Cluster
	byAddress               map[Address]*Cluster
	hasUnknownName          bool
	hasUnknownServer        bool
}

// RosterClusters returns the clusters of a valid roster: those that it registers, and the unmanaged ones.
func RosterClusters(roster *generator.Result) []*Cluster {
	registrations := slices.DeleteFunc(slices.Clone(roster.Manifests), func(m generator.Manifest) bool { return m.Cluster == nil })
	return append(parallel.Map(registrations, ClusterFromManifest), UnmanagedClusters(roster.Fleet)...)
}

// UnmanagedClusters returns the clusters that a roster describes, and another tool registers.
func UnmanagedClusters(f *fleet.Fleet) []*Cluster {
	entries := lists.Filter(f.Clusters, func(entry *fleet.Cluster) bool { return entry.Unmanaged })
	return lists.Map(entries, func(entry *fleet.Cluster) *Cluster { return UnmanagedCluster(entry, f.Namespace) })
}

// NewRegistry sorts and indexes the clusters.
func NewRegistry(clusters []*Cluster) *Registry {
	slices.SortFunc(clusters, func(a, b *Cluster) int { return cmp.Compare(a.SecretName, b.SecretName) })
	return &Registry{
		Clusters:         clusters,
		byKey:            lists.KeyBy(clusters, func(c *Cluster) string { return c.Key }),
		byName:           lists.KeyBy(clusters, func(c *Cluster) string { return c.Name.Text }),
		byServer:         lists.KeyBy(clusters, func(c *Cluster) string { return strings.TrimRight(c.Server.Text, "/") }),
		byAddress:        lists.KeyBy(clusters, (*Cluster).Address),
		hasUnknownName:   slices.ContainsFunc(clusters, func(c *Cluster) bool { return !c.Name.IsKnown() }),
		hasUnknownServer: slices.ContainsFunc(clusters, func(c *Cluster) bool { return !c.Server.IsKnown() }),
	}
}

// HasLocal reports whether Argo CD uses Local, because no Secret has the in-cluster address.
func (r *Registry) HasLocal() bool { return r.byServer[fleet.InClusterServer] == nil }

// HasRemote reports whether any cluster other than the hub itself is registered.
func (r *Registry) HasRemote() bool {
	return slices.ContainsFunc(r.Clusters, func(c *Cluster) bool { return !c.IsHub() })
}

// Get returns the cluster that has this name in reports, or nil.
func (r *Registry) Get(key string) *Cluster { return r.byKey[key] }

// At returns the cluster that is registered with an address, or nil.
func (r *Registry) At(address Address) *Cluster { return r.byAddress[address] }

// Find resolves an Application's destination. Where it finds no cluster, it is not certain if the secret
// store may hold the answer.
func (r *Registry) Find(to Destination) (cluster *Cluster, certain bool) {
	if to.Server.Text != "" {
		server := strings.TrimRight(to.Server.Text, "/")
		cluster = r.byServer[server]
		if cluster == nil && server == fleet.InClusterServer {
			cluster = Local
		}
		return cluster, cluster != nil || !r.hasUnknownServer && to.Server.IsKnown()
	}
	cluster = r.byName[to.Name.Text]
	// Argo CD keeps the name in-cluster even when a Secret gives that address another name.
	if cluster == nil && to.Name.Text == argocd.InClusterName {
		cluster = cmp.Or(r.byServer[fleet.InClusterServer], Local)
	}
	return cluster, cluster != nil || !r.hasUnknownName && to.Name.IsKnown()
}
