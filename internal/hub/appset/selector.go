package appset

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// selector is a label selector, with matchLabels as requirements too.
type selector []requirement

type requirement struct {
	fleet.Requirement
	path []string // within the selector
}

func parseSelector(value any, path []string) (selector, error) {
	var s selector
	labels := document.Get[document.Object](value, "matchLabels")
	for _, key := range sortedKeys(labels) {
		s = append(s, requirement{fleet.Requirement{Key: key, Operator: "In", Values: []string{printed(labels[key])}}, []string{"matchLabels", key}})
	}
	for i, expression := range document.Get[[]any](value, "matchExpressions") {
		r := requirement{path: []string{"matchExpressions", fmt.Sprint(i)}}
		err := document.Into(expression, &r.Requirement)
		takesValues := r.Operator == "In" || r.Operator == "NotIn"
		if err != nil || !takesValues && r.Operator != "Exists" && r.Operator != "DoesNotExist" || takesValues != (len(r.Values) > 0) {
			return nil, failAt(below(path, r.path...), "a requirement is In or NotIn with values, or Exists or DoesNotExist without")
		}
		s = append(s, r)
	}
	for _, r := range s {
		if len(content.IsLabelKey(r.Key)) > 0 {
			return nil, failAt(below(path, r.path...), "%q cannot be the key of a selector", r.Key)
		}
	}
	return s, nil
}

// validLabels is for a cluster selector. A post selector may compare any text.
func (s selector) validLabels(path []string) error {
	for _, r := range s {
		for _, value := range r.Values {
			if len(content.IsLabelValue(value)) > 0 {
				return failAt(below(path, r.path...), "%q cannot be a label value", value)
			}
		}
	}
	return nil
}

func (s selector) empty() bool { return len(s) == 0 }

// matches is not certain where the answer hangs on a stored value.
func (s selector) matches(labels map[string]string) (matches, certain bool) {
	certain = true
	for _, r := range s {
		// Roster takes it that no stored server is the in-cluster address, which is never worth storing.
		if len(r.Values) > 0 && unknown.In(labels[r.Key]) && !slices.Equal(r.Values, []string{fleet.InClusterServer}) {
			certain = false
		} else if !r.Matches(labels) {
			return false, true
		}
	}
	return certain, certain
}

// String is the selector as kubectl's -l takes it, without the type label that every cluster has.
func (s selector) String() string {
	var parts []string
	for _, r := range s {
		switch {
		case r.Key == fleet.TypeLabel:
		case r.Operator == "In" && len(r.Values) == 1:
			parts = append(parts, r.Key+"="+r.Values[0])
		case r.Operator == "Exists":
			parts = append(parts, r.Key)
		case r.Operator == "DoesNotExist":
			parts = append(parts, "!"+r.Key)
		default:
			parts = append(parts, fmt.Sprintf("%s %s (%s)", r.Key, strings.ToLower(r.Operator), strings.Join(r.Values, ",")))
		}
	}
	return strings.Join(parts, ",")
}

func (r *run) postSelect(rows []row, value any, path []string) ([]row, error) {
	s, err := parseSelector(value, path)
	if err != nil {
		return nil, err
	}
	var kept []row
	flat := map[string]string{}
	for _, each := range rows {
		r.steps.Next()
		clear(flat)
		// Before 3.4 the controller does not look inside a cluster's labels, annotations or values.
		flatten("", each.params, r.version.AtLeast(3, 4), func(key, value string) { flat[key] = value })
		matches, certain := s.matches(flat)
		if !certain {
			r.note(unknownKey{what: "whether the post selector matches", why: "a value is held in the secret store", at: r.set.at(path...), membership: true}, each.cluster)
			each = row{opaque: true, cluster: each.cluster}
		}
		if matches || each.opaque {
			kept = append(kept, each)
		}
	}
	return kept, nil
}
