package loss

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

var saltedHash = regexp.MustCompile(`(^|:)\$2[aby]\$`)

// RandomKeys returns the keys of a Secret whose values differ between two renders with different seeds. It leaves out
// what does no harm: a new salt for one password, and a chart's own certificate and key, which both ends get.
func RandomKeys(one, other *kube.Resource) []string {
	if one == other || other == nil {
		return nil
	}
	first, second := kube.SecretValues(one), kube.SecretValues(other)
	random := lists.Filter(slices.Sorted(maps.Keys(first)), func(key string) bool { return !bytes.Equal(first[key], second[key]) })
	hasCertificate := slices.ContainsFunc(random, func(key string) bool { return bytes.HasPrefix(first[key], []byte("-----BEGIN CERTIFICATE")) })
	return slices.DeleteFunc(random, func(key string) bool {
		return hasCertificate && bytes.HasPrefix(first[key], []byte("-----BEGIN")) || saltedHash.Match(first[key])
	})
}

// OfPasswords returns the loss of a Secret in which a sync replaces these keys, which had fixed values until now.
func OfPasswords(secret *kube.Resource, keys []string) []Loss {
	if len(keys) == 0 {
		return nil
	}
	return []Loss{{Cause: PasswordRandom, Subject: lists.FirstFew(keys), Field: FieldOfKey(secret, keys[0])}}
}

// FieldOfKey returns where a Secret has a key.
func FieldOfKey(r *kube.Resource, key string) kube.Field {
	if _, isPlain := kube.As[corev1.Secret](r).StringData[key]; isPlain {
		return kube.Field("stringData[" + key + "]")
	}
	return kube.Field("data[" + key + "]")
}

// Variable is where an environment variable gets its value. The Secret is "" if that is no Secret.
type Variable struct{ Secret, Key string }

// VariablesOf returns a workload's environment variables, by their names.
func VariablesOf(r *kube.Resource) map[string]Variable {
	variables := map[string]Variable{}
	if pods := kube.PodsOf(r); pods != nil {
		pods.EachContainer(func(container *corev1.Container, _ *field.Path) {
			for _, each := range container.Env {
				if from := each.ValueFrom; from != nil && from.SecretKeyRef != nil {
					variables[each.Name] = Variable{from.SecretKeyRef.Name, from.SecretKeyRef.Key}
				} else if each.Value != "" {
					variables[each.Name] = Variable{}
				}
			}
		})
	}
	return variables
}
