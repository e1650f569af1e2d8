package testbed

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Kubernetes is the release that test/Makefile installs.
const Kubernetes = "1.34.3"

// Cluster is a Kubernetes API server with its own etcd and garbage collector.
// It has no nodes and only the controllers that finish a deletion, so objects are stored but never run.
type Cluster struct {
	processes

	URL   string  // on 127.0.0.1; the certificate is good for localhost too
	CA    []byte  // PEM
	Admin KeyPair // a client certificate that may do anything

	kubeconfig string
	dir        string
	client     dynamic.Interface
}

// StartCluster starts an empty cluster. The name only labels its logs.
func StartCluster(t testing.TB, name string) *Cluster {
	t.Helper()
	clientPort, peerPort, apiPort := freePort(t), freePort(t), freePort(t)
	authority := newAuthority(t)
	c := &Cluster{URL: "https://" + apiPort.address(), CA: authority.Cert, Admin: adminCert(t, authority), dir: t.TempDir()}
	c.kubeconfig = c.Kubeconfig(t, "default")

	config := &rest.Config{
		Host:            c.URL,
		TLSClientConfig: rest.TLSClientConfig{CAData: c.CA, CertData: c.Admin.Cert, KeyData: c.Admin.Key},
		QPS:             -1,
		Timeout:         30 * time.Second,
	}
	httpClient, err := rest.HTTPClientFor(config)
	must(t, err)
	c.client, err = dynamic.NewForConfigAndClient(config, httpClient)
	must(t, err)

	serving := serverCert(t, authority)
	key := writeFile(t, c.dir, "server.key", serving.Key)
	c.processes = processes{
		run(t, program{
			name: name + " etcd",
			path: Tool(t, "kubernetes", "etcd"),
			args: []string{
				"--data-dir=data", "--unsafe-no-fsync",
				"--listen-client-urls=" + clientPort.httpURL(), "--advertise-client-urls=" + clientPort.httpURL(),
				"--listen-peer-urls=" + peerPort.httpURL(), "--initial-advertise-peer-urls=" + peerPort.httpURL(),
				"--initial-cluster=default=" + peerPort.httpURL(),
			},
			ready: clientPort.dial,
		}),
		run(t, program{
			name: name + " kube-apiserver",
			path: Tool(t, "kubernetes", "kube-apiserver"),
			args: []string{
				"--etcd-servers=" + clientPort.httpURL(),
				"--bind-address=127.0.0.1", "--secure-port=" + apiPort.String(),
				// A loopback address may be advertised only if no Endpoints are written for it.
				"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
				"--service-cluster-ip-range=10.0.0.0/24",
				"--tls-cert-file=" + writeFile(t, c.dir, "server.crt", serving.Cert), "--tls-private-key-file=" + key,
				"--client-ca-file=" + writeFile(t, c.dir, "ca.crt", c.CA), "--authorization-mode=RBAC",
				"--service-account-issuer=" + c.URL,
				"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
			},
			ready: func() error { return getOK(httpClient, c.URL+"/readyz") },
		}),
		// Without it a deleted workload would linger, and pass for one that was kept.
		run(t, program{
			name: name + " kube-controller-manager",
			path: Tool(t, "kubernetes", "kube-controller-manager"),
			args: []string{
				"--kubeconfig=" + c.kubeconfig, "--controllers=garbagecollector,namespace,pvc-protection,serviceaccount-token",
				"--service-account-private-key-file=" + key, "--root-ca-file=" + filepath.Join(c.dir, "ca.crt"),
				"--leader-elect=false", "--secure-port=0",
			},
		}),
	}
	return c
}

// Kubeconfig writes an administrator's kubeconfig with that default namespace, and returns its path.
func (c *Cluster) Kubeconfig(t testing.TB, namespace string) string {
	t.Helper()
	const name = "testbed"
	text, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: c.URL, CertificateAuthorityData: c.CA}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: c.Admin.Cert, ClientKeyData: c.Admin.Key}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	})
	must(t, err)
	return writeFile(t, t.TempDir(), "kubeconfig", text)
}

// Kubectl runs a kubectl command that must succeed, and returns its output.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	return strings.TrimSpace(string(output(t, c.kubectl(t, args...))))
}

// Apply applies YAML documents, server-side.
func (c *Cluster) Apply(t testing.TB, manifests string) {
	t.Helper()
	cmd := c.kubectl(t, "apply", "--server-side", "--force-conflicts", "--filename=-")
	cmd.Stdin = strings.NewReader(manifests)
	output(t, cmd)
}

// TryApply applies a manifest as Argo CD does by default, client-side, and returns what the API server answers.
func (c *Cluster) TryApply(t testing.TB, manifest string, flags ...string) Result {
	t.Helper()
	cmd := c.kubectl(t, append([]string{"apply", "--validate=false", "--filename=-"}, flags...)...)
	cmd.Stdin = strings.NewReader(manifest)
	return Try(t, cmd)
}

// AdminToken creates a ServiceAccount in kube-system and a ClusterRoleBinding
// to cluster-admin, both of that name, and returns a token for the account.
func (c *Cluster) AdminToken(t testing.TB, name string) string {
	t.Helper()
	c.Kubectl(t, "create", "serviceaccount", name, "--namespace=kube-system")
	c.Kubectl(t, "create", "clusterrolebinding", name, "--clusterrole=cluster-admin", "--serviceaccount=kube-system:"+name)
	return c.Kubectl(t, "create", "token", name, "--namespace=kube-system")
}

func (c *Cluster) kubectl(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Tool(t, "kubernetes", "kubectl"), args...)
	cmd.Env = []string{"KUBECONFIG=" + c.kubeconfig, "HOME=" + c.dir}
	return cmd
}

// installCRDs applies the files in dir that match pattern, and waits until they are served.
func (c *Cluster) installCRDs(t testing.TB, dir, pattern string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, pattern))
	must(t, err)
	c.Kubectl(t, "apply", "--server-side", "--validate=false", "--filename="+strings.Join(files, ","))
	Eventually(t, func() error {
		crds, err := List[Conditioned](c, CRDs, "")
		for _, crd := range crds {
			if crd.Condition("Established").Status != "True" {
				return fmt.Errorf("%s is not established", crd.Name)
			}
		}
		return err
	})

	// The garbage collector looks for new kinds only every 30 seconds, or when it starts.
	collector := c.GarbageCollector()
	collector.Stop()
	collector.Start(t)
}

func getOK(client *http.Client, url string) error {
	request, err := http.NewRequest(http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	return doOK(client, request)
}

func doOK(client *http.Client, request *http.Request) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	if err := response.Body.Close(); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", request.Method, request.URL, response.Status)
	}
	return nil
}
