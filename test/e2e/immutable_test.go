package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	selectsPods = "selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {" + podSpec + "}}"
	claimSpec   = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}"
)

// editedObjects has a valid object of each kind, as the entries of a YAML map. NAME is replaced.
var editedObjects = map[string]string{
	"Deployment": "apiVersion: apps/v1, spec: {" + selectsPods + "}",
	"DaemonSet":  "apiVersion: apps/v1, spec: {" + selectsPods + "}",
	"ReplicaSet": "apiVersion: apps/v1, spec: {" + selectsPods + "}",
	"StatefulSet": "apiVersion: apps/v1, spec: {serviceName: db, " + selectsPods +
		", volumeClaimTemplates: [{metadata: {name: data}, spec: {" + claimSpec + "}}]}",
	"Job":                   "apiVersion: batch/v1, spec: {completions: 1, template: {spec: {restartPolicy: Never, " + podSpec + "}}}",
	"Service":               "apiVersion: v1, spec: {type: ClusterIP, ports: [{port: 80}]}",
	"PersistentVolumeClaim": "apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, " + claimSpec + "}",
	"PersistentVolume":      "apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one}}",
	"Secret":                "apiVersion: v1, stringData: {username: a}",
	"ConfigMap":             "apiVersion: v1, immutable: true, data: {a: b}",
	"StorageClass":          "apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}",
	"PriorityClass":         "apiVersion: scheduling.k8s.io/v1, value: 10",
	"IngressClass":          "apiVersion: networking.k8s.io/v1, spec: {controller: ingress.test/one}",
	"RuntimeClass":          "apiVersion: node.k8s.io/v1, handler: runc",
	"CustomResourceDefinition": "apiVersion: apiextensions.k8s.io/v1, spec: {group: NAME.test, scope: Namespaced, " +
		"names: {kind: Gadget, plural: gadgets}, " +
		"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}",
}

// objectEdit replaces every occurrence of a text in an object. Field is the one that is refused, or "".
type objectEdit struct{ kind, old, replacement, field string }

var objectEdits = []objectEdit{
	{"Deployment", "app: shop", "app: store", "spec.selector"},
	{"Deployment", "image: shop", "image: store", ""},
	{"DaemonSet", "app: shop", "app: store", "spec.selector"},
	{"ReplicaSet", "app: shop", "app: store", "spec.selector"},
	{"StatefulSet", "app: shop", "app: store", "spec.selector"},
	{"StatefulSet", "serviceName: db", "serviceName: other", "spec.serviceName"},
	{"StatefulSet", "2Gi", "3Gi", "spec.volumeClaimTemplates"},
	{"StatefulSet", "2Gi", "2048Mi", ""},
	{"StatefulSet", "accessModes:", "volumeMode: Filesystem, accessModes:", ""},
	{"StatefulSet", "serviceName:", "podManagementPolicy: Parallel, serviceName:", "spec.podManagementPolicy"},
	{"StatefulSet", "serviceName:", "podManagementPolicy: OrderedReady, replicas: 3, serviceName:", ""},
	{"Job", "image: shop", "image: store", "spec.template"},
	{"Job", "completions:", "completionMode: Indexed, completions:", "spec.completionMode"},
	{"Job", "completions:", "parallelism: 2, completions:", ""},
	{"Service", "type: ClusterIP", "clusterIP: None", "spec.clusterIP"},
	{"Service", "port: 80", "port: 81", ""},
	{"PersistentVolumeClaim", "ReadWriteOnce", "ReadWriteMany", "spec.accessModes"},
	{"PersistentVolumeClaim", "accessModes:", "selector: {matchLabels: {a: b}}, accessModes:", "spec.selector"},
	{"PersistentVolumeClaim", "accessModes:", "volumeMode: Block, accessModes:", "spec.volumeMode"},
	{"PersistentVolumeClaim", "grows", "other", "spec.storageClassName"},
	{"PersistentVolumeClaim", "disk", "other", "spec.volumeName"},
	{"PersistentVolumeClaim", "2Gi", "1Gi", "spec.resources.requests.storage"},
	{"PersistentVolumeClaim", "2Gi", "3Gi", ""},
	{"PersistentVolumeClaim", "storageClassName: grows, ", "", "spec.storageClassName"},
	{"PersistentVolume", "path: /one", "path: /two", "spec.nfs"},
	{"PersistentVolume", "path: /one", "path: /one, readOnly: false", ""},
	{"PersistentVolume", "1Gi", "2Gi", ""},
	{"Service", "type: ClusterIP", "type: LoadBalancer, loadBalancerClass: lb.test/one", ""},
	{"Secret", "stringData:", "type: kubernetes.io/basic-auth, stringData:", "type"},
	{"Secret", "stringData:", "type: Opaque, immutable: true, stringData:", ""},
	{"ConfigMap", "a: b", "a: c", "data"},
	{"ConfigMap", "immutable: true", "immutable: false", "immutable"},
	{"StorageClass", "disk.test", "other.test", "provisioner"},
	{"StorageClass", "ssd", "hdd", "parameters"},
	{"StorageClass", "parameters:", "reclaimPolicy: Retain, parameters:", "reclaimPolicy"},
	{"StorageClass", "parameters:", "volumeBindingMode: WaitForFirstConsumer, parameters:", "volumeBindingMode"},
	{"StorageClass", "parameters:", "reclaimPolicy: Delete, allowVolumeExpansion: true, parameters:", ""},
	{"PriorityClass", "10", "20", "value"},
	{"PriorityClass", "value:", "preemptionPolicy: Never, value:", "preemptionPolicy"},
	{"IngressClass", "test/one", "test/two", "spec.controller"},
	{"RuntimeClass", "runc", "kata", "handler"},
	{"CustomResourceDefinition", "Namespaced", "Cluster", "spec.scope"},
}

