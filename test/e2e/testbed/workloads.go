package testbed

import (
	"context"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// The resources of a cluster that runs workloads.
var (
	Pods    = Resource{Version: "v1", Resource: "pods"}
	Claims  = Resource{Version: "v1", Resource: "persistentvolumeclaims"}
	Volumes = Resource{Version: "v1", Resource: "persistentvolumes"}
)

// NoFolder starts the host path of a volume. Kubernetes erases such a folder only below /tmp, and none is ever made.
const NoFolder = "/tmp/roster-testbed-has-no-such-folder/"

// RunWorkloads starts the real workload and volume controllers. A loop takes the place of the scheduler, the kubelet
// and a provisioner: it marks pods Ready without running them, and gives each claim without a class a volume.
func (c *Cluster) RunWorkloads(t testing.TB) {
	t.Helper()
	run(t, program{
		name: "workload controllers",
		path: Tool(t, "kubernetes", "kube-controller-manager"),
		args: []string{
			"--kubeconfig=" + c.kubeconfig, "--leader-elect=false", "--secure-port=0",
			"--controllers=statefulset,deployment,replicaset,daemonset,job,serviceaccount,persistentvolume-binder,pv-protection",
		},
	})
	ctx, stop := context.WithCancel(context.Background())
	var loop sync.WaitGroup
	t.Cleanup(func() {
		stop()
		loop.Wait()
	})
	loop.Go(func() {
		// A call that fails is made again in the next round.
		for ; ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
			pods, _ := Select[corev1.Pod](c, Pods, "", "")
			for _, pod := range pods {
				_ = c.advance(ctx, pod)
			}
			claims, _ := Select[corev1.PersistentVolumeClaim](c, Claims, "", "")
			for _, claim := range claims {
				_ = c.provision(claim)
			}
		}
	})
}

// advance takes a pod one step further.
func (c *Cluster) advance(ctx context.Context, pod corev1.Pod) (err error) {
	pods := c.client.Resource(Pods).Namespace(pod.Namespace)
	switch {
	case pod.DeletionTimestamp != nil:
		same := &metav1.Preconditions{UID: &pod.UID}
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64), Preconditions: same})
	case pod.Spec.NodeName == "":
		binding := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Binding", "metadata": map[string]any{"name": pod.Name}, "target": map[string]any{"name": "node"},
		}}
		_, err = pods.Create(ctx, binding, metav1.CreateOptions{}, "binding")
	case pod.Status.Phase != corev1.PodRunning:
		const ready = `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`
		_, err = pods.Patch(ctx, pod.Name, types.MergePatchType, []byte(ready), metav1.PatchOptions{}, "status")
	}
	return err
}

func (c *Cluster) provision(claim corev1.PersistentVolumeClaim) error {
	if claim.Spec.VolumeName != "" || claim.Spec.StorageClassName != nil {
		return nil
	}
	name := "pvc-" + string(claim.UID)
	volume, err := decode[map[string]any](corev1.PersistentVolume{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolume"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes, PersistentVolumeReclaimPolicy: "Delete",
			ClaimRef:               &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: NoFolder + name}},
		},
	})
	if err != nil {
		return err
	}
	return c.Ref(Volumes, "", name).Create(volume)
}
