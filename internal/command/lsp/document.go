package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// document is one version of an open file. It never changes, so checks and requests can share it.
type document struct {
	uri     uri.URI
	path    string // the real one
	version int32
	written string // as the editor sent it
	text    string // with Unix line ends
	role    role

	// These are of the newest version that parsed.
	parsedText string
	nodes      []*source.Node
}

// role says how to find the roster that a document belongs to.
type role int

const (
	otherFile role = iota
	rosterFile
	argoCDFile
)

// with returns the next version.
func (d document) with(written string, version int32) *document {
	d.written, d.text, d.version = written, source.Decode([]byte(written)), version
	isData := filetype.IsYAML(d.path) || filepath.Ext(d.path) == ".json"
	if !isData || len(written) > limit.FileBytes {
		return &d
	}
	if nodes, parses := source.Parse(d.path, []byte(d.text), new(finding.List)); parses {
		d.parsedText, d.nodes = d.text, nodes
	}
	switch {
	case isRoster(d.path, d.text):
		d.role = rosterFile
	case strings.Contains(d.text, argocd.APIVersion):
		d.role = argoCDFile
	default:
		d.role = otherFile
	}
	return &d
}

var rosterVersion = lazy.Regexp(`(?m)^\s*"?apiVersion"?: *["']?roster/`)

// isRoster does not go by the name alone, since other tools have a roster.yaml too.
func isRoster(file, text string) bool {
	hasUsualName := slices.Contains(workspace.FileNames, filepath.Base(file))
	return rosterVersion().MatchString(text) || hasUsualName && tree.HasRosterKey(text)
}

// isHalfTyped reports a document that parsed earlier, and no longer does.
func (d *document) isHalfTyped() bool { return d.parsedText != "" && d.parsedText != d.text }

// realPath follows the symlinks in as much of a path as exists.
func realPath(file uri.URI) string { return resolved(file.FsPath()) }

func resolved(file string) string {
	if whole, err := filepath.EvalSymlinks(file); err == nil {
		return whole
	}
	if folder := filepath.Dir(file); folder != file {
		return filepath.Join(resolved(folder), filepath.Base(file))
	}
	return file
}

// lineAt returns a line of a text, counted from 0, or "".
func lineAt(lines []string, index int) string {
	if index < 0 || index >= len(lines) {
		return ""
	}
	return lines[index]
}

// The protocol counts a line's UTF-16 code units.

func unitsIn(text string) uint32 { return uint32(len(utf16.Encode([]rune(text)))) }

// splitAt cuts a line at a position of the protocol.
func splitAt(line string, character uint32) (before, after string) {
	units := utf16.Encode([]rune(line))
	cut := min(int(character), len(units))
	return string(utf16.Decode(units[:cut])), string(utf16.Decode(units[cut:]))
}

// rangeOf is the place of a word that follows some text on a line.
func rangeOf(line int, before, word string) protocol.Range {
	start := protocol.Position{Line: uint32(line), Character: unitsIn(before)}
	end := protocol.Position{Line: start.Line, Character: start.Character + unitsIn(word)}
	return protocol.Range{Start: start, End: end}
}

// lineMap returns a function that finds a line of one text in another. For a line that was edited, it gives the
// place of the edit.
func lineMap(from, to string) func(line int) (_ int, isEdited bool) {
	type edit struct{ start, removed, added int }
	var edits []edit
	for _, e := range udiff.Lines(from, to) {
		edits = append(edits, edit{strings.Count(from[:e.Start], "\n"), linesIn(from[e.Start:e.End]), linesIn(e.New)})
	}
	return func(line int) (int, bool) {
		shift := 0
		for _, e := range edits {
			if line < e.start {
				break
			}
			if line < e.start+e.removed {
				return shift + min(line, e.start+max(0, e.added-1)), true
			}
			shift += e.added - e.removed
		}
		return line + shift, false
	}
}

func linesIn(text string) int { return len(slices.Collect(strings.Lines(text))) }
