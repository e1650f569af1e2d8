package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// site is a hub and an API server, shared by scenarios that each register clusters of their own.
type site struct {
	vault     *testbed.Vault
	hub       *testbed.Hub
	remote    *testbed.Cluster
	workloads *testbed.Repository
}

// startSite deploys a workload to every cluster that gets registered. The set keeps Argo CD's
// destructive default, so that nothing survives by Roster's safer one.
func startSite(t *testing.T) *site {
	t.Helper()
	s := &site{vault: testbed.StartVault(t), remote: testbed.StartCluster(t, "remote"), workloads: testbed.NewRepository(t)}
	s.hub = testbed.StartHub(t, "hub", s.vault)
	s.workloads.Commit(t, testbed.Files{"shop/deployment.yaml": testdata(t, "deployment.yaml")})
	s.hub.Cluster.Apply(t, replace(t, testdata(t, "shop-set.yaml"), "WORKLOADS_URL", s.workloads.URL))
	return s
}

// deployed waits until Argo CD has deployed to the cluster, and names the Application and its workload.
func (s *site) deployed(t *testing.T, cluster string) (app, workload testbed.Ref) {
	t.Helper()
	app, workload = s.hub.ArgoCD.Application("shop-"+cluster), s.remote.Ref(testbed.Deployments, "shop-"+cluster, "shop")
	testbed.Await(t, app, testbed.SyncedTo(s.workloads.Git(t, "rev-parse", "HEAD")))
	testbed.Await[testbed.Conditioned](t, workload)
	return app, workload
}

// pluginLogin is an `auth` whose credential plugin only prints a file, which holds the token.
func pluginLogin(t *testing.T, token string) string {
	t.Helper()
	return fmt.Sprintf("{exec: {command: cat, args: [%q]}}", tempFile(t, fmt.Sprintf(
		`{"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","status":{"token":%q}}`, token)))
}

func tempFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }
