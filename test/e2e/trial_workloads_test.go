package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestWorkloads is TestPredictions on a hub that runs the workload and volume controllers, for what Kubernetes does
// after Argo CD's sync.
func TestWorkloads(t *testing.T) {
	hub := startTrialHub(t)
	hub.hub.RunWorkloads(t)
	var all sync.WaitGroup
	all.Go(func() {
		hub.runScenarios(t, slices.Concat(statefulSetScenarios(), volumeScenarios(), mountScenarios(), podScenarios()))
	})
	all.Go(func() { hub.runTrial(t, "an owner goes", ownerGoes) })
	all.Wait()
	hub.finish(t)
}

const (
	deletesWhenScaled  = "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"
	deletesWhenDeleted = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"
)

// database is a StatefulSet with a claim for each pod, and further fields.
func database(fields string, annotations ...string) string {
	const claims = "volumeClaimTemplates: [{metadata: {name: data, labels: {trial: TRIAL}}, spec: {" + claimSpec + "}}]"
	return strings.Replace(manifest("StatefulSet db", annotations...), "spec: {", "spec: {podManagementPolicy: Parallel, "+claims+", "+fields+", ", 1)
}

// runningPods returns those of the trial's namespace that are ready, and not being deleted.
func (tr *trial) runningPods() ([]corev1.Pod, error) {
	pods, err := testbed.List[corev1.Pod](tr.hub, testbed.Pods, tr.id)
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil
	}), err
}

// runs waits for a number of pods.
func runs(count int) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, _ prediction) {
		testbed.Eventually(t, func() error {
			pods, err := tr.runningPods()
			if err == nil && len(pods) != count {
				err = fmt.Errorf("%d pods run, want %d", len(pods), count)
			}
			return err
		})
	}
}

// after is a first step, which changes nothing and waits for the controllers.
func after(check func(*testing.T, *trial, prediction)) step {
	return step{files: testbed.Files{"shop/README.md": readme + "\n"}, verdict: "unchanged", then: check}
}

func statefulSetScenarios() []scenario {
	const scaled = "destroyed scaled-down"
	edit := func(name, before, updated string, pods int, fates map[string]string) scenario {
		verdict := "safe"
		if len(fates) > 0 {
			verdict = "destructive"
		}
		return scenario{name, shopWith(application{}, database("replicas: 3, "+before)), []step{
			after(runs(3)), {files: shopBecomes(database(updated)), verdict: verdict, fates: fates, then: runs(pods)},
		}}
	}
	removal := func(name, fields string, fates map[string]string) scenario {
		return scenario{name, shopWith(application{}, settings, database(fields)), []step{
			after(runs(1)), {files: shopBecomes(settings), verdict: "destructive", fates: fates, then: runs(0)},
		}}
	}
	lastTwo := map[string]string{"PersistentVolumeClaim data-db-1": scaled, "PersistentVolumeClaim data-db-2": scaled}
	return []scenario{
		edit("a scale-down deletes claims", deletesWhenScaled, deletesWhenScaled+", replicas: 1", 1, lastTwo),
		edit("the replicas are dropped", deletesWhenScaled, deletesWhenScaled, 1, lastTwo),
		edit("the ordinals move", deletesWhenScaled, deletesWhenScaled+", replicas: 3, ordinals: {start: 1}", 3,
			map[string]string{"PersistentVolumeClaim data-db-0": scaled}),
		edit("the policy comes with the scale-down", "minReadySeconds: 0", deletesWhenScaled+", replicas: 1", 1, lastTwo),
		edit("the policy goes with the scale-down", deletesWhenScaled, "replicas: 1", 1, nil),
		edit("a scale-down keeps claims", deletesWhenDeleted, deletesWhenDeleted+", replicas: 1", 1, nil),
		removal("a StatefulSet takes its claims", deletesWhenDeleted, map[string]string{"PersistentVolumeClaim data-db-0": "destroyed statefulset-deleted"}),
		removal("a StatefulSet leaves its claims", deletesWhenScaled, map[string]string{"StatefulSet db": "destroyed pruned"}),
	}
}

