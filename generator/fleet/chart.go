package fleet

import "github.com/argocd-roster/roster/generator/diag"

// Chart is a Helm chart from the repository, released once for each selected cluster.
type Chart struct {
	Name        string
	Select      *Selector
	OnHub       bool       // whether a release runs on the hub, on its cluster's behalf
	Releases    []*Release // by cluster name
	SyncPolicy  map[string]any
	SyncOptions []string

	// As Argo CD templates, for the ApplicationSet.
	Namespace, Project string

	Source diag.Locator
}

// Release is a Chart for one cluster, with the placeholders expanded for it. Paths are within the repository.
type Release struct {
	Chart   *Chart
	Cluster *Cluster

	Name, Namespace, Project string
	Path                     string
	ValueFiles               []string
	Values                   map[string]any
	ValuesFrom               []*Access
	Mounts                   []Mount
	NamespaceLabels          map[string]string // nil where the Namespace is not emitted
	KubeVersion              string
	APIVersions              []string
}

// Mount puts an Access into a release's containers.
type Mount struct {
	Access *Access
	Path   string
	Grants []*Grant // all of the access, or only the release's own

	OwnCluster bool
	Source     diag.Locator
}

// SetName is the name of the ApplicationSet that deploys the chart.
func (c *Chart) SetName() string { return "chart-" + c.Name }
