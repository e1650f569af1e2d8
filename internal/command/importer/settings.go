package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// settings are what holds for the whole roster.
type settings struct {
	namespace   string
	version     string
	store       fleet.Store // for credentials found in the input
	purposeFrom string
	purposes    []string
	setFiles    []string
	templates   engine
}

// settle chooses the settings, and the registrations that they cover.
func (in *input) settle() (*settings, []*registration) {
	s := &settings{purposeFrom: in.PurposeFrom, setFiles: in.setFiles}
	namespaceOf := func(r *registration) string { return r.text("metadata", "namespace") }
	s.namespace = cmp.Or(in.Namespace, commonest(in.registrations, namespaceOf), "argocd")

	// A hub lists both an ExternalSecret and the Secret that it made.
	made := map[string]bool{}
	for _, r := range in.registrations {
		if r.kind == "ExternalSecret" && cmp.Or(namespaceOf(r), s.namespace) == s.namespace {
			made[r.secretName()] = true
		}
	}
	var kept []*registration
	for _, r := range in.registrations {
		switch other := cmp.Or(namespaceOf(r), s.namespace) != s.namespace; {
		case other && in.Namespace == "":
			in.found.Error("conflicting-fields", r.at, "cluster %s is in namespace %s, and others are in %s", r.name(), namespaceOf(r), s.namespace).
				Hint("a roster serves one Argo CD: choose its namespace with --namespace")
		case other:
			in.found.Warn("import-difference", r.at, "cluster %s was passed over: it is in namespace %s", r.name(), namespaceOf(r)).Hint("import it into a roster of its own")
		case r.kind == "ExternalSecret" || !made[r.secretName()]:
			kept = append(kept, r)
		}
	}
	s.version = strings.TrimPrefix(commonest(kept, func(r *registration) string { return r.text("apiVersion") }), "external-secrets.io/")
	s.store = commonest(kept, func(r *registration) fleet.Store {
		return fleet.Store{Name: r.text("spec", "secretStoreRef", "name"), Kind: r.text("spec", "secretStoreRef", "kind")}
	})
	if in.Store != "" && in.Store != s.store.Name || s.store.Name == "" {
		s.store = fleet.Store{Name: cmp.Or(in.Store, "vault"), Kind: "ClusterSecretStore"}
	}
	for _, r := range kept {
		if purpose := r.labels()[s.purposeFrom]; purpose != "" && !strings.Contains(purpose, "{{") && !slices.Contains(s.purposes, purpose) {
			s.purposes = append(s.purposes, purpose)
		}
	}
	slices.Sort(s.purposes)
	return s, kept
}

// commonest is the most frequent value but zero; of equals, the one that got there first.
func commonest[T any, V comparable](items []T, value func(T) V) (best V) {
	var zero V
	counts := map[V]int{}
	for _, item := range items {
		if v := value(item); v != zero {
			if counts[v]++; counts[v] > counts[best] {
				best = v
			}
		}
	}
	return best
}

// purposeFields moves the purpose convention out of the labels.
func (s *settings) purposeFields(r *registration, labels document.Object, found *finding.List) document.Object {
	if s.purposeFrom == "" {
		return nil
	}
	purpose := document.Get[string](labels, s.purposeFrom)
	if own := labels[fleet.PurposeLabel]; purpose == "" {
		found.Error("missing-purpose", r.at, "cluster %s has no label %s", r.name(), s.purposeFrom).
			Hint("label it, or leave out --purpose-from. %s", finding.Suggestion(s.purposeFrom, "Its labels", slices.Sorted(maps.Keys(labels))))
	} else if own != nil && own != purpose {
		found.Error("reserved-key", r.at, "cluster %s has a label purpose that differs from its %s", r.name(), s.purposeFrom).
			Hint("changing it could delete Applications: use --purpose-from purpose, or leave the flag out")
	}
	fields := document.Object{"purpose": purpose}
	if labels[fleet.ActiveLabel] == "true" {
		fields["active"] = true
	}
	delete(labels, fleet.PurposeLabel)
	delete(labels, fleet.ActiveLabel)
	return fields
}

// header is the top of the roster.
func (s *settings) header() document.Object {
	header := document.Object{"apiVersion": "roster/v1", "purposes": anys(s.purposes)}
	if s.namespace != "argocd" {
		header["namespace"] = s.namespace
	}
	if s.version == "v1beta1" {
		header["externalSecretsVersion"] = s.version
	}
	if slices.Contains(s.purposes, "platform") {
		header["singleActive"] = []any{} // dropped again where the fleet meets the rule
	}
	return header
}
