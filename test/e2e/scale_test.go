package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

var scale = flag.Int("clusters", 1000, "how many clusters TestScale registers")

// etcdRequestBytes is etcd's default --max-request-bytes.
const etcdRequestBytes = 3 << 19

// numbered lists clusters with names of one length. Each is a path on the given server, and all read one token.
func numbered(prefix string, count int, server string, defaults ...string) testbed.Files {
	var roster strings.Builder
	fmt.Fprintf(&roster, "defaults:\n  purpose: prod\n  store: {name: vault}\n  server: %s/${name}\n  auth: {token: {key: shared, property: token}}\n", server)
	for _, field := range defaults {
		fmt.Fprintf(&roster, "  %s\n", field)
	}
	roster.WriteString("clusters:\n")
	for i := range count {
		fmt.Fprintf(&roster, "  - name: %s-%05d\n", prefix, i)
	}
	return testbed.Files{"roster.yaml": roster.String()}
}

func startSharedHub(t *testing.T) *testbed.Hub {
	t.Helper()
	vault := testbed.StartVault(t)
	vault.Put(t, "shared", map[string]string{"token": "unused"})
	return testbed.StartHub(t, "hub", vault)
}

// TestScale gives the figures in docs/performance.md, and holds the warning large-application to them.
func TestScale(t *testing.T) {
	hub, repo := startSharedHub(t), testbed.NewRepository(t)
	commit := repo.Commit(t, numbered("prod", *scale, hub.Cluster.URL))

	start := time.Now()
	app := hub.ArgoCD.ApplyRoster(t, "roster", repo)
	testbed.Within(t, 15*time.Minute, func() error {
		time.Sleep(2 * time.Second) // a list this long is work for the hub too
		names := hub.Cluster.Kubectl(t, "get", "secrets", "--namespace=argocd", "--selector=purpose=prod", "--no-headers", "--ignore-not-found")
		if count := strings.Count(names, "cluster-prod-"); count != *scale {
			return fmt.Errorf("%d clusters are registered", count)
		}
		return nil
	})
	t.Logf("%d clusters registered after %s", *scale, time.Since(start).Round(time.Second))
	testbed.Await(t, app, testbed.SyncedTo(commit), testbed.Healthy)
	t.Logf("Synced and Healthy after %s", time.Since(start).Round(time.Second))

	size := len(testbed.Await[json.RawMessage](t, app))
	ceiling := etcdRequestBytes * *scale / size
	t.Logf("the Application has %d bytes, %d for each cluster: %d would fill it", size, size / *scale, ceiling)
	for percent, want := range map[int]bool{60: false, 80: true} {
		repo.Write(t, numbered("prod", ceiling*percent/100, hub.Cluster.URL))
		if result := repo.Roster(t, "validate"); strings.Contains(result.Stdout, "[large-application]") != want {
			t.Errorf("at %d%% of the ceiling, want a warning: %t, got %+v", percent, want, result)
		}
	}

	// The ceiling is where the hub stops storing an Application.
	for percent, fits := range map[int]bool{98: true, 102: false} {
		name := fmt.Sprint("padded-", percent)
		var padded object
		fromJSON(t, fmt.Sprintf(`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": %q},
			"spec": {"project": "none", "destination": {}, "info": [{"name": "padding", "value": %q}]}}`,
			name, strings.Repeat("x", etcdRequestBytes*percent/100)), &padded)
		if err := hub.ArgoCD.Application(name).Create(padded); (err == nil) != fits || !fits && !strings.Contains(err.Error(), "too large") {
			t.Errorf("an Application at %d%% of the ceiling: %v", percent, err)
		}
	}
}

// TestPartition follows "Change N" in docs/performance.md.
func TestPartition(t *testing.T) {
	hub := startSharedHub(t)
	t.Run("guarded", func(t *testing.T) {
		t.Parallel()
		p := startParts(t, hub, "guarded")
		survive := testbed.Survive(t, p.registrations()...)

		p.push(t, "syncOptions: [Prune=false]")
		p.setCount(t, 3)
		p.push(t)
		testbed.Require(t, survive)

		p.push(t, "syncOptions: [Prune=false]")
		p.setCount(t, 2)
		p.push(t)
		testbed.Require(t, survive)
	})
	t.Run("unguarded", func(t *testing.T) {
		t.Parallel()
		p := startParts(t, hub, "unguarded")
		survive := testbed.Survive(t, p.registrations()...)
		p.apply(t, 1, 2)
		requireLost(t, survive)
	})
}

const partitionedClusters = 12

// parts are the Applications that share one roster.
type parts struct {
	hub    *testbed.Hub
	name   string
	repo   *testbed.Repository
	owners []owner
}

func startParts(t *testing.T, hub *testbed.Hub, name string) *parts {
	t.Helper()
	p := &parts{hub: hub, name: name, repo: testbed.NewRepository(t)}
	p.push(t)
	p.setCount(t, 1)
	return p
}

func (p *parts) registrations() (refs []testbed.Ref) {
	for i := range partitionedClusters {
		name := fmt.Sprintf("cluster-%s-%05d", p.name, i)
		refs = append(refs, p.hub.Ref(testbed.ExternalSecrets, name), p.hub.Ref(testbed.Secrets, name))
	}
	return refs
}

func (p *parts) push(t *testing.T, defaults ...string) {
	t.Helper()
	p.repo.Commit(t, numbered(p.name, partitionedClusters, p.hub.Cluster.URL, defaults...))
	for _, o := range p.owners {
		o.awaitSynced(t)
	}
	p.hub.ArgoCD.AwaitConsequences(t, p.name)
}

func (p *parts) apply(t *testing.T, k, n int) owner {
	t.Helper()
	partition := testbed.Parameter{Name: "partition", String: fmt.Sprintf("%d/%d", k, n)}
	return owner{p.hub.ArgoCD.ApplyRoster(t, fmt.Sprintf("%s-%d", p.name, k), p.repo, partition), p.repo}
}

// setCount takes the steps one by one, so that each Application acts on what it lost before another takes that over.
func (p *parts) setCount(t *testing.T, n int) {
	t.Helper()
	for _, o := range p.owners[min(n, len(p.owners)):] {
		o.app.Patch(t, `{"metadata":{"finalizers":["resources-finalizer.argocd.argoproj.io"]}}`)
		name := testbed.Await[metav1.PartialObjectMetadata](t, o.app).Name
		p.hub.Cluster.Kubectl(t, "delete", "application", name, "--namespace=argocd", "--wait=false")
		testbed.Eventually(t, o.app.Gone)
	}
	p.owners = nil
	for k := 1; k <= n; k++ {
		p.owners = append(p.owners, p.apply(t, k, n))
		p.hub.AwaitHandled(t, p.owners[k-1].app)
	}

	owned := 0
	for _, o := range p.owners {
		o.awaitSynced(t)
		count := len(testbed.Await[testbed.Application](t, o.app).Status.Resources)
		if owned += count; count == 0 {
			t.Errorf("%s has no cluster", o.app)
		}
	}
	if owned != partitionedClusters {
		t.Errorf("the %d parts have %d clusters together", n, owned)
	}
}
