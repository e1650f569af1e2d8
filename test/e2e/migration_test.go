package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestMigration follows docs/migration.md. Each scenario has a cluster, repositories and Applications of its own.
func TestMigration(t *testing.T) {
	s := startSite(t)
	for name, scenario := range map[string]func(*move, *testing.T){
		"in-place":             (*move).testInPlace,
		"other-app":            (*move).testOtherApplication,
		"other-app-unguarded":  (*move).testOtherApplicationUnguarded,
		"kind":                 (*move).testChangeOfKind,
		"kind-handwritten":     (*move).testHandwrittenSecret,
		"kind-unguarded":       (*move).testChangeOfKindUnguarded,
		"kind-without-orphan":  (*move).testKindBackWithoutOrphan,
		"kind-without-replace": (*move).testKindBackWithoutReplace,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := &move{site: s, name: name, server: s.remote.Alias(t), secret: s.hub.Ref(testbed.Secrets, name+"-credentials")}
			m.storeToken(t, "first")
			scenario(m, t)
		})
	}
}

// move is one cluster whose registration changes hands.
type move struct {
	*site
	name, server, token string
	secret              testbed.Ref
}

// owner is an Application and the repository that it syncs.
type owner struct {
	app  testbed.Ref
	repo *testbed.Repository
}

// push commits, and waits until Argo CD has applied the commit, whether or not it left something unpruned.
func (o owner) push(t *testing.T, files testbed.Files) {
	t.Helper()
	commit := o.repo.Commit(t, files)
	testbed.Refresh(t, o.app)
	testbed.Await(t, o.app, func(app testbed.Application) error {
		if operation := app.Status.OperationState; operation.Phase == "Succeeded" && operation.SyncResult.Revision == commit {
			return nil
		}
		return testbed.SyncedTo(commit)(app)
	})
}

func (o owner) awaitSynced(t *testing.T) {
	t.Helper()
	commit := o.repo.Git(t, "rev-parse", "HEAD")
	testbed.Eventually(t, func() error {
		app := testbed.Refresh(t, o.app)
		return errors.Join(testbed.SyncedTo(commit)(app), testbed.Healthy(app))
	})
}

func (m *move) storeToken(t *testing.T, account string) {
	t.Helper()
	m.token = m.remote.AdminToken(t, m.name+"-"+account)
	m.vault.Put(t, "clusters/"+m.name, map[string]string{"server": m.server, "token": m.token, "ca": string(m.remote.CA)})
}

// startHandwritten registers the cluster from a plain directory, and returns the manifest.
func (m *move) startHandwritten(t *testing.T) (owner, string) {
	t.Helper()
	manifest := strings.ReplaceAll(testdata(t, "handwritten.yaml"), "NAME", m.name)
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{
		"cluster.yaml": manifest,
		// Argo CD refuses to prune an Application's last resource, which would hide a mistake.
		"other.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + m.name + "}}",
	})
	return owner{m.hub.ArgoCD.ApplyDirectory(t, m.name, repo), repo}, manifest
}

func (m *move) startRoster(t *testing.T, name, roster string) owner {
	t.Helper()
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{"roster.yaml": roster})
	o := owner{m.hub.ArgoCD.ApplyRoster(t, name, repo), repo}
	o.awaitSynced(t)
	return o
}

// survive waits for the cluster's workload, and returns a check that it, its Application and the Secret are still the same.
func (m *move) survive(t *testing.T, others ...testbed.Ref) func() error {
	t.Helper()
	app, workload := m.deployed(t, m.name)
	return testbed.Survive(t, append(others, m.secret, app, workload)...)
}

// requireSurvival makes the check from Survive once the hub has handled the newest commit of each owner.
func (m *move) requireSurvival(t *testing.T, survive func() error) {
	t.Helper()
	owners := []testbed.Ref{m.hub.ArgoCD.Application(m.name), m.hub.ArgoCD.Application(m.name + "-roster")}
	m.hub.AwaitHandled(t, slices.DeleteFunc(owners, func(app testbed.Ref) bool { return app.Gone() == nil })...)
	testbed.Require(t, survive)
}

func (m *move) handwrittenExternalSecret() testbed.Ref {
	return m.hub.Ref(testbed.ExternalSecrets, "register-"+m.name)
}

// requireRotation shows that the ExternalSecret feeds the Secret, and that Argo CD can connect with the result.
func (m *move) requireRotation(t *testing.T) {
	t.Helper()
	m.storeToken(t, "rotated")
	testbed.Await(t, m.secret, hasToken(m.token))
	m.requireRedeploy(t, m.name+"-first")
}

