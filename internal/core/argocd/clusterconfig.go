package argocd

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
