// Package e2e runs Roster as its users do: in Argo CD's sidecar, between a git
// repository, a secret store and real API servers.
package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// fleet is a hub that syncs testdata/roster.yaml. The clusters east and west
// are one API server under two host names, which saves starting another.
type fleet struct {
	vault     *testbed.Vault
	hub       *testbed.Hub
	remote    *testbed.Cluster
	repo      *testbed.Repository
	workloads *testbed.Repository
	app       testbed.Ref // Roster's own Application

	roster     string // the text that each scenario starts from
	eastToken  string
	westConfig string
}

// clusterConfig is the part of a cluster Secret's config that this fleet uses.
type clusterConfig struct {
	BearerToken string `json:"bearerToken"`
	TLS         struct {
		CAData []byte `json:"caData"`
	} `json:"tlsClientConfig"`
}

func startFleet(t *testing.T) *fleet {
	t.Helper()
	f := &fleet{
		vault:     testbed.StartVault(t),
		remote:    testbed.StartCluster(t, "remote"),
		repo:      testbed.NewRepository(t),
		workloads: testbed.NewRepository(t),
	}
	f.hub = testbed.StartHub(t, "hub", f.vault)

	f.eastToken = f.remote.AdminToken(t, "east")
	f.storeEast(t, f.eastToken)

	west := clusterConfig{BearerToken: f.remote.AdminToken(t, "west")}
	west.TLS.CAData = f.remote.CA
	config, err := json.MarshalIndent(west, "", "   ") // spacing that re-encoding would lose
	if err != nil {
		t.Fatal(err)
	}
	f.westConfig = string(config)
	f.storeWest(t, f.westConfig)

	f.workloads.Commit(t, testbed.Files{"shop/deployment.yaml": testdata(t, "deployment.yaml")})
	f.roster = strings.NewReplacer(
		"WEST_SERVER", replace(t, f.remote.URL, "127.0.0.1", "localhost"),
		"WORKLOADS_URL", f.workloads.URL,
	).Replace(testdata(t, "roster.yaml"))
	f.repo.Commit(t, testbed.Files{"roster.yaml": f.roster})
	f.app = f.hub.ArgoCD.ApplyRoster(t, "roster", f.repo)
	return f
}

// storeEast leaves newlines after the values, as `echo` does.
func (f *fleet) storeEast(t *testing.T, token string) {
	t.Helper()
	f.vault.Put(t, "clusters/east", map[string]string{"server": f.remote.URL + "\n", "token": token + "\n", "ca": string(f.remote.CA)})
}

func (f *fleet) storeWest(t *testing.T, config string) {
	t.Helper()
	f.vault.Put(t, "clusters/west", map[string]string{"config": config})
}

// push commits a roster, and returns Roster's Application once Argo CD has read it.
func (f *fleet) push(t *testing.T, roster string) testbed.Application {
	t.Helper()
	f.repo.Commit(t, testbed.Files{"roster.yaml": roster})
	return testbed.Refresh(t, f.app)
}

// sync commits a roster, and waits until it is applied.
func (f *fleet) sync(t *testing.T, roster string) {
	t.Helper()
	f.push(t, roster)
	f.awaitSynced(t)
}

func (f *fleet) awaitSynced(t *testing.T) testbed.Application {
	t.Helper()
	return testbed.Await(t, f.app, testbed.SyncedTo(f.repo.Git(t, "rev-parse", "HEAD")), testbed.Healthy)
}

func (f *fleet) secret(cluster string) testbed.Ref {
	return f.hub.Ref(testbed.Secrets, "cluster-"+cluster)
}

func (f *fleet) externalSecret(cluster string) testbed.Ref {
	return f.hub.Ref(testbed.ExternalSecrets, "cluster-"+cluster)
}

// workload names the Deployment of a generated Application.
func (f *fleet) workload(application string) testbed.Ref {
	return f.remote.Ref(testbed.Deployments, application, "shop")
}

// everything lists what the roster gives rise to, directly or not.
func (f *fleet) everything() []testbed.Ref {
	refs := []testbed.Ref{
		f.externalSecret("east"), f.externalSecret("west"),
		f.secret("hub"), f.secret("east"), f.secret("west"),
		f.hub.Ref(testbed.ApplicationSets, "shop"), f.hub.Ref(testbed.ApplicationSets, "scratch"),
	}
	for _, name := range []string{"shop-east", "shop-west", "scratch-east"} {
		refs = append(refs, f.hub.ArgoCD.Application(name), f.workload(name))
	}
	return refs
}

// hasToken returns a check that a cluster Secret's config holds the token.
func hasToken(token string) func(corev1.Secret) error {
	return func(secret corev1.Secret) error {
		var config clusterConfig
		if err := json.Unmarshal(secret.Data["config"], &config); err != nil {
			return err
		}
		if config.BearerToken != token {
			return fmt.Errorf("the token is %q, want %q", config.BearerToken, token)
		}
		return nil
	}
}

// comparisonError returns the text that Argo CD shows when the plugin fails.
func comparisonError(t *testing.T, app testbed.Application) string {
	t.Helper()
	for _, condition := range app.Status.Conditions {
		if condition.Type == "ComparisonError" {
			t.Logf("the Application says: %s", condition.Message)
			return condition.Message
		}
	}
	t.Fatalf("the Application shows no error: %+v", app.Status)
	return ""
}

func requireText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

// replace is strings.Replace for an edit that must not miss.
func replace(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("%q is missing from: %s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
