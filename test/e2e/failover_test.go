package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestFailover is the runbook in docs/tasks.md. Each step starts where the one before it ended.
func TestFailover(t *testing.T) {
	p := startHubPair(t)
	shop := testbed.Survive(t, p.workload("shop"))

	t.Log("only the active hub syncs")
	p.requireOnlySyncer(t, p.east, p.west)

	t.Log("a label is changed and reverted")
	roster := readFile(t, filepath.Join(p.repo.Dir, "roster.yaml"))
	p.push(t, replace(t, roster, "    labels: {tier: gold}", "    labels: {tier: tin}"), p.east, p.west)
	testbed.Eventually(t, p.east.shop().Gone)
	testbed.Eventually(t, p.west.shop().Gone)
	for _, name := range withFinalizer {
		testbed.Eventually(t, p.east.ArgoCD.Application(name).Gone)
		testbed.Eventually(t, p.workload(name).Gone)
		testbed.Await(t, p.west.ArgoCD.Application(name), isTerminating)
	}
	p.push(t, roster, p.east, p.west)
	testbed.Await(t, p.east.shop(), testbed.SyncedTo(p.head(t)))
	testbed.Await[testbed.Application](t, p.west.shop())
	scratch, rescued := testbed.Survive(t, p.workload("scratch")), testbed.Survive(t, p.workload("rescued"))

	t.Log("status on the standby finds the deletions that it has stored up")
	status := p.status(t, p.west)
	requireStatus(t, status, 1)
	requireText(t, status.Stdout, "(paused)", "scratch: the Application is Terminating", "rescued: the Application is Terminating")
	p.west.ArgoCD.Application("rescued").Patch(t, `{"metadata":{"finalizers":null}}`)

	t.Log("the active hub dies, and the secret store with it")
	p.east.Stop()
	p.vault.Stop()
	result := p.repo.Roster(t, "failover", "--to", "hub-west", "--hub", "hub-west")
	requireStatus(t, result, 0)
	requireText(t, result.Stderr, "standby-finalizer", "hub-west takes over from hub-east")
	want := replace(t, replace(t, roster, "true # east", "false # east"), "false # west", "true # west")
	if got := readFile(t, filepath.Join(p.repo.Dir, "roster.yaml")); got != want {
		t.Fatalf("failover changed more or less than two words:\n%s", got)
	}
	p.repo.Commit(t, nil)
	p.follow(t, p.west)

	t.Log("without the store, the standby lifts no pause and changes no label")
	testbed.Await(t, p.west.Ref(testbed.ExternalSecrets, "cluster-prod"), notReady)
	p.west.AwaitHandled(t, p.west.ArgoCD.Application("roster"))
	testbed.Require(t, func() error {
		east, err := testbed.Get[corev1.Secret](p.west.Ref(testbed.Secrets, "cluster-hub-east"))
		if err == nil && east.Labels["argocd-active"] != "true" {
			return fmt.Errorf("the labels became %v", east.Labels)
		}
		prod, prodErr := testbed.Get[corev1.Secret](p.west.prod())
		return errors.Join(err, prodErr, isPaused(true)(prod), scratch())
	})
	status = p.status(t, p.west)
	requireStatus(t, status, 1)
	requireText(t, status.Stdout, "ExternalSecret cluster-prod fails", "skip-reconcile is true, and the roster says false")

	t.Log("with the store back, the standby takes over")
	p.vault.Start(t)
	p.fillStore(t)
	// As the runbook says, since ESO backs off further after each failure.
	p.west.Cluster.Kubectl(t, "annotate", "externalsecrets", "--all", "--namespace="+testbed.Namespace, "--overwrite", "force-sync=1")
	testbed.Await(t, p.west.prod(), isPaused(false))
	p.requireSync(t, p.west, p.release(t))
	testbed.Require(t, shop)

	t.Log("the stored-up deletion destroys the control's workload")
	testbed.RequestRefresh(t, p.west.ArgoCD.Application("scratch"))
	testbed.Eventually(t, func() error {
		if scratch() == nil {
			return errors.New("the workload with a finalizer survived")
		}
		return nil
	})

	t.Log("status finds nothing wrong, and the deletion that was dropped cost nothing")
	p.awaitStatus(t, p.west)
	testbed.Require(t, rescued)

	t.Log("the old hub returns, and stands down")
	p.east.Start(t)
	p.follow(t, p.east)
	testbed.Await(t, p.east.prod(), isPaused(true))
	p.awaitStatus(t, p.east)
	p.requireOnlySyncer(t, p.west, p.east)
	testbed.Require(t, func() error { return errors.Join(shop(), rescued()) })
}

