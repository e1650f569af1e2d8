package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
)

// located is a finding, with its places as the protocol counts them.
type located struct {
	diag.Finding
	place
	other      place // zero if the finding has no second position
	isOfRoster bool  // the first stage of a check gives it
}

type place struct {
	path string
	span protocol.Range
}

type findingKey struct {
	place
	rule, message string
}

func (f located) key() findingKey { return findingKey{f.place, f.Rule, f.Message} }

// isSyntaxError includes a failed render, which is how a syntax error shows in a source's files.
func (f located) isSyntaxError() bool {
	return finding.Syntax.Is(f.Finding) || finding.SourceRender.Is(f.Finding)
}

// joined has each finding once.
func joined(all ...[]located) []located {
	return lists.UniqueBy(slices.Concat(all...), located.key)
}

// locate gives findings their places in the texts that the check has read.
func (c *check) locate(findings []diag.Finding) []located {
	var files parallel.Memo[string, []string]
	placeOf := func(at diag.Position) place {
		lines := files.Get(at.File, func() []string { return c.linesOf(at.File) })
		if lines == nil {
			return place{}
		}
		index := min(max(0, at.Line-1), len(lines)-1)
		line := []rune(lines[index])
		start, end := min(max(0, at.Column-1), len(line)), len(line)
		if at.Width > 0 {
			end = min(start+at.Width, end)
		}
		return place{c.pathOf(at.File), rangeOf(index, string(line[:start]), string(line[start:end]))}
	}
	return lists.Map(findings, func(f diag.Finding) located {
		return located{Finding: f, place: cmp.Or(placeOf(f.Position), place{path: c.home}), other: placeOf(f.Other)}
	})
}

// linesOf returns nil for a name that is not a file of the repository.
func (c *check) linesOf(name string) []string {
	if name == "" {
		return nil
	}
	data, err := source.ReadFile(c.roster.Repository.FS, name)
	if err != nil {
		return nil
	}
	return strings.Split(source.Decode(data), "\n")
}

// moved returns findings after an edit. Those on an edited line are gone, and the others keep to their lines.
func moved(findings []located, before, after *document) (kept []located) {
	lineAfter := sync.OnceValue(func() func(int) (int, bool) { return lineMap(before.text, after.text) })
	move := func(p place) (_ place, isEdited bool) {
		if p.path != after.path {
			return p, false
		}
		line, isEdited := lineAfter()(int(p.span.Start.Line))
		p.span.Start.Line, p.span.End.Line = uint32(line), uint32(line)
		return p, isEdited
	}
	for _, f := range findings {
		var isEdited bool
		f.other, _ = move(f.other)
		f.place, isEdited = move(f.place)
		if !isEdited {
			kept = append(kept, f)
		}
	}
	return kept
}

// findingsByFile joins the findings of all projects.
func (s *server) findingsByFile() map[string][]located {
	projects := slices.SortedFunc(maps.Values(s.projects), byRoster)
	all := joined(lists.FlatMap(projects, func(p *project) []located { return p.findings }))
	byFile, _ := lists.GroupBy(all, func(f located) string { return f.path })
	return byFile
}

// publish sends the findings of each file that has others than the editor shows, and of some files in any case.
func (s *server) publish(always []string) {
	current := s.findingsByFile()
	for _, file := range lists.SortedSet(lists.KeysOfBoth(s.published, current), always) {
		if slices.Equal(s.published[file], current[file]) && !slices.Contains(always, file) {
			continue
		}
		params := &protocol.PublishDiagnosticsParams{
			URI: s.uriOf(file), Diagnostics: lists.Map(current[file], s.diagnostic),
		}
		if d := s.documents[file]; d != nil {
			params.Version = protocol.NewOptional(d.version)
		}
		_ = s.conn.Notify(s.ctx, protocol.MethodTextDocumentPublishDiagnostics, params) // a closed connection ends Serve
	}
	s.published = current
}

// uriOf names a file as the editor does, which may be through a symlink.
func (s *server) uriOf(file string) uri.URI {
	if d := s.documents[file]; d != nil {
		return d.uri
	}
	for _, folder := range s.folders {
		if name, isInside := within(realPath(folder), file); isInside {
			return uri.File(filepath.Join(folder.FsPath(), name))
		}
	}
	return uri.File(file)
}

func (s *server) diagnostic(f located) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: f.span, Severity: protocol.DiagnosticSeverityWarning, Source: protocol.NewOptional("roster"),
		Message: protocol.String(strings.TrimSpace(f.Message + "\n" + f.Hint)),
	}
	if f.Rule != "" {
		d.Code = protocol.String(f.Rule)
	}
	if f.Severity == diag.Error {
		d.Severity = protocol.DiagnosticSeverityError
	}
	if f.other.path != "" {
		other := protocol.Location{URI: s.uriOf(f.other.path), Range: f.other.span}
		d.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: other, Message: "See also"}}
	}
	return d
}
