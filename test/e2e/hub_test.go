package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestHub shares one hub among its scenarios. Each leaves the fleet as it found it, and can run alone.
func TestHub(t *testing.T) {
	f := startFleet(t)
	for _, scenario := range []struct {
		name string
		run  func(*fleet, *testing.T)
	}{
		{"clusters are registered", (*fleet).testRegistration},
		{"workloads land", (*fleet).testWorkloads},
		{"the Application stays Synced and Healthy", (*fleet).testSteadyState},
		{"braces in an annotation arrive as typed", (*fleet).testAnnotation},
		{"a mistyped purpose prunes nothing", (*fleet).testMistypedPurpose},
		{"a corrupt config leaves the Secret", (*fleet).testCorruptConfig},
		{"an empty token leaves the Secret", (*fleet).testEmptyToken},
		{"a rotated token arrives with no commit", (*fleet).testRotation},
		{"a cluster that stops matching keeps its workload", (*fleet).testDeselection},
		{"plugin parameters", (*fleet).testParameters},
		{"v1beta1", (*fleet).testV1beta1},
		{"a version that the hub lacks is refused", (*fleet).testMissingVersion},
	} {
		passed := t.Run(scenario.name, func(t *testing.T) {
			f.awaitSynced(t)
			scenario.run(f, t)
		})
		if !passed {
			return // the fleet is in no known state, and the logs are most useful now
		}
	}
}

func (f *fleet) testRegistration(t *testing.T) {
	for name, want := range map[string]struct{ server, purpose, active string }{
		"hub":  {"https://kubernetes.default.svc", "platform", "true"},
		"east": {f.remote.URL, "stage", "false"},
		"west": {replace(t, f.remote.URL, "127.0.0.1", "localhost"), "dev", "false"},
	} {
		secret := testbed.Await[corev1.Secret](t, f.secret(name))
		if string(secret.Data["name"]) != name || string(secret.Data["server"]) != want.server {
			t.Errorf("%s is registered as %q at %q", name, secret.Data["name"], secret.Data["server"])
		}
		labels := secret.Labels
		if labels["argocd.argoproj.io/secret-type"] != "cluster" || labels["purpose"] != want.purpose || labels["argocd-active"] != want.active {
			t.Errorf("%s has the labels %v", name, labels)
		}
	}

	east := testbed.Await(t, f.secret("east"), hasToken(f.eastToken))
	if got := east.Labels["version"]; got != "1.10" {
		t.Errorf("the label typed as 1.10 is %q", got)
	}
	west := testbed.Await[corev1.Secret](t, f.secret("west"))
	if got := string(west.Data["config"]); got != f.westConfig {
		t.Errorf("the stored config was changed to %s", got)
	}
}

func (f *fleet) testWorkloads(t *testing.T) {
	commit := f.workloads.Git(t, "rev-parse", "HEAD")
	for _, name := range []string{"shop-east", "shop-west", "scratch-east"} {
		testbed.Await(t, f.hub.ArgoCD.Application(name), testbed.SyncedTo(commit))
		testbed.Await[testbed.Conditioned](t, f.workload(name))
	}
	for _, unselected := range []string{"shop-hub", "shop-in-cluster", "scratch-west"} {
		if err := f.hub.ArgoCD.Application(unselected).Gone(); err != nil {
			t.Error(err)
		}
	}
}

// requireSurvival makes the check from Survive once the hub has handled the newest roster.
func (f *fleet) requireSurvival(t *testing.T, survive func() error) {
	t.Helper()
	f.hub.AwaitHandled(t, f.app)
	testbed.Require(t, survive)
}

// requireSteady fails on any drift after ESO's next refresh. Self-healing could hide one, so there must be no new
// sync either.
func (f *fleet) requireSteady(t *testing.T) {
	t.Helper()
	before := f.awaitSynced(t)
	testbed.AwaitESORefresh(t, f.externalSecret("east"))
	f.hub.AwaitHandled(t, f.app)
	testbed.Require(t, func() error {
		app := testbed.Refresh(t, f.app)
		if app.Status.OperationState.StartedAt != before.Status.OperationState.StartedAt {
			return fmt.Errorf("Argo CD synced again: %+v", app.Status)
		}
		return errors.Join(testbed.SyncedTo(before.Status.Sync.Revision)(app), testbed.Healthy(app))
	})
}

func (f *fleet) testSteadyState(t *testing.T) {
	survive := testbed.Survive(t, f.everything()...)
	f.requireSteady(t)
	f.requireSurvival(t, survive)
}

func (f *fleet) testAnnotation(t *testing.T) {
	secret := testbed.Await[corev1.Secret](t, f.secret("east"))
	if got := secret.Annotations["note"]; got != "{{ .token }}" {
		t.Errorf("the annotation is %q", got)
	}
}

func (f *fleet) testMistypedPurpose(t *testing.T) {
	survive := testbed.Survive(t, f.everything()...)
	mistyped := replace(t, f.roster, "purpose: stage", "purpose: stgae")
	above, _, _ := strings.Cut(mistyped, "stgae")
	line := strings.Count(above, "\n") + 1

	message := comparisonError(t, f.push(t, mistyped))
	// The leading space shows that no temporary folder comes before the file's name.
	requireText(t, strings.ReplaceAll(message, "\n", " "),
		fmt.Sprintf(" roster.yaml:%d:14", line), `unknown purpose "stgae"`, `did you mean "stage"?`, "unknown-purpose")
	for _, noise := range []string{"\x1b[", "Usage:", "jsonschema"} {
		if strings.Contains(message, noise) {
			t.Errorf("the message holds %q", noise)
		}
	}

	f.requireSurvival(t, survive)
	if got := testbed.Await[corev1.Secret](t, f.secret("east")).Labels["purpose"]; got != "stage" {
		t.Errorf("the purpose became %q", got)
	}
	f.sync(t, f.roster)
}

// requireSecretKept spoils a cluster's values in the store, and requires that ESO notices and writes nothing.
func (f *fleet) requireSecretKept(t *testing.T, cluster string, spoil func()) {
	t.Helper()
	before := testbed.Await[corev1.Secret](t, f.secret(cluster))
	spoil()
	testbed.Await(t, f.externalSecret(cluster), func(external testbed.Conditioned) error {
		if external.Condition("Ready").Status != "False" {
			return errors.New("still Ready")
		}
		return nil
	})
	testbed.Require(t, func() error {
		now, err := testbed.Get[corev1.Secret](f.secret(cluster))
		if err == nil && now.ResourceVersion != before.ResourceVersion {
			return fmt.Errorf("the Secret was rewritten: %q", now.Data)
		}
		return err
	})
}

func (f *fleet) testCorruptConfig(t *testing.T) {
	const token = "canary7Qz"
	for _, config := range []string{
		`{"bearerToken":"` + token,
		fmt.Sprintf(`{"bearerToken":%q,"tlsClientConfig":{"caData":%q}}`, token, f.remote.CA), // PEM, not base64 of it
	} {
		f.requireSecretKept(t, "west", func() { f.storeWest(t, config) })
		f.storeWest(t, f.westConfig)
		testbed.Await(t, f.externalSecret("west"), testbed.Ready)
	}

	// An Event is where the user finds the cause, and anyone who may list Events can read it.
	var warnings string
	testbed.Eventually(t, func() error {
		events, err := testbed.List[corev1.Event](f.hub.Cluster, testbed.Events, testbed.Namespace)
		warnings = ""
		for _, event := range events {
			if event.InvolvedObject.Name == "cluster-west" && event.Type == corev1.EventTypeWarning {
				warnings += event.Message + "\n"
			}
		}
		if err == nil && !strings.Contains(warnings, "caData") {
			return fmt.Errorf("no warning names caData: %s", warnings)
		}
		return err
	})
	t.Logf("ESO says:\n%s", warnings)
	if strings.Contains(warnings, token) {
		t.Error("an Event repeats the token")
	}
}

func (f *fleet) testEmptyToken(t *testing.T) {
	f.requireSecretKept(t, "east", func() { f.storeEast(t, "") })
	f.storeEast(t, f.eastToken)
	testbed.Await(t, f.externalSecret("east"), testbed.Ready)
}

func (f *fleet) testRotation(t *testing.T) {
	survive := testbed.Survive(t, f.everything()...)
	f.eastToken = f.remote.AdminToken(t, "east-rotated")
	f.storeEast(t, f.eastToken)
	testbed.Await(t, f.secret("east"), hasToken(f.eastToken))

	// With the old account's rights gone, only the new token can deploy this.
	f.remote.Kubectl(t, "delete", "clusterrolebinding", "east")
	commit := f.workloads.Commit(t, testbed.Files{"shop/deployment.yaml": replace(t, testdata(t, "deployment.yaml"), "shop:1", "shop:2")})
	app := f.hub.ArgoCD.Application("shop-east")
	testbed.Eventually(t, func() error { return testbed.SyncedTo(commit)(testbed.Refresh(t, app)) })
	image := f.remote.Kubectl(t, "get", "deployment", "shop", "--namespace=shop-east", "--output=jsonpath={..image}")
	if image != "shop:2" {
		t.Errorf("the image is %q", image)
	}
	f.requireSurvival(t, survive)
}

