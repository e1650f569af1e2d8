package fleet

import (
	"maps"
	"strconv"

	"github.com/argocd-roster/roster/generator/diag"
)

// Cluster is one cluster to register with Argo CD.
type Cluster struct {
	Name        string
	Purpose     string // empty when the fleet declares no purposes
	Active      bool
	Labels      map[string]string // the user's own; see SecretLabels
	Annotations map[string]string

	PatchedLabels map[string]string // those that Patch adds to the Secret; see LabelsOnHub

	Unmanaged   bool // another tool registers it, so no registration is emitted
	KubeVersion string
	APIVersions []string

	Connection

	Project           string
	Namespaces        []string
	ClusterResources  bool
	Shard             string
	SkipReconcile     bool
	IsLeftToActiveHub bool // SkipReconcile is set only because the hub is a standby

	Fetches            bool // whether anything is read from a store; if not, the registration is a plain Secret
	Store              Store
	RefreshInterval    string
	SecretName         string
	ExternalSecretName string
	SyncOptions        []string
	Patch              map[string]any // a JSON merge patch on the emitted object

	Source diag.Locator
}

// SecretLabels are all the labels that Roster gives the cluster's Secret.
func (c *Cluster) SecretLabels() map[string]string {
	labels := make(map[string]string, len(c.Labels)+3)
	maps.Copy(labels, c.Labels)
	labels[TypeLabel] = "cluster"
	if c.Purpose != "" {
		labels[PurposeLabel], labels[ActiveLabel] = c.Purpose, strconv.FormatBool(c.Active)
	}
	return labels
}

// StoredLabelValue stands for the value of a patched label that ESO fills in. No selector can contain it.
const StoredLabelValue = "(in the secret store)"

// LabelsOnHub are the labels that Argo CD sees on the cluster's Secret, and so the ones that selectors match.
func (c *Cluster) LabelsOnHub() map[string]string {
	labels := c.SecretLabels()
	maps.Copy(labels, c.PatchedLabels)
	return labels
}

// UserLabels are the labels that the entry and its patch give the cluster, except those with stored values.
func (c *Cluster) UserLabels() map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, c.Labels)
	maps.Copy(labels, c.PatchedLabels)
	maps.DeleteFunc(labels, func(_, value string) bool { return value == StoredLabelValue })
	return labels
}

// Connection says how a program reaches a cluster and authenticates to it.
type Connection struct {
	Server             Value
	TLS                TLS
	ProxyURL           Value
	DisableCompression bool
	Auth               Auth
}

// InCluster reports whether this is the cluster that Argo CD runs in.
func (c Connection) InCluster() bool { return c.Server.Text == InClusterServer }

// TLS is how the API server is verified.
type TLS struct {
	CA         Value
	ServerName Value
	Insecure   bool
}

// Auth is a cluster's credentials, with the same fields as Argo CD's cluster config.
type Auth struct {
	Shapes []string // the keys under auth, such as "token"

	Config     *Reference // the whole config
	Kubeconfig *Kubeconfig
	Token      Value
	Cert, Key  Value
	Username   Value
	Password   Value
	AWS        *AWS
	Exec       *Exec
}

// Kubeconfig is a kubeconfig in the secret store. It supplies the fields that the Connection does not set.
type Kubeconfig struct {
	Reference
	Context string // empty for its current-context
}

// AWS is the auth for an EKS cluster.
type AWS struct {
	ClusterName, RoleARN, Profile Value
}

// Exec is a credential plugin. The auth for GKE and AKS is also a plugin.
type Exec struct {
	Command     Value
	Args        []Value
	Env         map[string]Value
	APIVersion  string
	InstallHint string
	// ProvideClusterInfo passes the server and its CA to the plugin.
	ProvideClusterInfo bool
}

// Value is a string that is either written in the roster or kept in the secret store.
type Value struct {
	Text string
	Ref  *Reference
}

// IsSet reports whether the value has a literal string or a reference.
func (v Value) IsSet() bool { return v.Text != "" || v.Ref != nil }

// Reference names a value in a secret store.
type Reference struct {
	Store    Store
	Key      string
	Property string
	Version  string
}

// Store names a SecretStore or ClusterSecretStore of External Secrets Operator.
type Store struct {
	Name string
	Kind string
}
