package testbed

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"testing"
)

// ESO is the External Secrets Operator's controller. Its admission webhook does not run.
type ESO struct {
	processes
	cluster *Cluster
}

// StartESO installs the operator's CRDs in the cluster and runs it there.
func StartESO(t testing.TB, cluster *Cluster) *ESO {
	t.Helper()
	module := moduleDir(t, filepath.Join(Root(t), "test", "eso"), "github.com/external-secrets/external-secrets")
	cluster.installCRDs(t, module, "config/crds/bases/*external-secrets.io_*.yaml")
	return &ESO{cluster: cluster, processes: processes{run(t, program{
		name: "external-secrets",
		path: Tool(t, "eso", "external-secrets"),
		args: []string{"--metrics-addr=0"},
		env:  []string{"KUBECONFIG=" + cluster.kubeconfig},
	})}}
}

// AddStore creates a ClusterSecretStore and waits until it is Ready. The
// provider is the value of spec.provider, as YAML on one line.
func (e *ESO) AddStore(t testing.TB, name, provider string) {
	t.Helper()
	e.cluster.Apply(t, fmt.Sprintf(`
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: {name: %s}
spec: {provider: %s}
`, name, provider))
	Await(t, e.cluster.Ref(clusterSecretStores, "", name), Ready)
}

// AddKubernetesStore is AddStore for the Secrets in one namespace of ESO's own
// cluster. It creates the namespace, and an account that may read only those.
func (e *ESO) AddKubernetesStore(t testing.TB, name, namespace string) {
	t.Helper()
	c, in := e.cluster, "--namespace="+namespace
	c.Kubectl(t, "create", "namespace", namespace)
	c.Kubectl(t, "create", "serviceaccount", name, in)
	c.Kubectl(t, "create", "role", name, in, "--verb=get,list,watch", "--resource=secrets")
	c.Kubectl(t, "create", "rolebinding", name, in, "--role="+name, "--serviceaccount="+namespace+":"+name)
	e.AddStore(t, name, fmt.Sprintf(
		`{kubernetes: {remoteNamespace: %[1]s, server: {url: %[2]q, caBundle: %[3]s}, auth: {serviceAccount: {namespace: %[1]s, name: %[4]s}}}}`,
		namespace, c.URL, base64.StdEncoding.EncodeToString(c.CA), name))
}

// AddVaultStore is AddStore for a Vault.
func (e *ESO) AddVaultStore(t testing.TB, name string, vault *Vault) {
	t.Helper()
	e.cluster.Kubectl(t, "create", "secret", "generic", name, "--namespace=kube-system", "--from-literal=token="+vault.token)
	e.AddStore(t, name, fmt.Sprintf(
		`{vault: {server: %q, path: secret, version: v2, auth: {tokenSecretRef: {namespace: kube-system, name: %s, key: token}}}}`,
		vault.url, name))
}