// editedObject is one edit, applied to an object of its own.
type editedObject struct {
	objectEdit
	name, before, after string
}

func newEditedObject(t *testing.T, index int, edit objectEdit) editedObject {
	t.Helper()
	o := editedObject{objectEdit: edit, name: fmt.Sprintf("edit%02d", index)}
	body := strings.ReplaceAll(editedObjects[edit.kind], "NAME", o.name)
	requireText(t, body, edit.old)
	if edit.kind == "CustomResourceDefinition" {
		o.name = "gadgets." + o.name + ".test"
	}
	header := fmt.Sprintf("kind: %s, metadata: {name: %s}", edit.kind, o.name)
	o.before = fmt.Sprintf("---\n{%s, %s}\n", header, body)
	o.after = fmt.Sprintf("---\n{%s, %s}\n", header, strings.ReplaceAll(body, edit.old, edit.replacement))
	return o
}

// TestImmutableFields puts each edit to `roster diff` and to an API server. Both must refuse the same ones.
func TestImmutableFields(t *testing.T) {
	var objects []editedObject
	var before, after string
	for i, edit := range objectEdits {
		o := newEditedObject(t, i, edit)
		objects, before, after = append(objects, o), before+o.before, after+o.after
	}
	h := history{id: "edits", repo: testbed.NewRepository(t)}
	h.placeholders = strings.NewReplacer("TRIAL", h.id, "REPO_URL", h.repo.URL)
	h.start(t)
	h.write(t, shopWith(application{}, before))
	h.repo.Commit(t, nil)
	record := newRecord(t, h.repo, "fleet")
	predicted := h.predict(t, shopBecomes(after))

	cluster := testbed.StartCluster(t, "edits")
	cluster.Apply(t, "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: grows}, provisioner: disk.test, allowVolumeExpansion: true}")
	requireStatus(t, cluster.TryApply(t, before), 0)
	var seen observation
	for _, o := range objects {
		if o.kind == "PersistentVolumeClaim" { // only a bound claim can grow
			cluster.Kubectl(t, "patch", "pvc", o.name, "--subresource=status", "--type=merge",
				`--patch={"status":{"phase":"Bound","capacity":{"storage":"2Gi"}}}`)
		}
		answer := cluster.TryApply(t, o.after)
		if isRefused := strings.Contains(answer.Stderr, "is invalid"); isRefused != (o.field != "") || isRefused != (answer.Status != 0) {
			t.Errorf("%+v: the API server answers %+v", o.objectEdit, answer)
		}
		if got := predicted.refusedField(o.name); got != o.field {
			t.Errorf("%+v: diff names the field %q", o.objectEdit, got)
		}
		if answer.Status == 0 {
			seen.Accepted = append(seen.Accepted, o.name)
		} else {
			seen.Refused = append(seen.Refused, o.name)
		}
	}
	record.add(t, seen)
	record.save(t, t.Name())
}

// refusedField returns the immutable field that the prediction names for an object, or "".
func (p prediction) refusedField(name string) string {
	for _, broken := range p.Broken {
		if broken.Rule == "immutable-field" && strings.Contains(broken.Message, name) {
			_, rest, _ := strings.Cut(broken.Message, "refuses to change ")
			return strings.Fields(rest)[0]
		}
	}
	return ""
}
