package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// kubeconfig has a current context that is first in no list. The other one cannot log in.
func kubeconfig(server string, ca []byte, user string) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Config
current-context: admin
contexts:
  - {name: guest, context: {cluster: other, user: guest}}
  - {name: admin, context: {cluster: this, user: admin}}
clusters:
  - {name: other, cluster: {server: "%[1]s/other"}}
  - {name: this, cluster: {server: %[1]q, certificate-authority-data: %[2]s}}
users:
  - {name: guest, user: {token: wrong}}
  - {name: admin, user: {%[3]s}}
`, server, encode(ca), user)
}

func certificateUser(pair testbed.KeyPair) string {
	return fmt.Sprintf("client-certificate-data: %s, client-key-data: %s", encode(pair.Cert), encode(pair.Key))
}

// publish stores a kubeconfig as Cluster API does.
func publish(t *testing.T, cluster *testbed.Cluster, name, kubeconfig string) {
	t.Helper()
	cluster.Apply(t, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: %s-kubeconfig, namespace: clusters}
type: cluster.x-k8s.io/secret
data: {value: %s}
`, name, encode([]byte(kubeconfig))))
}

// TestLogins has Argo CD deploy through each shape that needs no cloud.
func TestLogins(t *testing.T) {
	s := startSite(t)
	s.hub.ESO.AddKubernetesStore(t, "management-cluster", "clusters")
	s.vault.Put(t, "remote", map[string]string{
		"token": s.remote.AdminToken(t, "token"), "ca": string(s.remote.CA),
		"cert": string(s.remote.Admin.Cert), "key": encode(s.remote.Admin.Key),
	})
	publish(t, s.hub.Cluster, "kubeconfig", kubeconfig(s.remote.Alias(t), s.remote.CA, certificateUser(s.remote.Admin)))

	repo := testbed.NewRepository(t)
	commit := repo.Commit(t, testbed.Files{"roster.yaml": fmt.Sprintf(`
defaults:
  purpose: prod
  store: {name: vault}
  tls: {ca: {key: remote, property: ca}}
clusters:
  - {name: token, server: %q, auth: {token: {key: remote, property: token}}}
  - {name: client-cert, server: %q, auth: {clientCert: {cert: {key: remote, property: cert}, key: {key: remote, property: key}}}}
  - {name: plugin, server: %q, auth: %s}
  - name: kubeconfig
    unset: [tls]
    store: {name: management-cluster}
    auth: {kubeconfig: {key: "${name}-kubeconfig", property: value}}
`, s.remote.Alias(t), s.remote.Alias(t), s.remote.Alias(t), pluginLogin(t, s.remote.AdminToken(t, "plugin")))})
	testbed.Await(t, s.hub.ArgoCD.ApplyRoster(t, "roster", repo), testbed.SyncedTo(commit), testbed.Healthy)

	for _, name := range []string{"token", "client-cert", "plugin", "kubeconfig"} {
		t.Run(name, func(t *testing.T) { s.deployed(t, name) })
	}
}

// TestCredentials runs no Argo CD controller, which would try the cloud logins.
func TestCredentials(t *testing.T) {
	vault, cluster := testbed.StartVault(t), testbed.StartCluster(t, "hub")
	eso := testbed.StartESO(t, cluster)
	argo := testbed.StartArgoCD(t, cluster, testbed.ArgoCDOptions{Components: []testbed.Component{}})
	eso.AddVaultStore(t, "vault", vault)
	eso.AddKubernetesStore(t, "management-cluster", "clusters")

	t.Run("Argo CD decodes every shape", func(t *testing.T) { testShapes(t, cluster, vault, argo) })
	t.Run("a kubeconfig that needs a plugin says so", func(t *testing.T) { testPluginKubeconfig(t, cluster) })
	t.Run("the store recipes are accepted", func(t *testing.T) { testStoreRecipes(t, cluster) })
}

func checkoutFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testbed.Root(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// login is what Argo CD would present to a server.
type login struct {
	token, username, password string
	certificate               bool
	command                   string // with its variables and arguments, as in a shell
}

func testShapes(t *testing.T, cluster *testbed.Cluster, vault *testbed.Vault, argo *testbed.ArgoCD) {
	const role = "arn:aws:iam::111122223333:role/deployer"
	logins := map[string]login{
		"whole-config": {token: "from-config"},
		"token":        {token: "a-token"},
		"client-cert":  {certificate: true},
		"gateway":      {username: "argocd", password: `a "password"`},
		"eks":          {command: "argocd-k8s-auth aws --cluster-name eks --role-arn " + role},
		"gke":          {command: "argocd-k8s-auth gcp"},
		"aks": {command: "AAD_LOGIN_METHOD=workloadidentity AZURE_CLIENT_ID=00000000-0000-0000-0000-000000000001 " +
			"AZURE_TENANT_ID=00000000-0000-0000-0000-000000000002 argocd-k8s-auth azure"},
		"plugin":          {command: "CLIENT_SECRET=a-secret fleet-login get-token --cluster plugin"},
		"cluster-api":     {certificate: true},
		"cluster-api-eks": {command: "argocd-k8s-auth aws --cluster-name cluster-api-eks"},
	}
	server := func(name string) string { return cluster.URL + "/" + name }
	for name := range logins {
		vault.Put(t, "clusters/"+name, map[string]string{
			"config": fmt.Sprintf(`{"bearerToken":"from-config","tlsClientConfig":{"caData":%q}}`, encode(cluster.CA)),
			"ca":     string(cluster.CA), "cert": encode(cluster.Admin.Cert), "key": string(cluster.Admin.Key),
			"token": "a-token\n", "password": `a "password"`, "endpoint": server(name), "role": role, "clientSecret": "a-secret",
		})
	}
	publish(t, cluster, "cluster-api", kubeconfig(server("cluster-api"), cluster.CA, certificateUser(cluster.Admin)))
	publish(t, cluster, "cluster-api-eks", kubeconfig(server("cluster-api-eks"), cluster.CA, "exec: {command: not-run}"))

	roster := replace(t, checkoutFile(t, "examples/credentials/roster.yaml"), "https://${name}.example.test", server("${name}"))
	manifests := testbed.RunRoster(t, "generate", tempFile(t, roster))
	if got := strings.Count(manifests, "\nkind: "); got != len(logins) {
		t.Fatalf("the example has %d clusters, and this test knows %d", got, len(logins))
	}
	cluster.Apply(t, manifests)

	for name, want := range logins {
		t.Run(name, func(t *testing.T) {
			testbed.Await(t, cluster.Ref(testbed.ExternalSecrets, testbed.Namespace, "cluster-"+name), testbed.Ready)
			config := argo.Kubeconfig(t, server(name))
			context := config.Contexts[config.CurrentContext]
			address, user := config.Clusters[context.Cluster], config.AuthInfos[context.AuthInfo]
			if address.Server != server(name) || !bytes.Equal(address.CertificateAuthorityData, cluster.CA) || address.InsecureSkipTLSVerify {
				t.Errorf("Argo CD would connect to %+v", address)
			}
			got := login{
				token: user.Token, username: user.Username, password: user.Password,
				certificate: bytes.Equal(user.ClientCertificateData, cluster.Admin.Cert) && bytes.Equal(user.ClientKeyData, cluster.Admin.Key),
			}
			if plugin := user.Exec; plugin != nil {
				var variables []string
				for _, variable := range plugin.Env {
					variables = append(variables, variable.Name+"="+variable.Value)
				}
				slices.Sort(variables)
				got.command = strings.Join(slices.Concat(variables, []string{plugin.Command}, plugin.Args), " ")
			}
			if got != want {
				t.Errorf(" got %+v\nwant %+v", got, want)
			}
		})
	}
}

func testPluginKubeconfig(t *testing.T, cluster *testbed.Cluster) {
	const canary = "canary7Qz"
	publish(t, cluster, "personal", kubeconfig(cluster.URL+"/personal", cluster.CA, "exec: {command: not-run, args: ["+canary+"]}"))
	cluster.Apply(t, testbed.RunRoster(t, "generate", tempFile(t,
		`clusters: [{name: personal, purpose: dev, store: {name: management-cluster}, auth: {kubeconfig: {key: personal-kubeconfig, property: value}}}]`)))

	testbed.Eventually(t, func() error {
		events, err := testbed.List[corev1.Event](cluster, testbed.Events, testbed.Namespace)
		for _, event := range events {
			if event.InvolvedObject.Name == "cluster-personal" && event.Type == corev1.EventTypeWarning {
				requireText(t, event.Message, "needs a credential plugin")
				if strings.Contains(event.Message, canary) {
					t.Errorf("an Event repeats stored text: %s", event.Message)
				}
				return nil
			}
		}
		return fmt.Errorf("no warning yet (%w)", err)
	})
	if err := cluster.Ref(testbed.Secrets, testbed.Namespace, "cluster-personal").Gone(); err != nil {
		t.Error(err)
	}
}

// testStoreRecipes only dry-runs, so ESO never sees these stores and contacts none of them.
func testStoreRecipes(t *testing.T, cluster *testbed.Cluster) {
	accept := func(manifests string) {
		cluster.Kubectl(t, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict", "--filename="+tempFile(t, manifests))
	}
	stores, used := map[string]bool{}, map[string]bool{}
	_, recipes, _ := strings.Cut(checkoutFile(t, "docs/credentials.md"), "## Secret stores")
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(recipes, -1) {
		text := block[1]
		name := regexp.MustCompile(`(?:metadata|store): \{name: ([\w-]+)\}`).FindStringSubmatch(text)
		switch {
		case name == nil:
			t.Errorf("this names no store:\n%s", text)
		case strings.Contains(text, "kind: ClusterSecretStore"):
			stores[name[1]] = true
			if !strings.Contains(text, "onepasswordSDK") { // newer than the testbed's ESO
				accept(text)
			}
		default:
			used[name[1]] = true
			accept(testbed.RunRoster(t, "generate", tempFile(t, text)))
		}
	}
	if len(stores) == 0 || !maps.Equal(stores, used) {
		t.Errorf("the page defines the stores %v, and uses %v", stores, used)
	}
}
