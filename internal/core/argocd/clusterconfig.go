package argocd

import "github.com/argocd-roster/roster/generator/fleet"

// ClusterConfig is how Argo CD connects to a cluster.
type ClusterConfig struct {
	Username           string      `json:"username,omitempty"`
	Password           string      `json:"password,omitempty"`
	BearerToken        string      `json:"bearerToken,omitempty"`
	TLS                TLSConfig   `json:"tlsClientConfig,omitzero"`
	AWS                *AWSConfig  `json:"awsAuthConfig,omitempty"`
	Exec               *ExecConfig `json:"execProviderConfig,omitempty"`
	DisableCompression bool        `json:"disableCompression,omitempty"`
	ProxyURL           string      `json:"proxyUrl,omitempty"`
}

// TLSConfig holds PEM, which is base64 in JSON.
type TLSConfig struct {
	Insecure   bool   `json:"insecure,omitempty"`
	ServerName string `json:"serverName,omitempty"`
	CAData     []byte `json:"caData,omitempty"`
	CertData   []byte `json:"certData,omitempty"`
	KeyData    []byte `json:"keyData,omitempty"`
}

// AWSConfig is the auth for an EKS cluster.
type AWSConfig struct {
	ClusterName string `json:"clusterName,omitempty"`
	RoleARN     string `json:"roleARN,omitempty"`
	Profile     string `json:"profile,omitempty"`
}

// ExecConfig is a credential plugin.
type ExecConfig struct {
	Command     string            `json:"command,omitempty"`
	Args        []string          `json:"args,omitempty"`
	Env         map[string]string `json:"env,omitempty"`
	APIVersion  string            `json:"apiVersion,omitempty"`
	InstallHint string            `json:"installHint,omitempty"`

	ProvideClusterInfo bool `json:"provideClusterInfo,omitempty"`
}

// These describe how Argo CD calls its cloud auth plugin.
const (
	AuthCommand    = "argocd-k8s-auth"
	AuthAPIVersion = "client.authentication.k8s.io/v1beta1"

	AzureMethod      = "AAD_LOGIN_METHOD"
	WorkloadIdentity = "workloadidentity"
)

// AzureSettings maps the plugin's variables to the keys under auth.azure.
var AzureSettings = map[string]string{
	"AZURE_CLIENT_ID":            "clientId",
	"AZURE_TENANT_ID":            "tenantId",
	"AAD_ENVIRONMENT_NAME":       "environment",
	"AZURE_AUTHORITY_HOST":       "authorityHost",
	"AZURE_FEDERATED_TOKEN_FILE": "federatedTokenFile",
	"AAD_SERVER_APPLICATION_ID":  "serverApplicationId",
}

// CloudAuth calls the plugin for a cloud: "aws", "gcp" or "azure".
func CloudAuth(cloud string) *fleet.Exec {
	return &fleet.Exec{Command: fleet.Value{Text: AuthCommand}, Args: []fleet.Value{{Text: cloud}}, APIVersion: AuthAPIVersion}
}
