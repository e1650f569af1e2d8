package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// storeKey is one value in a secret store.
type storeKey struct{ store, key, property string }

// storeKeysOf takes an ExternalSecret or a ClusterExternalSecret.
func storeKeysOf(obj object.Object) (keys []storeKey) {
	if !strings.HasPrefix(object.Get[string](obj, "apiVersion"), eso.Group+"/") {
		return nil
	}
	type reference struct{ Key, Property string }
	var spec struct {
		SecretStoreRef struct{ Name string }
		Data, DataFrom []struct {
			RemoteRef, Extract reference
			SourceRef          struct{ StoreRef struct{ Name string } }
		}
	}
	_ = object.Into(obj["spec"], &spec) // a field of the wrong type reads as absent
	_ = object.Into(object.Get[any](obj, "spec", "externalSecretSpec"), &spec)
	for _, entry := range slices.Concat(spec.Data, spec.DataFrom) {
		read := cmp.Or(entry.RemoteRef, entry.Extract)
		keys = append(keys, storeKey{cmp.Or(entry.SourceRef.StoreRef.Name, spec.SecretStoreRef.Name), read.Key, read.Property})
	}
	return keys
}

// keyReader is a changed object that may read a secret store.
type keyReader struct {
	Highlight
	Difference
	runsOn string // the cluster, or "" for Roster's own objects
}

// newStoreKeys leaves out a key that only moves from one ExternalSecret to another.
func newStoreKeys(p *Plan) (all []Highlight) {
	readers := lists.Map(p.Resources, func(r *Resource) keyReader { return keyReader{r.about(Highlight{}), r.Difference, r.Where()} })
	for _, o := range lists.Filter(p.Objects, func(o *Object) bool { return o.Chart == "" }) { // a chart's objects are resources too
		key := kube.ResourceKey{GroupKind: kube.GroupKind{Kind: o.Kind}, Namespace: o.Namespace, Name: o.Name}
		readers = append(readers, keyReader{Highlight{Hub: o.hub, Cluster: o.Cluster, Resource: key}, o.Difference, ""})
	}
	type place struct {
		cluster string
		storeKey
	}
	isRead := map[place]bool{}
	for _, r := range readers {
		for _, key := range r.keysBefore {
			isRead[place{r.runsOn, key}] = true
		}
	}
	for _, r := range readers {
		keys := lists.Unique(r.keysAfter)
		for _, key := range lists.Filter(keys, func(key storeKey) bool { return key.key != "" && !isRead[place{r.runsOn, key}] }) {
			h := r.Highlight
			h.Kind, h.Subject, h.To, h.Property = NewStoreKey, key.store, key.key, key.property
			all = append(all, h)
		}
	}
	return all
}