func volumeScenarios() []scenario {
	volume := func(policy string) string {
		return "apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: TRIAL, labels: {trial: TRIAL}}\n" +
			"spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: TRIAL, " +
			"hostPath: {path: " + testbed.NoFolder + "TRIAL}, persistentVolumeReclaimPolicy: " + policy + "}\n"
	}
	bound := strings.Replace(claim, "spec: {", "spec: {storageClassName: TRIAL, volumeName: TRIAL, ", 1)
	is := func(phase corev1.PersistentVolumePhase) func(*testing.T, *trial, prediction) {
		return func(t *testing.T, tr *trial, _ prediction) {
			testbed.Await(t, tr.hub.Ref(testbed.Volumes, "", tr.id), func(v corev1.PersistentVolume) error {
				if v.Status.Phase != phase {
					return fmt.Errorf("it is %s", v.Status.Phase)
				}
				return nil
			})
		}
	}
	return []scenario{
		{"a claim takes its volume", shopWith(application{}, volume("Delete"), bound), []step{after(is(corev1.VolumeBound)), {
			files: shopBecomes(volume("Delete")), verdict: "destructive", fates: map[string]string{"PersistentVolume TRIAL": "destroyed claim-deleted"},
		}}},
		{"a released volume stops being retained", shopWith(application{}, volume("Retain"), bound), []step{
			after(is(corev1.VolumeBound)),
			{files: shopBecomes(volume("Retain")), verdict: "destructive", then: is(corev1.VolumeReleased)},
			{
				files: shopBecomes(volume("Delete")), verdict: "destructive",
				fates: map[string]string{"PersistentVolume TRIAL": "at-risk volume-released"}, later: []string{"PersistentVolume TRIAL"},
			},
		}},
		{"a bound volume stops being retained", shopWith(application{}, volume("Retain"), bound), []step{
			after(is(corev1.VolumeBound)), {files: shopBecomes(volume("Delete"), bound), verdict: "safe"},
		}},
		{"a claim gains an owner that is not there", shopWith(application{}, claim), []step{{
			files: shopBecomes(ownedBy("11111111-2222-4333-8444-555555555555")), verdict: "destructive",
			fates: map[string]string{"PersistentVolumeClaim data": "at-risk owner-may-be-missing"}, later: []string{"PersistentVolumeClaim data"},
		}}},
	}
}

// ownedBy is the claim, with the ConfigMap for its owner.
func ownedBy(uid string) string {
	return strings.Replace(claim, "metadata: {", "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: settings, uid: "+uid+"}], ", 1)
}

func ownerGoes(t *testing.T, tr *trial) {
	other := manifest("ConfigMap other")
	tr.deploy(t, shopWith(application{}, claim, settings, other))
	owned := ownedBy(tr.inventory(t)[liveKey{onHub: true, kind: "ConfigMap", namespace: tr.id, name: "settings"}])
	tr.runStep(t, step{files: shopBecomes(owned, settings, other), verdict: "destructive"})
	tr.runStep(t, step{
		files: shopBecomes(owned, other), verdict: "destructive", fates: map[string]string{"PersistentVolumeClaim data": "destroyed owner-deleted"},
	})
}

// webWith is the Deployment with further fields in its pod.
func webWith(fields string) string {
	return strings.Replace(web, "containers:", fields+", containers:", 1)
}

// mountScenarios hold the verdict to whether the pod that runs afterwards still has the old claim.
func mountScenarios() []scenario {
	mounting := func(volume, source string) string {
		return strings.Replace(webWith("volumes: [{name: "+volume+", "+source+"}]"), "image: shop", "image: shop, volumeMounts: [{name: "+volume+", mountPath: /data}]", 1)
	}
	const old = "persistentVolumeClaim: {claimName: data}"
	edit := func(name, verdict string, resources ...string) scenario {
		return scenario{name, shopWith(application{}, claim, mounting("before", old)), []step{after(runs(1)), {
			files: shopBecomes(append(resources, claim)...), verdict: verdict,
			then: func(t *testing.T, tr *trial, p prediction) {
				testbed.Eventually(t, func() error {
					pods, err := tr.runningPods()
					if err != nil || len(pods) != 1 || pods[0].Spec.Volumes[0].Name != "after" {
						return errors.Join(err, errors.New("the old pod still runs"))
					}
					source := pods[0].Spec.Volumes[0].PersistentVolumeClaim
					if keepsData := source != nil && source.ClaimName == "data"; keepsData != p.isGreen() {
						t.Errorf("the verdict is %s, and the pod has %+v", p.Verdict, source)
					}
					return nil
				})
			},
		}}}
	}
	return []scenario{
		edit("a mount moves to a new claim", "destructive", manifest("PersistentVolumeClaim new"), mounting("after", "persistentVolumeClaim: {claimName: new}")),
		edit("a mount moves to an emptyDir", "destructive", mounting("after", "emptyDir: {}")),
		edit("a volume is renamed", "safe", mounting("after", old)),
	}
}

