package admit

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// checker collects what is wrong with one built-in object. Its rules see the object before any default is filled
// in, so a zero value passes wherever Kubernetes has a default.
type checker struct {
	Request
	problems []kube.Problem
}

func (c *checker) refuse(at *field.Path, format string, args ...any) {
	c.problems = append(c.problems, invalid(at.String(), fmt.Sprintf(format, args...)))
}

func invalid(at, clause string) kube.Problem {
	return kube.Problem{
		Rule: finding.InvalidResource, Field: kube.Field(at), Detail: strings.TrimSpace(at + " " + clause),
		Hint: "the sync fails until this is corrected",
	}
}

// assert refuses a field unless a condition holds.
func (c *checker) assert(holds bool, at *field.Path, format string, args ...any) {
	if !holds {
		c.refuse(at, format, args...)
	}
}

// require returns its first argument.
func (c *checker) require(isSet bool, at *field.Path) bool {
	if !isSet {
		c.refuse(at, "is required")
		c.problems[len(c.problems)-1].LacksMainField = isMainField(at.String())
	}
	return isSet
}

func isMainField(at string) bool { return !strings.ContainsAny(strings.TrimPrefix(at, "spec."), ".[") }

// textRule is one of apimachinery's tests. It returns why a text fails.
type textRule func(string) []string

// optional holds a text to a rule, unless it is empty.
func (c *checker) optional(text string, at *field.Path, rule textRule) {
	if reasons := rule(text); text != "" && len(reasons) > 0 {
		c.refuse(at, "cannot be %q: %s", text, withoutExample(reasons[0]))
	}
}

// required holds a text to a rule.
func (c *checker) required(text string, at *field.Path, rule textRule) {
	c.require(text != "", at)
	c.optional(text, at, rule)
}

func withoutExample(reason string) string {
	short, _, _ := strings.Cut(reason, " (e.g.")
	return short
}

// take adds the errors of one of apimachinery's validators, which quote only names and labels.
func (c *checker) take(errs field.ErrorList) {
	for _, err := range errs {
		problem := invalid(err.Field, clauseOf(err))
		if text, isText := err.BadValue.(string); isText && err.Type == field.ErrorTypeInvalid {
			problem = invalid(err.Field, fmt.Sprintf("cannot have %q: %s", text, withoutExample(err.Detail)))
		}
		c.problems = append(c.problems, problem)
	}
}

// clauseOf leaves out the error's value.
func clauseOf(err *field.Error) string {
	switch err.Type {
	case field.ErrorTypeRequired:
		return strings.TrimSuffix("is required: "+err.Detail, ": ")
	case field.ErrorTypeDuplicate:
		return "repeats an earlier item"
	}
	return strings.TrimSuffix("is invalid: "+withoutExample(err.Detail), ": ")
}

// oneOf passes an empty value.
func oneOf[T ~string](c *checker, value T, at *field.Path, allowed ...T) {
	if value != "" && !slices.Contains(allowed, value) {
		c.refuse(at, "cannot be %q: it takes %s", value, strings.Join(lists.Map(allowed, func(each T) string { return string(each) }), ", "))
	}
}

// oneOfIfSet is oneOf for a field that tells an empty value from an absent one.
func oneOfIfSet[T ~string](c *checker, value *T, at *field.Path, allowed ...T) {
	if value != nil && c.require(*value != "", at) {
		oneOf(c, *value, at, allowed...)
	}
}

func atLeast[T int32 | int64](c *checker, least T, value *T, at *field.Path) {
	c.assert(value == nil || *value >= least, at, "must be %d or more", least)
}

// distinct refuses each item that has the key of an earlier one.
func distinct[T any, K comparable](c *checker, items []T, at *field.Path, what string, keyOf func(T) K) {
	seen := map[K]bool{}
	for i, item := range items {
		c.assert(!seen[keyOf(item)], at.Index(i), "has the %s of an earlier item", what)
		seen[keyOf(item)] = true
	}
}

// mergesItems reports a write that folds the items of a list which have one key, so that a repeat does no harm.
func (c *checker) mergesItems() bool { return c.Method == ClientSideApply && c.Old != nil }

// merged is distinct for the key by which an apply merges a list.
func merged[T any, K comparable](c *checker, items []T, at *field.Path, what string, keyOf func(T) K) {
	if !c.mergesItems() {
		distinct(c, items, at, what, keyOf)
	}
}

// countSet returns how many of some alternatives are chosen.
func countSet(areSet ...bool) int {
	return len(lists.Filter(areSet, func(isSet bool) bool { return isSet }))
}

func (c *checker) portNumber(port int32, at *field.Path) {
	c.assert(port >= 1 && port <= 65535, at, "must be a port from 1 to 65535")
}

func (c *checker) port(port intstr.IntOrString, at *field.Path) {
	if port.Type == intstr.String {
		c.required(port.StrVal, at, validation.IsValidPortName)
	} else {
		c.portNumber(port.IntVal, at)
	}
}

// countOrPercent returns the number, or -1 if the field is absent or invalid.
func (c *checker) countOrPercent(value *intstr.IntOrString, at *field.Path) int {
	if value == nil {
		return -1
	}
	number, err := intstr.GetScaledValueFromIntOrPercent(value, 100, false)
	if err != nil || number < 0 {
		c.refuse(at, "must be a number of 0 or more, or a percentage such as 25%%")
		return -1
	}
	return number
}

// share is countOrPercent for a field that cannot pass 100%.
func (c *checker) share(value *intstr.IntOrString, at *field.Path) int {
	number := c.countOrPercent(value, at)
	c.assert(number <= 100 || value.Type == intstr.Int, at, "must be at most 100%%")
	return number
}

func (c *checker) labels(labels map[string]string, at *field.Path) {
	c.take(metavalidation.ValidateLabels(labels, at))
}

func (c *checker) selector(selector *metav1.LabelSelector, at *field.Path) {
	c.take(metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, at))
}
