// Package diag holds findings: what is wrong with an input, and where.
package diag

import (
	"fmt"
	"slices"
)

// Severity says whether a finding stops the output.
type Severity string

// An Error stops the output. A Warning does so only when the caller is strict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Position is a span on one line. Line and Column count characters from 1; Line is 0 for a whole file.
type Position struct {
	File   string
	Line   int
	Column int
	Width  int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Locator finds where a part of a value was written. A path holds map keys and list indexes.
// A path that was not written gives the nearest enclosing part that was.
type Locator interface {
	Locate(path ...string) Position
	LocateKey(path ...string) Position
}

// Finding is one broken rule.
type Finding struct {
	Rule     string // stable; listed in docs/rules.md
	Severity Severity
	Position Position
	Other    Position // the other place in a clash, or zero
	Message  string
	Hint     string // the way out
	Excerpt  string // the line as typed, cut short or left out where it may hold a credential
}

// Sentence is the message, with the other place of a clash.
func (f Finding) Sentence() string {
	if f.Other.File == "" {
		return f.Message
	}
	return fmt.Sprintf("%s (see also %s)", f.Message, f.Other)
}

func (f Finding) String() string {
	return fmt.Sprintf("%s: %s: %s [%s]", f.Position, f.Severity, f.Sentence(), f.Rule)
}

// HasErrors reports whether any finding is an Error.
func HasErrors(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}