func (f *fleet) testDeselection(t *testing.T) {
	testbed.Survive(t, f.everything()...) // all there, so that being gone means something
	survive := testbed.Survive(t, f.workload("shop-east"), f.secret("east"))

	f.sync(t, replace(t, f.roster, "purpose: stage", "purpose: prod"))
	testbed.Eventually(t, f.hub.ArgoCD.Application("shop-east").Gone)
	testbed.Eventually(t, f.workload("scratch-east").Gone)
	testbed.Eventually(t, f.hub.ArgoCD.Application("scratch-east").Gone)
	f.requireSurvival(t, survive)

	// Going back adopts the workload that was kept.
	f.sync(t, f.roster)
	testbed.Await(t, f.hub.ArgoCD.Application("shop-east"), testbed.SyncedTo(f.workloads.Git(t, "rev-parse", "HEAD")))
	f.requireSurvival(t, survive)
}

func (f *fleet) testParameters(t *testing.T) {
	repo := testbed.NewRepository(t)
	commit := repo.Commit(t, testbed.Files{"lists/other.yaml": fmt.Sprintf(`
clusters:
  - name: other
    purpose: prod
    server: %s/other
    store: {name: vault}
    auth: {config: {key: clusters/west, property: config}}
`, f.remote.URL)})

	app := f.hub.ArgoCD.ApplyRoster(t, "other", repo, testbed.Parameter{Name: "fiel", String: "lists/other.yaml"})
	requireText(t, comparisonError(t, testbed.Refresh(t, app)), `"fiel"`, "file")

	f.hub.ArgoCD.ApplyRoster(t, "other", repo, testbed.Parameter{Name: "file", String: "lists/other.yaml"})
	testbed.Await(t, app, testbed.SyncedTo(commit), testbed.Healthy)
	survive := testbed.Survive(t, f.externalSecret("other"), f.secret("other"))

	// Even a cascading delete of Roster's Application leaves the registrations.
	app.Patch(t, `{"metadata":{"finalizers":["resources-finalizer.argocd.argoproj.io"]}}`)
	f.hub.Cluster.Kubectl(t, "delete", "application", "other", "--namespace="+testbed.Namespace, "--wait=false")
	testbed.Eventually(t, app.Gone)
	f.requireSurvival(t, survive)

	f.hub.Cluster.Kubectl(t, "delete", "externalsecret", "cluster-other", "--namespace="+testbed.Namespace)
	testbed.Eventually(t, f.secret("other").Gone)
}

const v1beta1 = "externalSecretsVersion: v1beta1\n"

func (f *fleet) testV1beta1(t *testing.T) {
	survive := testbed.Survive(t, f.everything()...)

	// The new label makes Argo CD write an object through the old API, and ESO act on it.
	f.sync(t, v1beta1+replace(t, f.roster, "{version: 1.10}", "{version: 1.10, api: old}"))
	secret := testbed.Await(t, f.secret("east"), hasToken(f.eastToken), func(secret corev1.Secret) error {
		if secret.Labels["api"] != "old" {
			return fmt.Errorf("the labels are %v", secret.Labels)
		}
		return nil
	})
	external := testbed.Await(t, f.externalSecret("east"), testbed.Ready)
	requireText(t, external.Annotations[corev1.LastAppliedConfigAnnotation], `"apiVersion":"external-secrets.io/v1beta1"`)
	if got := secret.Annotations["note"]; got != "{{ .token }}" {
		t.Errorf("the annotation is %q", got)
	}
	f.requireSteady(t)

	f.sync(t, f.roster)
	f.requireSurvival(t, survive)
}

func (f *fleet) testMissingVersion(t *testing.T) {
	survive := testbed.Survive(t, f.everything()...)
	serveV1beta1 := func(served bool) {
		f.hub.Cluster.Kubectl(t, "patch", "crd", "externalsecrets.external-secrets.io", "--type=json", fmt.Sprintf(
			`--patch=[{"op":"test","path":"/spec/versions/1/name","value":"v1beta1"},{"op":"replace","path":"/spec/versions/1/served","value":%t}]`, served))
		// Argo CD caches the list of APIs that it passes to the plugin.
		f.hub.ArgoCD.Stop()
		f.hub.ArgoCD.Start(t)
	}

	serveV1beta1(false) // as from ESO 0.17 on
	requireText(t, comparisonError(t, f.push(t, v1beta1+f.roster)), "externalSecretsVersion", "v1beta1")
	f.requireSurvival(t, survive)

	f.sync(t, f.roster)
	serveV1beta1(true)
}
