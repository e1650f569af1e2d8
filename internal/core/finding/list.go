// Package finding collects findings while the rules run.
package finding

import (
	"fmt"

	"github.com/argocd-roster/roster/generator/diag"
)

// List is a collection of findings, in the order in which they were found.
type List []diag.Finding

// Draft is the finding added last, still open for detail.
type Draft struct{ f *diag.Finding }

// Error adds a finding that stops the output.
func (l *List) Error(rule string, at diag.Position, format string, args ...any) Draft {
	return l.add(rule, diag.Error, at, fmt.Sprintf(format, args...))
}

// Warn adds a finding that fails only under --strict, and that a comment can silence.
func (l *List) Warn(rule string, at diag.Position, format string, args ...any) Draft {
	return l.add(rule, diag.Warning, at, fmt.Sprintf(format, args...))
}

func (l *List) add(rule string, severity diag.Severity, at diag.Position, message string) Draft {
	*l = append(*l, diag.Finding{Rule: rule, Severity: severity, Position: at, Message: message})
	return Draft{&(*l)[len(*l)-1]}
}

// Hint gives the way out.
func (d Draft) Hint(format string, args ...any) Draft {
	d.f.Hint = fmt.Sprintf(format, args...)
	return d
}

// Also names the other place of a clash.
func (d Draft) Also(other diag.Position) Draft {
	if other != d.f.Position {
		d.f.Other = other
	}
	return d
}

// Suggest hints at the nearest of the known words and lists them under a heading such as "Declared".
func (d Draft) Suggest(typed, heading string, known []string) Draft {
	d.f.Hint = Suggestion(typed, heading, known)
	return d
}
