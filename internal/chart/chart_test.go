package chart

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(gotmpl.Task, helm.Task)
	m.Run()
}

const workloads = `
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: own}, spec: {template: {spec: {
  containers: [{name: c, env: [{name: ROSTER_CLUSTER, value: mine}], volumeMounts: [{name: mine, mountPath: /creds/}]}],
  initContainers: [{name: i}], volumes: [{name: mine}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: elsewhere, namespace: other}, spec: {template: {spec: {containers: [{name: c}]}}}}
---
{apiVersion: example.test/v1, kind: Deployment, metadata: {name: foreign}, spec: {template: {spec: {containers: [{name: c}]}}}}
`

func fleetOf(clusters int, key string) fstest.MapFS {
	roster := `
repository: {url: x}
defaults: {store: {name: vault}, purpose: prod, server: "https://${name}.test"}
access: [{name: creds, namespace: n, format: files, select: {purpose: prod}, auth: {token: {key: "` + key + `"}}}]
charts: [{name: app, path: chart, namespace: n, select: {purpose: platform}, mounts: [{access: creds, path: /creds}]}]
clusters:
  - {name: hub, purpose: platform, inCluster: true}
`
	for i := range clusters {
		roster += fmt.Sprintf("  - {name: c%d}\n", i)
	}
	return fstest.MapFS{
		"roster.yaml":              {Data: []byte(roster)},
		"chart/Chart.yaml":         {Data: []byte("{apiVersion: v2, name: chart, version: 1.0.0}")},
		"chart/templates/all.yaml": {Data: []byte(workloads)},
	}
}

func generate(t *testing.T, files fstest.MapFS) *generator.Result {
	result, err := generator.Generate(files, "roster.yaml", generator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func pods(t *testing.T, files fstest.MapFS) map[string]object.Object {
	var found finding.List
	f, byName := generate(t, files).Fleet, map[string]object.Object{}
	objects, err := NewRenderer(files, f, testutil.Workers(t)).Render(t.Context(), f.Charts[0].Releases[0], &found)
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range objects {
		byName[object.Get[string](o, "metadata", "name")] = object.Get[object.Object](o, "spec", "template")
	}
	if len(byName) != 3 {
		t.Fatal(found)
	}
	return byName
}

func TestMountsLeaveWhatIsNotTheirs(t *testing.T) {
	all := pods(t, fleetOf(1, "k"))
	for _, name := range []string{"elsewhere", "foreign"} {
		if got := string(object.AppendYAML(nil, all[name])); got != "spec:\n  containers:\n    - name: c\n" {
			t.Errorf("%s was changed:\n%s", name, got)
		}
	}
	const want = `containers:
  - env:
      - name: ROSTER_CLUSTER
        value: mine
    name: c
    volumeMounts:
      - mountPath: /creds/
        name: mine
initContainers:
  - env:
      - name: ROSTER_CLUSTER
        value: hub
    name: i
    volumeMounts:
      - mountPath: /creds
        name: roster-creds
        readOnly: true
volumes:
  - name: mine
  - name: roster-creds
    secret:
      secretName: creds
`
	if got := string(object.AppendYAML(nil, all["own"]["spec"])); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheChecksumFollowsClustersAndReferences(t *testing.T) {
	sum := func(files fstest.MapFS) string {
		return object.Get[string](pods(t, files)["own"], "metadata", "annotations", checksumAnnotation)
	}
	labelled := fleetOf(1, "k")
	labelled["roster.yaml"].Data = []byte(strings.Replace(string(labelled["roster.yaml"].Data), "name: c0", "name: c0, labels: {a: b}", 1))
	if base := sum(fleetOf(1, "k")); base == "" || base != sum(labelled) || base == sum(fleetOf(2, "k")) || base == sum(fleetOf(1, "other")) {
		t.Error("the checksum must change with the clusters and the references, and with nothing else")
	}
}

func TestTheChecksumFollowsInsecureWhereItIsMounted(t *testing.T) {
	sum := func(edits ...string) string {
		files := fleetOf(2, "k")
		edits = append(edits, "format: files, select: {purpose: prod}", "format: kubeconfig, select: {purpose: prod, exclude: [c1]}")
		files["roster.yaml"].Data = []byte(strings.NewReplacer(edits...).Replace(string(files["roster.yaml"].Data)))
		return object.Get[string](pods(t, files)["own"], "metadata", "annotations", checksumAnnotation)
	}
	if sum() == sum("name: c0", "name: c0, tls: {insecure: true}") {
		t.Error("tls.insecure on a mounted cluster does not roll the pods")
	}
	if sum() != sum("name: c1", "name: c1, tls: {insecure: true}") || sum() != sum("name: c0", "name: c0, tls: {insecure: false}") {
		t.Error("pods roll although none of their clusters is insecure")
	}
}

func TestFlyteWeightsSumToExactlyOne(t *testing.T) {
	for _, clusters := range []int{1, 3, 7, 100, 256} {
		files := fleetOf(clusters, "${name}")
		result := generate(t, files)
		if len(result.Findings) > 0 {
			t.Fatal(result.Findings)
		}
		values, err := NewRenderer(files, result.Fleet, testutil.Workers(t)).Derive(t.Context(), result.Fleet.Access[0], "flyte-core", new(finding.List))
		if err != nil {
			t.Fatal(err)
		}
		var sum float32 // as Flyte reads them
		entries := object.Get[[]any](values, "configmap", "clusters", "labelClusterMap", "prod")
		for _, entry := range entries {
			sum += float32(object.Get[float64](entry, "weight"))
		}
		if sum != 1 || len(entries) != clusters {
			t.Errorf("%d clusters: %d weights that sum to %v", clusters, len(entries), sum)
		}
	}
}

func TestAReleaseCannotChangeTheClusterListOfAnother(t *testing.T) {
	const clusters = 20 // more than there are workers
	files := fleetOf(clusters, "k")
	files["roster.yaml"].Data = []byte(strings.Replace(string(files["roster.yaml"].Data),
		"{purpose: platform}, mounts: [{access: creds, path: /creds}]", "{purpose: prod}", 1))
	files["chart/templates/all.yaml"].Data = []byte(`{{ $first := first .Values.roster.clusters }}
{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ $first.name }}-of-{{ len .Values.roster.clusters }}"}}
{{ $_ := set $first "name" "changed" }}`)
	var found finding.List
	all, err := NewRenderer(files, generate(t, files).Fleet, testutil.Workers(t)).RenderAll(t.Context(), &found)
	if err != nil || len(all) != clusters {
		t.Fatal(err, found)
	}
	for _, release := range all {
		if name := object.Get[string](release.Objects[0].Object, "metadata", "name"); name != "c0-of-21" {
			t.Errorf("the release for %s renders %s", release.Cluster.Name, name)
		}
	}
}
