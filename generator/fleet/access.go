package fleet

import "github.com/argocd-roster/roster/generator/diag"

// The formats of an Access.
const (
	FormatFiles      = "files"
	FormatKubeconfig = "kubeconfig"
)

// Access hands clusters to a program other than Argo CD.
type Access struct {
	Name           string
	Format         string
	Select         *Selector
	Grants         []*Grant // by cluster name
	Reuse          bool     // whether the login is Argo CD's own
	AllowPlugins   bool
	SyncOptions    []string
	ValuesTemplate string

	Source diag.Locator
}

// Grant is one cluster of an Access, with the placeholders expanded for it.
type Grant struct {
	Cluster         *Cluster
	Namespace       string
	SecretName      string
	Auth            Auth
	CA              Value // stands in where the cluster has none
	Store           Store
	RefreshInterval string
	With            map[string]any // settings for the values template
}

// TokenKey is the Secret's key for the cluster's token, in FormatFiles.
func (g *Grant) TokenKey() string { return g.Cluster.Name + "_token" }

// CAKey is the Secret's key for the cluster's CA, in FormatFiles.
func (g *Grant) CAKey() string { return g.Cluster.Name + "_cacert" }

// Stored reports whether the login is inside a stored config or kubeconfig, so that only ESO sees its shape.
func (a Auth) Stored() bool { return a.Config != nil || a.Kubeconfig != nil && len(a.Shapes) == 1 }
