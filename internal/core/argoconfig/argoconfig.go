// Package argoconfig is the config of a cluster Secret, in types that decode as Argo CD's do.
package argoconfig

// Config is how Argo CD connects to a cluster.
type Config struct {
	Username           string `json:"username,omitempty"`
	Password           string `json:"password,omitempty"`
	BearerToken        string `json:"bearerToken,omitempty"`
	TLS                TLS    `json:"tlsClientConfig,omitzero"`
	AWS                *AWS   `json:"awsAuthConfig,omitempty"`
	Exec               *Exec  `json:"execProviderConfig,omitempty"`
	DisableCompression bool   `json:"disableCompression,omitempty"`
	ProxyURL           string `json:"proxyUrl,omitempty"`
}

// TLS holds PEM, which is base64 in JSON.
type TLS struct {
	Insecure   bool   `json:"insecure,omitempty"`
	ServerName string `json:"serverName,omitempty"`
	CAData     []byte `json:"caData,omitempty"`
	CertData   []byte `json:"certData,omitempty"`
	KeyData    []byte `json:"keyData,omitempty"`
}

// AWS is a login to EKS.
type AWS struct {
	ClusterName string `json:"clusterName,omitempty"`
	RoleARN     string `json:"roleARN,omitempty"`
	Profile     string `json:"profile,omitempty"`
}

// Exec is a credential plugin.
type Exec struct {
	Command     string            `json:"command,omitempty"`
	Args        []string          `json:"args,omitempty"`
	Env         map[string]string `json:"env,omitempty"`
	APIVersion  string            `json:"apiVersion,omitempty"`
	InstallHint string            `json:"installHint,omitempty"`
}
