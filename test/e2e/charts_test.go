package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// programs is the namespace on the hub that gets the access Secrets and the release that mounts them.
const programs = "programs"

// releases is a fleet that syncs testdata/releases.
type releases struct {
	*watched
	schedulerToken string
}

// TestAccessAndCharts shares one hub between its scenarios. Each can run alone.
func TestAccessAndCharts(t *testing.T) {
	r := startReleases(t)
	t.Run("a chart reaches its cluster", r.testWorkloadRelease)
	t.Run("a release on the hub has its mounts", r.testHubRelease)
	t.Run("files log in as the program", r.testFiles)
	t.Run("a kubeconfig logs in as the program", r.testKubeconfig)
	t.Run("everything stays Synced", r.testSteady)
	t.Run("status covers access and releases", r.testStatus)
	t.Run("a new cluster changes the checksum", r.testChecksum)
}

func startReleases(t *testing.T) *releases {
	t.Helper()
	f := &fleet{vault: testbed.StartVault(t), remote: testbed.StartCluster(t, "remote"), repo: testbed.NewRepository(t)}
	f.hub = testbed.StartHub(t, "hub", f.vault)
	f.hub.Cluster.Kubectl(t, "create", "namespace", programs)

	f.eastToken = f.remote.AdminToken(t, "argocd")
	f.storeEast(t, f.eastToken)
	// A client certificate would win over the program's token, if it were handed on.
	admin := f.remote.Admin
	f.storeWest(t, fmt.Sprintf(`{"tlsClientConfig":{"caData":%q,"certData":%q,"keyData":%q}}`, encode(f.remote.CA), encode(admin.Cert), encode(admin.Key)))

	r := &releases{watched: &watched{fleet: f, kubeconfig: f.hub.Cluster.Kubeconfig(t, testbed.Namespace)}}
	r.schedulerToken = f.remote.AdminToken(t, "scheduler")
	trainerToken := f.remote.AdminToken(t, "trainer")
	r.storeToken(t, "scheduler", r.schedulerToken)
	r.storeToken(t, "trainer", trainerToken)
	r.secrets = []string{f.eastToken, r.schedulerToken, trainerToken, encode(admin.Key)}

	if err := os.CopyFS(f.repo.Dir, os.DirFS("testdata/releases")); err != nil {
		t.Fatal(err)
	}
	f.roster = strings.NewReplacer("WEST_SERVER", f.remote.Alias(t), "REPOSITORY_URL", f.repo.URL).Replace(testdata(t, "releases/roster.yaml"))
	f.repo.Commit(t, testbed.Files{"roster.yaml": f.roster})
	f.app = f.hub.ArgoCD.ApplyRoster(t, "roster", f.repo)
	f.awaitSynced(t)
	return r
}

func (r *releases) awaitRelease(t *testing.T, name string) {
	t.Helper()
	testbed.Await(t, r.hub.ArgoCD.Application(name), testbed.SyncedTo(r.repo.Git(t, "rev-parse", "HEAD")))
}

func (r *releases) watcher() testbed.Ref {
	return r.hub.Cluster.Ref(testbed.Deployments, programs, "watcher-east")
}

func (r *releases) testWorkloadRelease(t *testing.T) {
	for cluster, purpose := range map[string]string{"east": "prod", "west": "stage"} {
		name := "agent-" + cluster
		r.awaitRelease(t, name)
		settings := testbed.Await[corev1.ConfigMap](t, r.remote.Ref(testbed.Resource{Version: "v1", Resource: "configmaps"}, name, "agent"))
		if want := map[string]string{"greeting": "hello " + cluster, "purpose": purpose, "clusters": "3"}; !maps.Equal(settings.Data, want) {
			t.Errorf("%s has %v, want %v", cluster, settings.Data, want)
		}
		namespace := testbed.Await[corev1.Namespace](t, r.remote.Ref(testbed.Resource{Version: "v1", Resource: "namespaces"}, "", name))
		if namespace.Labels["pod-security.kubernetes.io/enforce"] != "baseline" {
			t.Errorf("the Namespace %s has the labels %v", name, namespace.Labels)
		}
	}
}

