// Package diag defines findings. A finding says what is wrong with an input, and where.
package diag

import (
	"fmt"
	"slices"
)

// Severity says whether a finding stops the output.
type Severity string

// An Error stops the output. A Warning stops it only in strict mode.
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

// Locator finds the position at which a part of a value was written. A path consists of map keys and list indexes.
// For a path that is not in the file, it returns the position of the nearest parent that is.
type Locator interface {
	Locate(path ...string) Position
	LocateKey(path ...string) Position
}

// Finding is one violation of a rule.
type Finding struct {
	Rule     string // stable; listed in docs/reference.md
	Severity Severity
	Position Position
	Other    Position // the second position of a conflict, or zero
	Message  string
	Hint     string // how to fix it
	Fix      Fix    // zero unless the hint names what was probably meant
	Excerpt  string // the source line; shortened or omitted if it may contain a credential
}

// Fix replaces a mistyped word, which is written at the finding's position.
type Fix struct{ Typed, Meant string }

// Sentence returns the message, followed by the second position if the finding has one.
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
