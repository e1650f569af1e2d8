package fleet

import "github.com/argocd-roster/roster/generator/diag"

// Chart is a Helm chart from the repository, released once for each selected cluster.
type Chart struct {
	Name        string
	Select      *Selector
	OnHub       bool       // whether the releases run on the hub instead of on their clusters
	Releases    []*Release // sorted by cluster name
	SyncPolicy  map[string]any
	SyncOptions []string

	// These are Argo CD templates, for use in the ApplicationSet.
	Namespace, Project string

	Source diag.Locator
}

// Release is a Chart for one cluster, with the placeholders expanded for it. Paths are within the repository.
type Release struct {
	Chart   *Chart
	Cluster *Cluster
	// Destination is where it runs: Cluster, or the hub. It is nil for a hub that the roster does not list.
	Destination *Cluster

	Name, Namespace, Project string
	Path                     string
	ValueFiles               []string
	Values                   map[string]any
	ValuesFrom               []*Access
	Mounts                   []Mount
	NamespaceLabels          map[string]string // nil if the Namespace is not emitted
	KubeVersion              string
	APIVersions              []string
}

// Mount mounts the Secrets of an Access in a release's containers.
type Mount struct {
	Access *Access
	Path   string
	Grants []*Grant // all grants of the access, or only the one for the release's cluster

	OwnCluster bool
	Source     diag.Locator
}

// SetName is the name of the ApplicationSet that deploys the chart.
func (c *Chart) SetName() string { return "chart-" + c.Name }