// requireRedeploy takes an account's rights away, and requires that Argo CD can still write to the cluster.
func (m *move) requireRedeploy(t *testing.T, revoked string) {
	t.Helper()
	m.remote.Kubectl(t, "delete", "clusterrolebinding", revoked)
	namespace := "--namespace=shop-" + m.name
	m.remote.Kubectl(t, "set", "image", "deployment/shop", "shop=drifted", namespace)
	app := m.hub.ArgoCD.Application("shop-" + m.name)
	testbed.Eventually(t, func() error {
		app.Patch(t, `{"operation":{"sync":{}}}`)
		time.Sleep(time.Second) // for the operation to run, before another is asked for
		if image := m.remote.Kubectl(t, "get", "deployment", "shop", namespace, "--output=jsonpath={..image}"); image != "shop:1" {
			return fmt.Errorf("the image is %q", image)
		}
		return nil
	})
}

func (m *move) testInPlace(t *testing.T) {
	old, _ := m.startHandwritten(t)
	survive := m.survive(t, m.handwrittenExternalSecret())

	roster := testbed.RunRoster(t, "import", old.repo.Dir+"/cluster.yaml")
	requireText(t, roster, "token:")

	// The roster lives apart until the Application points at it: a directory source would trip over it.
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{"roster.yaml": roster})
	owner{m.hub.ArgoCD.ApplyRoster(t, m.name, repo), repo}.awaitSynced(t)
	requireText(t, m.hub.Cluster.Kubectl(t, "get", "externalsecret", "register-"+m.name, "--namespace=argocd", "--output=yaml"), "Delete=false", "toJson")

	m.requireRotation(t)
	m.requireSurvival(t, survive)
}

func (m *move) testOtherApplication(t *testing.T) {
	old, manifest := m.startHandwritten(t)
	survive := m.survive(t, m.handwrittenExternalSecret())
	roster := testbed.RunRoster(t, "import", tempFile(t, manifest))

	old.push(t, testbed.Files{"cluster.yaml": replace(t, manifest, "\nmetadata:\n", "\nmetadata:\n  annotations: {argocd.argoproj.io/sync-options: Prune=false}\n")})
	old.push(t, testbed.Files{"cluster.yaml": ""})
	m.requireSurvival(t, survive)

	m.startRoster(t, m.name+"-roster", roster)
	old.awaitSynced(t) // it has let go, though the object is no longer guarded:
	options := testbed.Await[testbed.Conditioned](t, m.handwrittenExternalSecret()).Annotations["argocd.argoproj.io/sync-options"]
	if options != "Delete=false" {
		t.Errorf("the sync options are %q", options)
	}

	old.app.Patch(t, `{"metadata":{"finalizers":["resources-finalizer.argocd.argoproj.io"]}}`)
	m.hub.Cluster.Kubectl(t, "delete", "application", m.name, "--namespace=argocd", "--wait=false")
	testbed.Eventually(t, old.app.Gone)

	m.requireRotation(t)
	m.requireSurvival(t, survive)
}

func (m *move) testOtherApplicationUnguarded(t *testing.T) {
	old, _ := m.startHandwritten(t)
	app, workload := m.deployed(t, m.name)
	survive := testbed.Survive(t, workload)

	old.push(t, testbed.Files{"cluster.yaml": ""})
	testbed.Eventually(t, m.secret.Gone)
	testbed.Eventually(t, app.Gone)
	m.requireSurvival(t, survive)
}

// roster lists the cluster with a login and further fields.
func (m *move) roster(auth string, fields ...string) testbed.Files {
	return testbed.Files{"roster.yaml": fmt.Sprintf(`
clusters:
  - name: %s
    secretName: ${name}-credentials
    purpose: prod
    server: %s
    store: {name: vault}
    refreshInterval: 2s
    tls: {ca: %s}
    auth: %s
    %s
`, m.name, m.server, encode(m.remote.CA), auth, strings.Join(fields, "\n    "))}
}

const (
	storedToken = `{token: {key: "clusters/${name}", property: token}}`
	orphan      = "externalSecret: {spec: {target: {creationPolicy: Orphan}}}"
)

func hasOwners(n int) func(corev1.Secret) error {
	return func(secret corev1.Secret) error {
		if len(secret.OwnerReferences) != n {
			return fmt.Errorf("the owners are %+v", secret.OwnerReferences)
		}
		return nil
	}
}

func (m *move) testChangeOfKind(t *testing.T) {
	plugin := pluginLogin(t, m.remote.AdminToken(t, m.name+"-plugin"))
	o := m.startRoster(t, m.name, m.roster(plugin)["roster.yaml"])
	survive := m.survive(t)
	external := m.hub.Ref(testbed.ExternalSecrets, m.name+"-credentials")

	o.push(t, m.roster(plugin, "syncOptions: [Prune=false]"))
	o.push(t, m.roster(storedToken))
	testbed.Await(t, m.secret, hasOwners(1), hasToken(m.token))
	o.awaitSynced(t)
	m.requireRedeploy(t, m.name+"-plugin")
	m.requireSurvival(t, survive)

	plugin = pluginLogin(t, m.remote.AdminToken(t, m.name+"-plugin-again"))
	o.push(t, m.roster(storedToken, orphan))
	testbed.Await(t, m.secret, hasOwners(0))
	o.push(t, m.roster(plugin, "syncOptions: [Replace=true]"))
	testbed.Eventually(t, external.Gone)
	o.awaitSynced(t)
	o.push(t, m.roster(plugin))
	testbed.Await(t, m.secret, hasOwners(0), hasToken(""))
	m.requireRedeploy(t, m.name+"-first")
	m.requireSurvival(t, survive)
}

