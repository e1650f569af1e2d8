package hub

import (
	"maps"

	"github.com/argocd-roster/roster/internal/core/eso"
)

// moreKeys stands for any number of labels or annotations that templateFrom takes from the store.
const moreKeys = eso.KeyPrefix + "more-keys"

// HasStoredKeys reports whether the store may give the cluster labels or annotations that git does not name.
func (c *Cluster) HasStoredKeys() bool { return c.Labels.Has(moreKeys) || c.Annotations.Has(moreKeys) }

// WithStoredKeys returns a copy that has an unknown value for each given key that the store may add.
func (c *Cluster) WithStoredKeys(labels, annotations []string) *Cluster {
	with := func(kind string, values Values, keys []string) Values {
		values = maps.Clone(values)
		for _, key := range keys {
			if values.Has(moreKeys) && !values.Has(key) {
				values[key] = c.storedKey(kind + "-" + key)
			}
		}
		return values
	}
	other := *c
	other.Labels = with("label", c.Labels, labels)
	other.Annotations = with("annotation", c.Annotations, annotations)
	return &other
}

// storedKey is the value of a label or an annotation that the store may add.
func (c *Cluster) storedKey(what string) Value {
	unknown := NewPlaceholder(StoredValue, what, c.Key)
	unknown.MayBeAbsent = true
	return unknown.Value()
}

// mayLack reports whether only the store can tell if the key is there.
func (v Values) mayLack(key string) bool {
	value, isPresent := v[key]
	if isPresent {
		return value.MayBeAbsent()
	}
	return v.Has(moreKeys)
}