// withFinalizer are the Applications whose deletion takes their workload along.
var withFinalizer = []string{"scratch", "rescued"}

// hubPair is two hubs and a workload cluster. One repository holds the roster and the workload.
type hubPair struct {
	vault      *testbed.Vault
	remote     *testbed.Cluster
	repo       *testbed.Repository
	east, west namedHub

	stored   map[string]map[string]string // what the store holds, by cluster
	releases int
}

type namedHub struct {
	*testbed.Hub
	name string
}

func (h namedHub) shop() testbed.Ref { return h.ArgoCD.Application("shop") }
func (h namedHub) prod() testbed.Ref { return h.Ref(testbed.Secrets, "cluster-prod") }

func startHubPair(t *testing.T) *hubPair {
	t.Helper()
	p := &hubPair{
		vault:  testbed.StartVault(t),
		remote: testbed.StartCluster(t, "prod"),
		repo:   testbed.NewRepository(t),
		stored: map[string]map[string]string{},
	}
	p.east = namedHub{testbed.StartHub(t, "hub-east", p.vault), "hub-east"}
	p.west = namedHub{testbed.StartHub(t, "hub-west", p.vault), "hub-west"}
	for name, c := range map[string]*testbed.Cluster{"prod": p.remote, "hub-east": p.east.Cluster, "hub-west": p.west.Cluster} {
		p.stored[name] = map[string]string{"server": c.URL, "token": c.AdminToken(t, "argocd"), "ca": string(c.CA)}
	}
	p.fillStore(t)

	p.repo.Write(t, testbed.Files{"roster.yaml": replace(t, testdata(t, "failover.yaml"), "REPOSITORY_URL", p.repo.URL)})
	commit := p.release(t)
	for _, hub := range []namedHub{p.east, p.west} {
		app := hub.ArgoCD.ApplyRoster(t, "roster", p.repo, testbed.Parameter{Name: "hub", String: hub.name})
		testbed.Await(t, app, testbed.SyncedTo(commit), testbed.Healthy)
		own := testbed.Await(t, hub.Ref(testbed.Secrets, "cluster-"+hub.name), isPaused(false))
		if server := string(own.Data["server"]); server != "https://kubernetes.default.svc" || len(own.Data["config"]) > 0 {
			t.Fatalf("%s registers itself at %s, with a config of %d bytes", hub.name, server, len(own.Data["config"]))
		}
		testbed.Await(t, hub.prod(), isPaused(hub != p.east))
		testbed.Await[testbed.Application](t, hub.shop())
	}
	for _, name := range withFinalizer {
		testbed.Await(t, p.east.ArgoCD.Application(name), testbed.SyncedTo(commit))
		testbed.Await[testbed.Application](t, p.west.ArgoCD.Application(name))
	}
	return p
}

func (p *hubPair) fillStore(t *testing.T) {
	t.Helper()
	for name, properties := range p.stored {
		p.vault.Put(t, "clusters/"+name, properties)
	}
}

func (p *hubPair) workload(application string) testbed.Ref {
	return p.remote.Ref(testbed.Deployments, application, "shop")
}

func (p *hubPair) head(t *testing.T) string {
	t.Helper()
	return p.repo.Git(t, "rev-parse", "HEAD")
}

func (p *hubPair) image() string { return fmt.Sprint("shop:", p.releases) }

// release commits a new image for the workload.
func (p *hubPair) release(t *testing.T) string {
	t.Helper()
	p.releases++
	// Without nodes a Deployment is Progressing for ever. A paused one is Suspended, which status accepts.
	deployment := replace(t, testdata(t, "deployment.yaml"), "spec:\n", "spec:\n  paused: true\n")
	return p.repo.Commit(t, testbed.Files{"shop/deployment.yaml": replace(t, deployment, "shop:1", p.image())})
}