func (m *move) testHandwrittenSecret(t *testing.T) {
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{"cluster.yaml": fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata:
  name: %[1]s-credentials
  labels: {argocd.argoproj.io/secret-type: cluster, purpose: prod, tier: gold}
  annotations: {argocd.argoproj.io/sync-options: Prune=false}
stringData:
  name: %[1]s
  server: %[2]s
  config: '{"bearerToken": %[3]q, "tlsClientConfig": {"caData": %[4]q}}'
`, m.name, m.server, m.token, encode(m.remote.CA))})
	m.hub.ArgoCD.ApplyDirectory(t, m.name, repo)
	survive, committedToken := m.survive(t), m.token

	o := m.startRoster(t, m.name, m.roster(storedToken, "labels: {tier: gold}")["roster.yaml"])
	testbed.Await(t, m.secret, hasOwners(1))
	m.requireRotation(t)

	// ESO removes only the metadata that it wrote first.
	o.push(t, m.roster(storedToken, "labels: {zone: a}"))
	secret := testbed.Await(t, m.secret, func(secret corev1.Secret) error {
		if secret.Labels["zone"] == "" {
			return fmt.Errorf("the labels are %v", secret.Labels)
		}
		return nil
	})
	requireText(t, secret.Labels["tier"], "gold")
	requireText(t, secret.Annotations[corev1.LastAppliedConfigAnnotation], committedToken)

	m.hub.Cluster.Kubectl(t, "annotate", "secret", secret.Name, "--namespace=argocd", corev1.LastAppliedConfigAnnotation+"-")
	m.hub.Cluster.Kubectl(t, "label", "secret", secret.Name, "--namespace=argocd", "tier-")
	testbed.AwaitESORefresh(t, m.hub.Ref(testbed.ExternalSecrets, secret.Name))
	m.requireSurvival(t, survive)
	if now := testbed.Await[corev1.Secret](t, m.secret); now.Labels["tier"] != "" || now.Annotations[corev1.LastAppliedConfigAnnotation] != "" {
		t.Errorf("what was removed came back: %+v", now.ObjectMeta)
	}
	o.awaitSynced(t)
}

// requireLost waits until the check from Survive fails.
func requireLost(t *testing.T, survive func() error) {
	t.Helper()
	testbed.Eventually(t, func() error {
		if lost := survive(); lost != nil {
			t.Log(lost)
			return nil
		}
		return errors.New("it survives")
	})
}

func (m *move) testChangeOfKindUnguarded(t *testing.T) {
	plugin := pluginLogin(t, m.token)
	o := m.startRoster(t, m.name, m.roster(plugin)["roster.yaml"])

	survive := testbed.Survive(t, m.secret)
	o.push(t, m.roster(storedToken))
	requireLost(t, survive)

	testbed.Await(t, m.secret, hasOwners(1))
	survive = testbed.Survive(t, m.secret)
	o.push(t, m.roster(plugin))
	requireLost(t, survive)
}

// Prune=false only puts the loss off: the ExternalSecret stays, and still owns the Secret.
func (m *move) testKindBackWithoutOrphan(t *testing.T) {
	o := m.startRoster(t, m.name, m.roster(storedToken, "syncOptions: [Prune=false]")["roster.yaml"])
	survive := testbed.Survive(t, m.secret)

	o.push(t, m.roster(pluginLogin(t, m.token)))
	testbed.Await(t, m.secret, hasOwners(1))
	m.requireSurvival(t, survive)

	m.hub.Cluster.Kubectl(t, "delete", "externalsecret", m.name+"-credentials", "--namespace=argocd")
	requireLost(t, survive)
}

// An apply removes only the keys that an earlier apply wrote, so those that ESO wrote outlive it.
func (m *move) testKindBackWithoutReplace(t *testing.T) {
	o := m.startRoster(t, m.name, m.roster(storedToken, orphan, "shard: 0")["roster.yaml"])
	testbed.Await(t, m.secret, hasToken(m.token))
	survive := testbed.Survive(t, m.secret)

	o.push(t, m.roster(pluginLogin(t, m.token)))
	o.awaitSynced(t)
	if secret := testbed.Await(t, m.secret, hasToken("")); secret.Data["shard"] == nil {
		t.Error("the dropped key is gone, so Replace=true is not needed")
	}
	m.requireSurvival(t, survive)
}
