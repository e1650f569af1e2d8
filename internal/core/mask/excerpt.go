package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
)

// Ellipsis ends an excerpt that was cut.
const Ellipsis = "…"

// File says how much of each line of a file may be quoted. The lines around one decide that too, as in a Secret.
type File struct {
	text     string
	lines    []int // where each starts, and where the last ends
	sections []span
	blocks   map[int][]span // those that have been searched
}

// A file is searched in blocks of lines, each with a margin, so that one finding in a large file costs little.
const blockLines, marginLines = 64, 32

// NewFile prepares the search of a file. It is not safe for concurrent use.
func NewFile(text string) *File {
	f := &File{text: text, lines: []int{0}, sections: merged(sectionSpans(text)), blocks: map[int][]span{}}
	for line := range strings.Lines(text) {
		f.lines = append(f.lines, f.lines[len(f.lines)-1]+len(line))
	}
	return f
}

// BeforeSecret returns a line up to its first secret. Lines count from 1.
func (f *File) BeforeSecret(number int) string {
	if number < 1 || number >= len(f.lines) {
		return ""
	}
	start := f.lines[number-1]
	end := firstOf(f.text, start, "\n")
	for _, spans := range [][]span{f.sections, f.block((number - 1) / blockLines)} {
		next, _ := slices.BinarySearchFunc(spans, start+1, func(s span, offset int) int { return cmp.Compare(s.end, offset) })
		if next < len(spans) {
			end = min(end, max(start, spans[next].start))
		}
	}
	return f.text[start:end]
}

func (f *File) block(index int) []span {
	spans, isSearched := f.blocks[index]
	if !isSearched {
		start := f.lines[max(0, index*blockLines-marginLines)]
		end := f.lines[min(len(f.lines)-1, (index+1)*blockLines+marginLines)]
		spans = shifted(search{}.spans(f.text[start:end]), start)
		f.blocks[index] = spans
	}
	return spans
}

var (
	firstKey = lazy(`^[\s-]*(?:(?:[\w./-]+|"[\w./-]+"):(?:\s+|$))?`)
	// A template's tag holds no value unless it has a string.
	onlyTags    = lazy(`^(?:\{\{[^"\x60]*\}\}\s*)+$`)
	inlineValue = lazy(`\b(?:values|valuesObject|parameters|value|literals|patch)["']?:\s*`)
)

// BeforeValue returns a line up to its first value. It is for a line that could not be read, of which nothing is known.
func BeforeValue(line string) string {
	key := firstKey().FindString(line)
	if onlyTags().MatchString(line[len(key):]) {
		return line
	}
	return key
}

// BeforeInlineValues returns a line of a source up to the values that it gives to a render.
func BeforeInlineValues(line string) string {
	if at := inlineValue().FindStringIndex(line); at != nil {
		return line[:at[1]]
	}
	return line
}

// Findings applies Finding to a copy of a list.
func (s *Secrets) Findings(findings []diag.Finding) []diag.Finding {
	masked := make([]diag.Finding, len(findings))
	for i, f := range findings {
		masked[i] = s.Finding(f)
	}
	return masked
}

// Finding hides the known secrets in a finding. Its excerpt stops before the first.
func (s *Secrets) Finding(f diag.Finding) diag.Finding {
	f.Message, f.Hint = s.Message(f.Message), s.Message(f.Hint)
	if spans := (search{known: s, syntax: messageSyntax}).spans(strings.TrimSuffix(f.Excerpt, Ellipsis)); len(spans) > 0 {
		f.Excerpt = f.Excerpt[:spans[0].start] + Ellipsis
	}
	return f
}
