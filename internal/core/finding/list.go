// Package finding collects findings while the rules run.
package finding

import (
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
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
	d.f.Hint = Suggestion(typed, heading, known)
	return d
}
