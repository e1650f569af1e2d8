// Package finding collects findings while the rules run.
package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// List is a collection of findings, in the order in which they were found.
type List []diag.Finding

// Draft is the most recently added finding. Its methods add details to it.
type Draft struct{ f *diag.Finding }

// Add records that a rule is broken at a position.
func (l *List) Add(rule *Rule, at diag.Position, format string, args ...any) Draft {
	message := fmt.Sprintf(format, args...)
	*l = append(*l, diag.Finding{Rule: rule.Name, Severity: rule.Severity, Position: at, Message: message})
	return Draft{&(*l)[len(*l)-1]}
}

// AsWarnings returns the findings with every error turned into a warning.
func (l List) AsWarnings() List {
	warnings := slices.Clone(l)
	for i := range warnings {
		warnings[i].Severity = diag.Warning
	}
	return warnings
}

// Hint says how to fix the problem.
func (d Draft) Hint(format string, args ...any) Draft {
	d.f.Hint = fmt.Sprintf(format, args...)
	return d
}

// Also adds the second position of a conflict.
func (d Draft) Also(other diag.Position) Draft {
	if other != d.f.Position {
		d.f.Other = other
	}
	return d
}

// Suggest sets a hint that names the closest known value and lists them all under a heading such as "Declared".
func (d Draft) Suggest(typed, heading string, known []string) Draft {
	near := Nearest(typed, known)
	d.f.Hint = suggestionOf(near, typed, heading, known)
	return d.Fix(typed, near)
}

// Fix records the word that an editor may put in place of a mistyped one. It does nothing if meant is empty.
func (d Draft) Fix(typed, meant string) Draft {
	if meant != "" {
		d.f.Fix = diag.Fix{Typed: typed, Meant: meant}
	}
	return d
}

// Collect calls work on every item, on all cores. It returns the results and adds the findings in the order
// of the items, and returns the first error.
func Collect[In, Out any](items []In, found *List, work func(In, *List) (Out, error)) ([]Out, error) {
	type outcome struct {
		result Out
		found  List
	}
	outcomes, err := parallel.Try(items, func(item In) (o outcome, err error) {
		o.result, err = work(item, &o.found)
		return o, err
	})
	*found = append(*found, lists.FlatMap(outcomes, func(o outcome) []diag.Finding { return o.found })...)
	return lists.Map(outcomes, func(o outcome) Out { return o.result }), err
}

const maxListed = 24

// Suggestion reads like: did you mean "stage"? Declared: platform, prod, stage.
func Suggestion(typed, heading string, known []string) string {
	return suggestionOf(Nearest(typed, known), typed, heading, known)
}

func suggestionOf(near, typed, heading string, known []string) string {
	list := "none"
	if len(known) > 0 {
		list = lists.Few(known, maxListed, func(word string) string { return word })
	}
	switch {
	case near == "":
		return fmt.Sprintf("%s: %s", heading, list)
	case strings.EqualFold(near, typed):
		return fmt.Sprintf("letter case matters: did you mean %q? %s: %s", near, heading, list)
	case near == strings.TrimSpace(typed):
		return fmt.Sprintf("it has a space or line break at its start or end: did you mean %q? %s: %s", near, heading, list)
	default:
		return fmt.Sprintf("did you mean %q? %s: %s", near, heading, list)
	}
}

// Nearest returns the known word that was probably meant, or "".
func Nearest(typed string, known []string) string {
	const maxCompared = 256
	if typed == "" || len(typed) > maxCompared {
		return ""
	}
	typed = strings.ToLower(typed)
	best, least := "", max(2, len(typed)/3)+1
	for _, word := range known {
		lower := strings.ToLower(word)
		distance := levenshtein.ComputeDistance(typed, lower)
		if min(len(typed), len(lower)) >= 3 && (strings.HasPrefix(typed, lower) || strings.HasPrefix(lower, typed)) {
			distance = min(distance, 2) // "production" for "prod"
		}
		if distance < least && distance < len(word) {
			best, least = word, distance
		}
	}
	return best
}
