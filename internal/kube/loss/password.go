package loss

import (
	"bytes"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// Renders are two renders of one Secret, with different seeds.
type Renders struct{ First, Second *kube.Resource }

func valuesOf(r *kube.Resource) map[string][]byte {
	secret := kube.As[corev1.Secret](r)
	values := lists.MapValues(secret.StringData, func(text string) []byte { return []byte(text) })
	for key, value := range secret.Data {
		if values[key] == nil {
			values[key] = value
		}
	}
	return values
}

// RandomKeys returns the keys whose values differ. A Secret with a certificate has none: a chart that makes its own
// certificate gives the new one to both ends.
func (r Renders) RandomKeys() []string {
	if r.First == r.Second || r.Second == nil {
		return nil
	}
	first, second := valuesOf(r.First), valuesOf(r.Second)
	random := lists.Filter(slices.Sorted(maps.Keys(first)), func(key string) bool { return !bytes.Equal(first[key], second[key]) })
	if slices.ContainsFunc(random, func(key string) bool { return bytes.HasPrefix(first[key], []byte("-----BEGIN CERTIFICATE")) }) {
		return nil
	}
	return random
}

// OfSecret returns a loss if a sync writes a random value over a fixed one. Applied is what it writes.
func OfSecret(old, updated Renders, applied *kube.Resource) []Loss {
	before, written, wasRandom := valuesOf(old.First), valuesOf(applied), old.RandomKeys()
	replaced := lists.Filter(updated.RandomKeys(), func(key string) bool {
		return len(before[key]) > 0 && !slices.Contains(wasRandom, key) && !bytes.Equal(before[key], written[key])
	})
	if len(replaced) == 0 {
		return nil
	}
	return []Loss{{Cause: PasswordRandom, Subject: lists.FirstFew(replaced), Field: FieldOfKey(applied, replaced[0])}}
}

// FieldOfKey returns where a Secret has a key.
func FieldOfKey(r *kube.Resource, key string) kube.Field {
	if _, isPlain := kube.As[corev1.Secret](r).StringData[key]; isPlain {
		return kube.Field("stringData[" + key + "]")
	}
	return kube.Field("data[" + key + "]")
}
