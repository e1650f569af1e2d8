package lsp

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// quickFixes offers what the findings on some lines suggest.
func (s *server) quickFixes(_ context.Context, params *protocol.CodeActionParams) any {
	actions := []protocol.CodeAction{}
	d := s.documents[realPath(params.TextDocument.URI)]
	if d == nil {
		return actions
	}
	lines := strings.Split(d.text, "\n")
	isOffered := map[protocol.TextEdit]bool{} // a mistake in a template is found once for each cluster
	for _, f := range s.findingsByFile()[d.path] {
		line := f.span.Start.Line
		if f.Fix == (diag.Fix{}) || line < params.Range.Start.Line || line > params.Range.End.Line {
			continue
		}
		edit, isFound := replacement(lines, f)
		if !isFound || isOffered[edit] || addsProblem(lines, edit) {
			continue
		}
		isOffered[edit] = true
		actions = append(actions, protocol.CodeAction{
			Title:       fmt.Sprintf("Change %q to %q", f.Fix.Typed, f.Fix.Meant),
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: []protocol.Diagnostic{s.diagnostic(f)},
			IsPreferred: new(true),
			Edit:        &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{d.uri: {edit}}},
		})
	}
	return actions
}

// replacement looks for the mistyped word in the value that a finding points at. It is not there if the value comes
// from a placeholder, or through an alias.
func replacement(lines []string, f located) (edit protocol.TextEdit, isFound bool) {
	first := int(f.span.Start.Line)
	upToEnd, _ := splitAt(lineAt(lines, first), f.span.End.Character)
	before, value := splitAt(upToEnd, f.span.Start.Character)
	if value == f.Fix.Typed {
		return protocol.TextEdit{Range: f.span, NewText: asString(f.Fix.Meant)}, true
	}
	if value == "|" || value == ">" {
		isInBlock := func(line string) bool {
			return strings.TrimSpace(line) == "" || indentOf(line) > indentOf(lines[first])
		}
		end := first + 1
		for end < len(lines) && isInBlock(lines[end]) {
			end++
		}
		before, value = "", "\n"+strings.Join(lines[first+1:end], "\n")
	}
	at := indexOfWord(value, f.Fix.Typed)
	if at < 0 {
		return edit, false
	}
	above := strings.Split(before+value[:at], "\n")
	span := rangeOf(first+len(above)-1, above[len(above)-1], f.Fix.Typed)
	return protocol.TextEdit{Range: span, NewText: f.Fix.Meant}, true
}

// indexOfWord prefers a word in a template's tag or in a placeholder, since the text around those may have it too.
func indexOfWord(text, word string) int {
	quoted := `(` + regexp.QuoteMeta(word) + `)($|[^\w-])`
	for _, start := range []string{`\{\{[^}]*?\.`, `\$\{`, `(?:^|[^\w-])`} {
		if match := regexp.MustCompile(start + quoted).FindStringSubmatchIndex(text); match != nil {
			return match[2]
		}
	}
	return -1
}

// addsProblem reports an edit after which the text parses less well, as when it repeats a key.
func addsProblem(lines []string, edit protocol.TextEdit) bool {
	problemsIn := func(lines []string) int {
		var found finding.List
		source.Parse("", []byte(strings.Join(lines, "\n")), &found)
		return len(found)
	}
	edited, index := slices.Clone(lines), edit.Range.Start.Line
	before, _ := splitAt(lines[index], edit.Range.Start.Character)
	_, after := splitAt(lines[index], edit.Range.End.Character)
	edited[index] = before + edit.NewText + after
	return problemsIn(edited) > problemsIn(lines)
}
