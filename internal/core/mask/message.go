package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// goString is a string as Go quotes it. Helm 4 may cut off its end.
const goString = `"(?:[^"\\\n]|\\.)*"?`

// quotedValues are the places where the errors of libraries quote their input. A render that fails gives no Secret
// to compare with, so each of these may be one.
var quotedValues = []form{
	// Helm
	newForm("tpl function|cannot parse template", `(?:tpl function execution for|cannot parse template) (`+goString+`)`),
	newForm("gotpl:", `gotpl:\d+: [a-z ]+ ("[a-zA-Z]*[^a-zA-Z"](?:[^"\\]|\\.)*")`),
	newForm("at '", `at '[^']*': ('(?:[^'\\]|\\.)*') (?:does not match|is not valid)`),
	newForm("has no value", `key (?:map )?(`+goString+`) has no value`),

	// Templates and their functions
	newForm("iterate over", `can't iterate over ([^\n]+)`),
	newForm("parsing \"|unable to cast|invalid duration", `(?:strconv\.\w+: parsing|unable to cast|invalid duration) (`+goString+`)`),

	// YAML and JSON
	newForm("unknown anchor", `unknown anchor ('[^\n]*') referenced`),
	newForm("!!", "cannot (?:unmarshal|decode) !!\\w+ (`[^`]*`)"),
	newForm("map key", `invalid map key: ([^\n]+)`, `unsupported map key of type: [^,]*, key: ([^\n]+)`),
	newForm("unmarshal number", `cannot unmarshal number ([-\d.e+]{6,})`),
	newForm("document separator", `invalid Yaml document separator: ([^\n]+)`),
	newForm("node contents", `(?s)node contents:\s*(.+)`),
	newForm("is missing in", `(?s)' is missing in ('.+)`),
}

// Message hides the secrets in a message, which may quote an error of another program.
func (s *Secrets) Message(message string) string {
	spans := search{known: s, syntax: messageSyntax}.spans(message)
	return hide(message, merged(slices.Concat(spans, spansOf(quotedValues, message))))
}

// Message hides the secrets that can be recognised in a message without knowing any.
func Message(message string) string { return (*Secrets)(nil).Message(message) }

// Value hides the secrets that can be recognised in a value without knowing any.
func Value(key, value string) string { return (*Secrets)(nil).Value(key, value) }

// kustomizeInput matches where Kustomize repeats a generator's literals, a patch or an object.
var kustomizeInput = lazy.Regexp("(?s) with config: `.*`", `:? literal sources .*`, ` in object .*`, ` from \[patch: .*`,
	` \[patch: .*?"\]`, `\s+patch: .*`, `decoding [\[{].*[\]}]: `, `\[[\d ]+\] `, ` bytes : .*`,
	`(Use --debug flag.*)?: unable to run: '.*`, // helm's command line, which differs each time
)

// KustomizeError returns one of Kustomize's errors on one line, without the input that it quotes.
func (s *Secrets) KustomizeError(message string) string {
	message = s.Message(URLs(kustomizeInput().ReplaceAllString(message, "")))
	return strings.Join(strings.Fields(message), " ")
}

// templateReference matches the place and the expression that an error of a template names.
var templateReference = lazy.Regexp(`[^\s():"]+/templates/[\w./-]+(?::\d+)*`, `at <[^"<>]*>:`)

// HelmError is Message, but keeps the names of templates and of values whole, since a value may be part of them.
func (s *Secrets) HelmError(message string) string {
	message = hide(message, merged(spansOf(quotedValues, message)))
	var out strings.Builder
	done := 0
	for _, kept := range templateReference().FindAllStringIndex(message, -1) {
		out.WriteString(s.Message(message[done:kept[0]]) + message[kept[0]:kept[1]])
		done = kept[1]
	}
	return out.String() + s.Message(message[done:])
}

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
	firstKey = lazy.Regexp(`^[\s-]*(?:(?:[\w./-]+|"[\w./-]+"):(?:\s+|$))?`)
	// A template's tag holds no value unless it has a string.
	onlyTags    = lazy.Regexp(`^(?:\{\{[^"\x60]*\}\}\s*)+$`)
	inlineValue = lazy.Regexp(`\b(?:values|valuesObject|parameters|value|literals|patch)["']?:\s*`)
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
	return lists.Map(findings, s.Finding)
}

// Finding hides the known secrets in a finding. Its excerpt stops before the first.
func (s *Secrets) Finding(f diag.Finding) diag.Finding {
	f.Message, f.Hint = s.Message(f.Message), s.Message(f.Hint)
	if s.Message(f.Fix.Meant) != f.Fix.Meant {
		f.Fix = diag.Fix{}
	}
	if spans := (search{known: s, syntax: messageSyntax}).spans(strings.TrimSuffix(f.Excerpt, Ellipsis)); len(spans) > 0 {
		f.Excerpt = f.Excerpt[:spans[0].start] + Ellipsis
	}
	return f
}
