package lsp

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/argocd-roster/roster/generator/diag"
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
		if !isFound || isOffered[edit] {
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
	word := regexp.MustCompile(`(^|[^\w-])(` + regexp.QuoteMeta(f.Fix.Typed) + `)($|[^\w-])`)
	first := int(f.span.Start.Line)
	upToEnd, _ := splitAt(lineAt(lines, first), f.span.End.Character)
	before, value := splitAt(upToEnd, f.span.Start.Character)
	if at := word.FindStringSubmatchIndex(value); at != nil {
		meant := f.Fix.Meant
		if value == f.Fix.Typed {
			meant = asString(meant)
		}
		return protocol.TextEdit{Range: rangeOf(first, before+value[:at[4]], f.Fix.Typed), NewText: meant}, true
	}
	if value != "|" && value != ">" {
		return edit, false
	}
	for i := first + 1; i < len(lines) && (strings.TrimSpace(lines[i]) == "" || indentOf(lines[i]) > indentOf(lines[first])); i++ {
		if at := word.FindStringSubmatchIndex(lines[i]); at != nil {
			return protocol.TextEdit{Range: rangeOf(i, lines[i][:at[4]], f.Fix.Typed), NewText: f.Fix.Meant}, true
		}
	}
	return edit, false
}
