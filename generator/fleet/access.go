package fleet

import "github.com/argocd-roster/roster/generator/diag"

// The formats of an Access.
const (
	FormatFiles      = "files"
	FormatKubeconfig = "kubeconfig"
)

// Access returns a program other than Argo CD the credentials for a selection of clusters.
type Access struct {
	Name           string
	Format         string
	Select         *Selector
	Grants         []*Grant // sorted by cluster name
	Reuse          bool     // whether the program gets Argo CD's own credentials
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
	CA              Value // used when the cluster has no CA
	Store           Store
	RefreshInterval string
	With            map[string]any // settings for the values template
}

// TokenKey is the Secret's key for the cluster's token, in FormatFiles.
func (g *Grant) TokenKey() string { return g.Cluster.Name + "_token" }

// CAKey is the Secret's key for the cluster's CA, in FormatFiles.
func (g *Grant) CAKey() string { return g.Cluster.Name + "_cacert" }

// Stored reports whether the credentials are inside a config or kubeconfig in the secret store.
// Only ESO can then see which auth method they use.
func (a Auth) Stored() bool { return a.Config != nil || a.Kubeconfig != nil && len(a.Shapes) == 1 }
