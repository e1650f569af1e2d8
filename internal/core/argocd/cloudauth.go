package argocd

import "github.com/argocd-roster/roster/generator/fleet"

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
	return &fleet.Exec{
		Command: fleet.Value{Text: AuthCommand}, Args: []fleet.Value{{Text: cloud}}, APIVersion: AuthAPIVersion,
	}
}