func podScenarios() []scenario {
	const force = "argocd.argoproj.io/sync-options: Force=true"
	account := func(name string) string {
		return "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: " + name + "}\n"
	}
	runningAs := func(name, image string) string {
		return strings.NewReplacer("containers:", "serviceAccountName: "+name+", containers:", "image: shop", "image: "+image).Replace(database("replicas: 1"))
	}
	chart := func(values string) testbed.Files {
		return testbed.Files{
			shopApplication: application{name: "shop"}.yaml(), "shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "shop/values.yaml": values,
			"shop/templates/settings.yaml": settings,
			"shop/templates/claim.yaml":    `{{ if and .Values.data (.Capabilities.APIVersions.Has "TRIAL.test/v1") }}` + "\n" + claim + "{{ end }}",
		}
	}
	operator := testbed.Files{"root/operator.yaml": application{name: "operator"}.yaml(), "operator/crd.yaml": manifest("CustomResourceDefinition gadgets.TRIAL.test")}
	return []scenario{
		{"a ServiceAccount is renamed under its pods", shopWith(application{}, account("old"), runningAs("old", "one")), []step{
			after(runs(1)), {files: shopBecomes(account("new"), runningAs("old", "two")), verdict: "broken", then: failsToCreate(`serviceaccount "old" not found`)},
		}},
		{"a ServiceAccount goes with the field that names it", shopWith(application{}, account("old"), runningAs("old", "one")), []step{
			after(runs(1)), {files: shopBecomes(database("replicas: 2")), verdict: "broken", then: keepsAccount("old")},
		}},
		{"Force deletes what is refused", shopWith(application{}, database("replicas: 1", force)), []step{after(runs(1)), {
			files:   shopBecomes(strings.Replace(database("replicas: 1", force), "image: shop", "image: shop, resources: {requests: {cpu: 2}, limits: {cpu: 1}}", 1)),
			verdict: "destructive", fates: map[string]string{"StatefulSet db": "destroyed force-refused"},
		}}},
		{"a chart tests for another Application's CRD", merged(operator, chart("data: false")), []step{
			{files: testbed.Files{"shop/values.yaml": "data: true"}, verdict: "safe", then: appears("PersistentVolumeClaim data")},
			{files: testbed.Files{"shop/values.yaml": "data: false"}, verdict: "destructive", fates: map[string]string{"PersistentVolumeClaim data": "destroyed pruned"}},
		}},
	}
}

// failsToCreate deletes the StatefulSet's pod, as the loss of a node would, and waits for the controller's complaint.
func failsToCreate(text string) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, _ prediction) {
		tr.hub.Kubectl(t, "delete", "pods", "--all", "--wait=false", "--namespace="+tr.id)
		testbed.Eventually(t, func() error {
			events, err := testbed.List[corev1.Event](tr.hub, testbed.Events, tr.id)
			if !slices.ContainsFunc(events, func(e corev1.Event) bool { return strings.Contains(e.Message, text) }) {
				return errors.Join(err, fmt.Errorf("no event says %s", text))
			}
			return nil
		})
	}
}

func keepsAccount(name string) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, _ prediction) {
		got := tr.hub.Kubectl(t, "get", "statefulset", "db", "--namespace="+tr.id, "--output=jsonpath={.spec.replicas} {.spec.template.spec.serviceAccountName}")
		if got != "2 "+name {
			t.Errorf("the StatefulSet's replicas and ServiceAccount are %q", got)
		}
	}
}
