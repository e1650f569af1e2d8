package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// settings apply to the whole roster.
type settings struct {
	Options
	namespace     string
	version       string
	store         fleet.Store // for credentials found in the input
	purposes      []string
	argocdVersion string        // if the default release lacks something that the input uses
	treeFields    object.Object // roots, and what goes with them
	shapes        parallel.Memo[string, *entry]
	templates     *engine
}

// chooseSettings chooses the settings, and the registrations that they cover.
func (in *input) chooseSettings(hubNamespace string) (*settings, []*registration) {
	s := &settings{Options: in.Options}
	commonest := lists.MostCommon(in.registrations, (*registration).namespace)
	s.namespace = cmp.Or(in.Namespace, commonest, hubNamespace, "argocd")

	// A hub lists both an ExternalSecret and the Secret that it created.
	made, live := map[string]bool{}, map[string]*registration{}
	for _, r := range in.registrations {
		switch {
		case cmp.Or(r.namespace(), s.namespace) != s.namespace:
		case r.kind == "ExternalSecret":
			made[r.secretName()] = true
		default:
			live[r.secretName()] = r
		}
	}
	var kept []*registration
	for _, r := range in.registrations {
		switch other := cmp.Or(r.namespace(), s.namespace) != s.namespace; {
		case other && in.Namespace == "":
			in.found.Add(finding.ConflictingFields, r.at,
				"cluster %s is in namespace %s, and others are in %s", r.name(), r.namespace(), s.namespace).
				Hint("a roster serves one Argo CD: choose its namespace with --namespace")
		case other:
			in.found.Add(finding.ImportDifference, r.at,
				"cluster %s was skipped: it is in namespace %s",
				r.name(), r.namespace()).Hint("import it into a roster of its own")
		case in.PreviewOnly && r.kind == "ExternalSecret" && live[r.secretName()] != nil: // the Secret has the real values
		case r.kind == "ExternalSecret" || !made[r.secretName()] || in.PreviewOnly:
			kept = append(kept, r)
		}
	}
	for _, r := range kept {
		name := in.Names[r.secretName()]
		if secret := live[r.secretName()]; secret != nil {
			name = cmp.Or(name, secret.name())
		}
		if r.nameIsStored() && name != "" {
			r.stateName(name)
		}
		r.isUnmanaged = in.PreviewOnly || r.otherOwner != "" || r.isListed
		r.input = &registration{object: r.object}
		if strings.Contains(r.data()["config"], "provideClusterInfo") {
			s.argocdVersion = argocd.NewestKnown
		}
	}
	s.version = strings.TrimPrefix(lists.MostCommon(kept, (*registration).apiVersion), eso.Group+"/")
	s.store = lists.MostCommon(kept, (*registration).secretStore)
	namesOtherStore := in.Store != "" && in.Store != s.store.Name
	if namesOtherStore || s.store.Name == "" {
		s.store = fleet.Store{Name: cmp.Or(in.Store, "vault"), Kind: "ClusterSecretStore"}
	}
	purposes := lists.Map(kept, func(r *registration) string { return r.labels()[s.PurposeFrom] })
	s.purposes = lists.Filter(lists.SortedSet(purposes), func(purpose string) bool {
		return purpose != "" && !labelrule.IsTemplated(purpose)
	})
	return s, kept
}

// checkPurpose reports a cluster whose purpose cannot be taken from the label that --purpose-from names.
func (s *settings) checkPurpose(r *registration, labels object.Object, found *finding.List) {
	purpose := object.Get[string](labels, s.PurposeFrom)
	if own := labels[fleet.PurposeLabel]; purpose == "" {
		found.Add(finding.MissingPurpose, r.at, "cluster %s has no label %s", r.name(), s.PurposeFrom).
			Hint("label it, or leave out --purpose-from. %s",
				finding.Suggestion(s.PurposeFrom, "Its labels", slices.Sorted(maps.Keys(labels))))
	} else if own != nil && own != purpose {
		found.Add(finding.ReservedKey, r.at,
			"cluster %s has a label purpose that differs from its %s", r.name(), s.PurposeFrom).
			Hint("changing it could delete Applications: use --purpose-from purpose, or leave the flag out")
	}
}

// header is the top of the roster.
func (s *settings) header() object.Object {
	header := object.Object{"apiVersion": "roster/v1", "purposes": toAnySlice(s.purposes)}
	if s.namespace != "argocd" {
		header["namespace"] = s.namespace
	}
	if s.argocdVersion != "" {
		header["argocdVersion"] = s.argocdVersion
	}
	if s.version == "v1beta1" {
		header["externalSecretsVersion"] = s.version
	}
	if slices.Contains(s.purposes, "platform") {
		header["singleActive"] = []any{} // dropped again where the fleet meets the rule
	}
	return header
}

// addTree adds the roots, and what their selectors say of purposes and labels.
func (s *settings) addTree(roots described, registrations []*registration) {
	var tests []labelrule.Test
	labels := lists.Map(registrations, (*registration).labels)
	if len(roots.hubs) > 0 {
		for _, appSet := range roots.hubs[0].ApplicationSets {
			tests = append(tests, labelrule.TestsOf(appSet.Spec.Written)...)
		}
		for _, c := range roots.hubs[0].Registry.Clusters {
			labels = append(labels, c.Labels.Texts())
		}
	}
	s.treeFields = object.Patch(roots.fields, object.Object{"namespace": nil}) // the header has it
	if s.PurposeFrom != "" {
		s.purposes = lists.SortedSet(s.purposes, selectedPurposes(tests, s.PurposeFrom))
	}
	if s.LabelRules {
		s.treeFields = with(s.treeFields, []string{"labelRules"}, labelRules(labels, tests, len(s.purposes) > 0))
	}
}

// selectedPurposes returns the purposes that selectors ask for, whether or not a cluster has them today.
func selectedPurposes(tests []labelrule.Test, label string) (purposes []string) {
	for _, test := range tests {
		if test.Key == label || test.Key == fleet.PurposeLabel {
			purposes = append(purposes, slices.DeleteFunc(slices.Clone(test.Values), labelrule.IsTemplated)...)
		}
	}
	return purposes
}

// labelRules declares every label that a cluster or a selector has. It lists the values of a label that selectors
// compare. Any other label, such as a cluster's ID, may have any value.
func labelRules(clusters []map[string]string, tests []labelrule.Test, hasPurposes bool) object.Object {
	values, isCompared := map[string][]string{}, map[string]bool{}
	for _, test := range tests {
		values[test.Key] = append(values[test.Key], test.Values...)
		isCompared[test.Key] = isCompared[test.Key] || len(test.Values) > 0
	}
	for _, labels := range clusters {
		for key, value := range labels {
			values[key] = append(values[key], value)
		}
	}
	rules := object.Object{}
	for key, allowed := range values {
		isOpen := slices.ContainsFunc(allowed, func(value string) bool {
			return labelrule.IsTemplated(value) || strings.HasPrefix(value, "(unknown-")
		})
		if slices.Contains(allowed, "true") || slices.Contains(allowed, "false") {
			allowed = append(allowed, "true", "false")
		}
		switch {
		case labelrule.IsOwned(key, hasPurposes):
		case isCompared[key] && !isOpen:
			rules[key] = object.Object{"values": toAnySlice(lists.SortedSet(allowed))}
		default:
			rules[key] = object.Object{}
		}
	}
	return rules
}
