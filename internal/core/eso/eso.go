// Package eso holds what External Secrets Operator (ESO) defines: the keys that it adds to a Secret, and
// how plain text passes through its templates.
package eso

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Group is the API group of ExternalSecrets and their stores.
const Group = "external-secrets.io"

// KeyPrefix starts the labels and annotations that ESO adds to a Secret.
const KeyPrefix = "reconcile.external-secrets.io/"

// The labels and the annotation that ESO adds.
const (
	ManagedLabel       = KeyPrefix + "managed"
	CreatedByLabel     = KeyPrefix + "created-by" // only under creationPolicy: Owner
	DataHashAnnotation = KeyPrefix + "data-hash"
)

const braces = `{{ "{{" }}`

// Escape returns a template that prints the string. A user's string must never be evaluated as a template, because
// it could then read the fetched secrets.
func Escape(text string) string { return strings.ReplaceAll(text, "{{", braces) }

// Literal reverses Escape. It returns false for any other template, because only ESO knows its result.
func Literal(template string) (text string, ok bool) {
	if !strings.Contains(template, "{{") {
		return template, true
	}
	if strings.Count(template, "{{") != 2*strings.Count(template, braces) {
		return "", false
	}
	return strings.ReplaceAll(template, braces, "{{"), true
}

// Targets of templateFrom.
const (
	TargetLabels      = "Labels"
	TargetAnnotations = "Annotations"
)

// controlAction starts a part of a template whose lines may or may not be printed.
var controlAction = regexp.MustCompile(`\{\{-?\s*(if|range|with)\b`)

// FromLiterals returns the labels or annotations that the templateFrom of a template always sets. It is not
// complete if templateFrom may set others, from the store or from a ConfigMap.
func FromLiterals(template object.Object, target string) (entries map[string]string, isComplete bool) {
	entries, isComplete = map[string]string{}, true
	for _, from := range object.Get[[]any](template, "templateFrom") {
		if !HasTarget(from, target) {
			continue
		}
		literal := object.Get[string](from, "literal")
		isComplete = isComplete && literal != "" && !strings.Contains(literal, "{{")
		maps.Copy(entries, plainLines(literal))
	}
	return entries, isComplete
}

// HasTarget reports whether an entry of templateFrom writes to the target.
func HasTarget(from any, target string) bool {
	return strings.EqualFold(object.Get[string](from, "target"), target)
}

// plainLines reads the lines of a template that have no action. From the first condition or loop to its last
// end, it reads none.
func plainLines(literal string) map[string]string {
	if start := controlAction.FindStringIndex(literal); start != nil {
		literal = literal[:start[0]] + "{{" + literal[max(start[1], strings.LastIndex(literal, "end")):]
	}
	lines := slices.DeleteFunc(strings.Split(literal, "\n"), func(line string) bool { return strings.Contains(line, "{{") })
	var entries map[string]string
	_ = yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &entries) // ESO fails on it too, and then sets nothing
	return entries
}