// push commits a roster, and waits until the hubs have applied it.
func (p *hubPair) push(t *testing.T, roster string, hubs ...namedHub) {
	t.Helper()
	p.repo.Commit(t, testbed.Files{"roster.yaml": roster})
	for _, hub := range hubs {
		p.follow(t, hub)
	}
}

// follow waits until the hub has applied the latest roster.
func (p *hubPair) follow(t *testing.T, hub namedHub) {
	t.Helper()
	app, synced := hub.ArgoCD.Application("roster"), testbed.SyncedTo(p.head(t))
	testbed.Eventually(t, func() error { return synced(testbed.Refresh(t, app)) })
}

func (p *hubPair) status(t *testing.T, hub namedHub, args ...string) testbed.Result {
	t.Helper()
	return p.repo.Roster(t, append([]string{"status", "--hub", hub.name, "--kubeconfig", hub.Cluster.Kubeconfig(t, testbed.Namespace)}, args...)...)
}

// awaitStatus refreshes the Applications that no other step does, and waits until status finds nothing wrong.
func (p *hubPair) awaitStatus(t *testing.T, hub namedHub) {
	t.Helper()
	for _, name := range withFinalizer {
		testbed.RequestRefresh(t, hub.ArgoCD.Application(name))
	}
	requireStatus(t, p.status(t, hub, "--wait", patientTimeout), 0)
}

// requireSync requires that this hub, and not just any, deploys the commit.
func (p *hubPair) requireSync(t *testing.T, hub namedHub, commit string) {
	t.Helper()
	testbed.Eventually(t, func() error {
		app, err := testbed.Get[testbed.Application](hub.shop())
		// The controller may not have seen a lifted pause yet, so one request is not enough.
		if err == nil && app.Status.Sync.Revision != commit {
			testbed.RequestRefresh(t, hub.shop())
		}
		if operation := app.Status.OperationState; err == nil && (operation.SyncResult.Revision != commit || operation.Phase != "Succeeded") {
			return fmt.Errorf("%s has not deployed %s: %+v", hub.name, commit, app.Status)
		}
		return err
	})
	if image := p.remote.Kubectl(t, "get", "deployment", "shop", "--namespace=shop", "--output=jsonpath={..image}"); image != p.image() {
		t.Fatalf("the image is %q, want %q", image, p.image())
	}
}

// requireOnlySyncer gives the standby a head start on a new commit, and requires that it makes no use of it.
func (p *hubPair) requireOnlySyncer(t *testing.T, active, standby namedHub) {
	t.Helper()
	commit := p.release(t)
	p.follow(t, standby) // so it is running, and can read this commit
	testbed.RequestRefresh(t, standby.shop())
	idle := func() error {
		app, err := testbed.Get[testbed.Application](standby.shop())
		if app.Status.Sync.Revision == commit || app.Status.OperationState.SyncResult.Revision == commit {
			return fmt.Errorf("the standby %s acted on %s: %+v", standby.name, commit, app.Status)
		}
		return err
	}
	p.follow(t, standby) // this request is behind that one in the controller's queue
	testbed.Require(t, idle)
	p.requireSync(t, active, commit)
	testbed.Require(t, idle)
}

// isPaused returns a check of skip-reconcile on a cluster Secret.
func isPaused(want bool) func(corev1.Secret) error {
	return func(secret corev1.Secret) error {
		if paused := secret.Annotations["argocd.argoproj.io/skip-reconcile"] == "true"; paused != want {
			return fmt.Errorf("skip-reconcile on %s is %t", secret.Name, paused)
		}
		return nil
	}
}

func isTerminating(app testbed.Application) error {
	if app.DeletionTimestamp == nil {
		return errors.New(app.Name + " is not being deleted")
	}
	return nil
}

func notReady(o testbed.Conditioned) error {
	if o.Condition("Ready").Status != "False" {
		return errors.New(o.Name + " has not failed")
	}
	return nil
}

func requireStatus(t *testing.T, result testbed.Result, want int) {
	t.Helper()
	if result.Status != want {
		t.Fatalf("the status is %d, want %d:\n%s%s", result.Status, want, result.Stdout, result.Stderr)
	}
}
