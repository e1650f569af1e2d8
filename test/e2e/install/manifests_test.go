package install

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const image = "mine.example.test/roster:v1"

// repoServer returns Argo CD's own Deployment, with the component if asked, as docs/install.md has it.
func repoServer(t *testing.T, component bool) appsv1.Deployment {
	t.Helper()
	dir := t.TempDir()
	var module struct{ Dir string }
	must(t, json.Unmarshal([]byte(run(t, dir, "go", "mod", "download", "-json", "github.com/argoproj/argo-cd/v3@v"+testbed.ArgoCD3)), &module))
	write(t, dir, "upstream.yaml", read(t, module.Dir, "manifests/base/repo-server/argocd-repo-server-deployment.yaml"))
	write(t, dir, "kustomization.yaml", "namespace: argocd\nresources: [upstream.yaml]\n")
	kustomize := testbed.Tool(t, "helm-4", "kustomize")
	if component {
		must(t, os.CopyFS(filepath.Join(dir, "roster"), os.DirFS(filepath.Join(testbed.Root(t), "deploy", "kustomize"))))
		steps := testbed.Blocks(t, "install.md", "3. Add the sidecar to the repo server", "sh")[1]
		run(t, dir, "env", "PATH="+filepath.Dir(kustomize), "/bin/sh", "-ec", strings.ReplaceAll(steps, "IMAGE", image))
	}
	var deployment appsv1.Deployment
	must(t, yaml.UnmarshalStrict([]byte(run(t, dir, kustomize, "build")), &deployment))
	return deployment
}

// The chart is in no Go module, so the values are held to the component, which is tested against Argo CD itself.
// As that chart does, the one here runs extraContainers through tpl.
func TestComponentAndChartValuesAddTheSameSidecar(t *testing.T) {
	chart := testbed.NewRepository(t)
	chart.Write(t, testbed.Files{
		"Chart.yaml":          "{apiVersion: v2, name: argo-cd, version: 1.0.0}",
		"templates/spec.yaml": "containers: {{ tpl (toYaml .Values.repoServer.extraContainers) $ | nindent 2 }}\nvolumes: {{ toJson .Values.repoServer.volumes }}",
	})
	flags := strings.Fields(strings.ReplaceAll(testbed.Blocks(t, "install.md", "3. Add the sidecar to the repo server", "sh")[0], "IMAGE", image))
	var values corev1.PodSpec
	rendered := run(t, testbed.Root(t), testbed.Tool(t, "helm-4", "helm"), append([]string{"template", chart.Dir}, flags...)...)
	must(t, yaml.UnmarshalStrict([]byte(rendered), &values))
	sidecar := values.Containers[0]

	got, want := repoServer(t, true).Spec.Template.Spec, repoServer(t, false).Spec.Template.Spec
	for _, mount := range sidecar.VolumeMounts {
		upstream := slices.ContainsFunc(want.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		if own := mount.MountPath == "/tmp"; own == upstream {
			t.Errorf("%s is on %s: /tmp, and nothing else, should be the sidecar's own", mount.MountPath, mount.Name)
		}
	}
	if !*sidecar.SecurityContext.ReadOnlyRootFilesystem || len(sidecar.Resources.Requests) != 2 {
		t.Errorf("want a read-only root, and requests for CPU and memory: %+v", sidecar)
	}
	want.Containers = append(want.Containers, sidecar)
	want.Volumes = append(want.Volumes, values.Volumes...)
	for _, volumes := range [][]corev1.Volume{got.Volumes, want.Volumes} {
		slices.SortFunc(volumes, func(a, b corev1.Volume) int { return strings.Compare(a.Name, b.Name) })
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the component gives:\n%s\nand the values:\n%s", asYAML(t, got), asYAML(t, want))
	}
}

func TestRestrictedPodSecurity(t *testing.T) {
	cluster := testbed.StartCluster(t, "hub")
	cluster.Kubectl(t, "create", "namespace", testbed.Namespace)
	cluster.Kubectl(t, "label", "namespace", testbed.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	cluster.Kubectl(t, "create", "serviceaccount", "argocd-repo-server", "--namespace", testbed.Namespace)
	deployment := repoServer(t, true)
	cluster.Apply(t, asYAML(t, deployment))

	// The level is enforced on Pods alone, and no controller here makes them.
	createPod := func(name string) testbed.Result {
		pod := corev1.Pod{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       deployment.Spec.Template.Spec,
		}
		return testbed.Try(t, exec.Command(testbed.Tool(t, "kubernetes", "kubectl"), "create", "--cache-dir", t.TempDir(),
			"--kubeconfig", cluster.Kubeconfig(t, testbed.Namespace), "-f", write(t, t.TempDir(), "pod.yaml", asYAML(t, pod))))
	}
	if result := createPod("shipped"); result.Status != 0 {
		t.Errorf("the pod is refused: %s", result.Stderr)
	}
	deployment.Spec.Template.Spec.Containers[1].SecurityContext.Capabilities = nil
	refusal := createPod("with-capabilities").Stderr
	contains(t, refusal, `violates PodSecurity "restricted`)
	contains(t, refusal, `container "roster"`)
}

// registersACluster applies the Application in a deploy folder to a hub.
func registersACluster(t *testing.T, deploy string) {
	vault := testbed.StartVault(t)
	vault.Put(t, "east", map[string]string{"token": "not-a-real-token"})
	hub := testbed.StartHub(t, "hub", vault)
	// The default that ESO 2.3 to 2.6 have in their CRD.
	hub.Cluster.Kubectl(t, "patch", "crd", "externalsecrets.external-secrets.io", "--type=json", "--patch", `[{"op": "add",
		"path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/data/items/properties/remoteRef/properties/nullBytePolicy",
		"value": {"type": "string", "default": "Ignore"}}]`)

	repo := testbed.NewRepository(t)
	commit := repo.Commit(t, testbed.Files{"fleet/roster.yaml": fmt.Sprintf(`clusters:
  - name: east
    purpose: prod
    server: %s
    store: {name: vault}
    auth: {token: {key: east, property: token}}
`, hub.Cluster.Alias(t))})
	hub.Cluster.Apply(t, strings.Replace(read(t, deploy, "application.yaml"), "https://git.example.test/fleet", repo.URL, 1))

	app := hub.ArgoCD.Application("roster")
	testbed.Await[testbed.Conditioned](t, hub.Ref(testbed.Secrets, "cluster-east"))
	contains(t, hub.Cluster.Kubectl(t, "get", "externalsecret", "cluster-east", "--namespace", testbed.Namespace, "-o", "yaml"), "nullBytePolicy: Ignore")
	testbed.Await(t, app, testbed.SyncedTo(commit), testbed.Healthy)

	// Argo CD's default diff passes over a defaulted field; the one for server-side apply does not.
	app.Patch(t, `{"spec": {"syncPolicy": {"automated": null, "syncOptions": ["ServerSideApply=true"]}}}`)
	if status := testbed.Refresh(t, app).Status.Sync.Status; status != "Synced" {
		t.Errorf("with server-side apply the Application is %s", status)
	}
	app.Patch(t, `{"spec": {"ignoreDifferences": null}}`)
	if status := testbed.Refresh(t, app).Status.Sync.Status; status != "OutOfSync" {
		t.Errorf("without ignoreDifferences the Application is %s, so this test proves nothing of it", status)
	}
}

func asYAML(t *testing.T, object any) string {
	t.Helper()
	text, err := yaml.Marshal(object)
	must(t, err)
	return string(text)
}