func (r *releases) testHubRelease(t *testing.T) {
	r.awaitRelease(t, "watcher-east")
	pod := testbed.Await[appsv1.Deployment](t, r.watcher()).Spec.Template.Spec

	// With no kubelet, what it would put in each volume is worked out from the real Secrets.
	files := map[string][]string{}
	for _, volume := range pod.Volumes {
		add := func(name string, items []corev1.KeyToPath) {
			data := r.accessSecret(t, name)
			if len(items) == 0 {
				files[volume.Name] = slices.Sorted(maps.Keys(data))
			}
			for _, item := range items {
				if len(data[item.Key]) > 0 {
					files[volume.Name] = append(files[volume.Name], item.Path)
				}
			}
		}
		if volume.Secret != nil {
			add(volume.Secret.SecretName, volume.Secret.Items)
			continue
		}
		for _, source := range volume.Projected.Sources {
			add(source.Secret.Name, source.Secret.Items)
		}
	}
	want := []string{
		"/var/run/tokens/east_cacert", "/var/run/tokens/east_token", "/var/run/tokens/west_cacert", "/var/run/tokens/west_token",
		"/var/run/logins/east/kubeconfig", "/var/run/logins/west/kubeconfig", "/var/run/own/kubeconfig",
	}
	for _, container := range []corev1.Container{pod.InitContainers[0], pod.Containers[0]} {
		var paths []string
		for _, mount := range container.VolumeMounts {
			for _, file := range files[mount.Name] {
				paths = append(paths, mount.MountPath+"/"+file)
			}
		}
		if !slices.Equal(paths, want) || !slices.Contains(container.Env, corev1.EnvVar{Name: "ROSTER_CLUSTER", Value: "east"}) {
			t.Errorf("%s sees %q and %v", container.Name, paths, container.Env)
		}
	}
}

func (r *releases) testSteady(t *testing.T) {
	synced := testbed.SyncedTo(r.repo.Git(t, "rev-parse", "HEAD"))
	// Self-healing would hide a drift, but not the sync that mends it.
	lastSync := map[string]string{}
	for _, name := range []string{"roster", "agent-east", "watcher-east"} {
		r.awaitRelease(t, name)
		lastSync[name] = testbed.Refresh(t, r.hub.ArgoCD.Application(name)).Status.OperationState.StartedAt
	}
	testbed.AwaitESORefresh(t, r.externalSecret("east"))
	for name := range lastSync {
		r.hub.AwaitHandled(t, r.hub.ArgoCD.Application(name))
	}
	testbed.Require(t, func() error {
		for name, started := range lastSync {
			app, err := testbed.Get[testbed.Application](r.hub.ArgoCD.Application(name))
			if err = errors.Join(err, synced(app)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if app.Status.OperationState.StartedAt != started {
				return fmt.Errorf("%s was synced again", name)
			}
		}
		return nil
	})
}

func (r *releases) testChecksum(t *testing.T) {
	checksum := func(commitTo string) string {
		r.sync(t, commitTo)
		testbed.Refresh(t, r.hub.ArgoCD.Application("watcher-east"))
		r.awaitRelease(t, "watcher-east")
		return testbed.Await[appsv1.Deployment](t, r.watcher()).Spec.Template.Annotations["checksum/roster-access"]
	}
	r.awaitRelease(t, "watcher-east")
	before := checksum(r.roster + "    labels: {tier: gold}\n")
	if relabelled := checksum(r.roster); before == "" || relabelled != before {
		t.Errorf("a label changes the checksum from %q to %q", before, relabelled)
	}
	north := fmt.Sprintf("  - {name: north, purpose: stage, server: %q, auth: {config: {key: clusters/west, property: config}}}\n", r.remote.Alias(t))
	if after := checksum(r.roster + north); after == "" || after == before {
		t.Errorf("the checksum was %q, and is %q with another cluster", before, after)
	}
	r.awaitRelease(t, "agent-north")
	testbed.Await(t, r.hub.Cluster.Ref(testbed.Secrets, programs, "tokens"), func(secret corev1.Secret) error {
		if len(secret.Data["north_token"]) == 0 {
			return errors.New("north has no token")
		}
		return nil
	})
}
