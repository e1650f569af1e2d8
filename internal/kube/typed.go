package kube

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// The kinds that more than one check names.
var (
	ConfigMap        = GroupKind{"", "ConfigMap"}
	Secret           = GroupKind{"", "Secret"}
	Service          = GroupKind{"", "Service"}
	ServiceAccount   = GroupKind{"", "ServiceAccount"}
	PVC              = GroupKind{"", "PersistentVolumeClaim"}
	PersistentVolume = GroupKind{"", "PersistentVolume"}
	Pod              = GroupKind{"", "Pod"}
	Ingress          = GroupKind{"networking.k8s.io", "Ingress"}
	StatefulSet      = GroupKind{"apps", "StatefulSet"}
	Job              = GroupKind{"batch", "Job"}
	CronJob          = GroupKind{"batch", "CronJob"}
)

// As decodes a resource into a struct. A field of the wrong type reads as absent, and is reported where it is validated.
func As[T any](r *Resource) *T {
	typed := new(T)
	data := r.JSON
	if r.build != nil {
		data, _ = json.Marshal(r.build())
	}
	_ = json.Unmarshal(data, typed)
	return typed
}

// SecretValues returns a Secret's data together with its stringData.
func SecretValues(r *Resource) map[string][]byte {
	secret := As[corev1.Secret](r)
	values := lists.MapValues(secret.Data, bytes.Clone)
	for key, text := range secret.StringData {
		values[key] = []byte(text)
	}
	return values
}
