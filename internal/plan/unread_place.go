package plan

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
)

// placesOf returns where a key is written, by hub, unless a comment there silences the warning.
func (s *valuesSearch) placesOf(key *suspectKey) map[string]diag.Position {
	places := map[string]diag.Position{}
	byHub, _ := lists.GroupBy(key.uses, func(use *valuesUse) string { return use.hub })
	for hubName, uses := range byHub {
		at := s.locate(key, uses[0])
		var warning finding.List
		warning.Add(finding.UnreadValue, at, "nothing reads it")
		if at.File != "" && len(s.head.Lines.Finish(warning)) > 0 {
			places[hubName] = at
		}
	}
	return places
}

// locate returns zero for a key that is new only to one Application, such as that of a new cluster. Inline values may
// come through a template from any file, so it looks for their key in the text.
func (s *valuesSearch) locate(key *suspectKey, use *valuesUse) diag.Position {
	if use.File != "" {
		return diag.Position{File: use.File, Line: key.At.Line, Column: key.At.Column}
	}
	written := regexp.MustCompile(`(?:^|[\s{,."'])(` + regexp.QuoteMeta(key.Name) + `)["']?\s*(?:[:.,}]|$)`)
	find := func(file string, lines []string, from, to int) diag.Position {
		for i := from; i < to; i++ {
			if found := written.FindStringSubmatchIndex(lines[i]); found != nil {
				return diag.Position{File: file, Line: i + 1, Column: found[2] + 1}
			}
		}
		return diag.Position{}
	}
	if key.WasRead {
		at := use.application.Locate(append(use.application.Spec().SourcePath(use.release.Source), use.Field...)...)
		lines := linesOf(s.head.Repository.FS, at.File)
		return cmp.Or(find(at.File, lines, max(at.Line-1, 0), len(lines)), at)
	}
	var first diag.Position
	for _, file := range s.filesBehind(use) {
		lines := linesOf(s.head.Repository.FS, file)
		entry := lineOfEntry(lines, use.application.Name)
		for _, edit := range lcs.DiffLines(linesOf(s.base.Repository.FS, file), lines) {
			if at := find(file, lines, max(edit.ReplStart, entry), edit.ReplEnd); at.File != "" && entry >= 0 {
				return at
			}
			first = cmp.Or(first, find(file, lines, edit.ReplStart, edit.ReplEnd))
		}
	}
	return first
}

// filesBehind returns the edited files that inline values may come from.
func (s *valuesSearch) filesBehind(use *valuesUse) []string {
	return s.edited.onHub(use.hub, s.edited.behindNode(&use.application.Node))
}

// lineOfEntry returns the index of the line at which a file of many Applications starts on one of them, or -1.
func lineOfEntry(lines []string, application string) int {
	name := `["']?` + regexp.QuoteMeta(application) + `["']?`
	start := regexp.MustCompile(`(?:^|[\s{,])(?:name: +` + name + `\s*(?:[,}#]|$)|` + name + `:)`)
	return slices.IndexFunc(lines, start.MatchString)
}

// linesOf returns one empty line for a file that is not there.
func linesOf(fsys fs.FS, file string) []string {
	data, _ := source.ReadFile(fsys, file)
	return strings.Split(source.Decode(data), "\n")
}
