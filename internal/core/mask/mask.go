// Package mask keeps secrets out of everything that Roster prints for a person.
//
// A value is secret because of where it is, as in a Secret or under the key password, because of its form, as a
// private key is, or because a Secret holds the same value. Nothing here may decide a verdict: compare first, and
// mask last.
package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
)

const (
	// Hidden stands for a secret.
	Hidden = "(hidden)"
	// Changed stands for a secret where the base has another value, or none.
	Changed = "(hidden, changed)"
)

// span is the part of a string that holds a secret, in bytes.
type span struct{ start, end int }

// syntax is the kind of string that is searched.
type syntax int

const (
	fileSyntax    syntax = iota // a value, or a whole file in any format
	messageSyntax               // sentences, in which a word such as "secret" is seldom a key
)

// maxDepth limits how far base64, and files within files, are followed. It keeps the search linear.
const maxDepth = 3

// search finds the secrets in strings.
type search struct {
	known  *Secrets // or nil
	syntax syntax
	depth  int
}

// spans returns the secrets in a string, sorted and without overlaps.
func (s search) spans(text string) []span { return merged(s.matches(text)) }

// matches returns what each rule finds.
func (s search) matches(text string) []span {
	found := slices.Concat(s.known.spans(text), userinfoSpans(text), spansOf(forms, text), assignedSpans(text, s.syntax))
	if s.depth < maxDepth {
		found = append(found, s.encodedSpans(text)...)
	}
	if s.depth < maxDepth && s.syntax == fileSyntax {
		found = slices.Concat(found, sectionSpans(text), s.yamlSpans(text))
	}
	return found
}

// within returns the search for a file that a string holds.
func (s search) within() search { return search{known: s.known, depth: s.depth + 1} }

func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var all []span
	for _, next := range spans {
		last := len(all) - 1
		switch {
		case next.start >= next.end:
		case last >= 0 && next.start <= all[last].end:
			all[last].end = max(all[last].end, next.end)
		default:
			all = append(all, next)
		}
	}
	return all
}

// shifted returns the spans of a part of a string as spans of the whole.
func shifted(spans []span, offset int) []span {
	return lists.Map(spans, func(each span) span { return span{each.start + offset, each.end + offset} })
}

// replace rewrites sorted spans. The function also gets the text between the previous span and this one.
func replace(text string, spans []span, with func(before, secret string) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range spans {
		before := text[done:at.start]
		out.WriteString(before + with(before, text[at.start:at.end]))
		done = at.end
	}
	return out.String() + text[done:]
}

func hide(text string, spans []span) string {
	return replace(text, spans, func(_, _ string) string { return Hidden })
}

// lineEnd returns the end of the line that holds an offset, before its line break.
func lineEnd(text string, offset int) int { return firstOf(text, offset, "\r\n") }

// firstOf returns the offset of the next of some characters, or the end of the string.
func firstOf(text string, from int, characters string) int {
	if i := strings.IndexAny(text[from:], characters); i >= 0 {
		return from + i
	}
	return len(text)
}

// skip returns the offset of the next character that is none of some characters.
func skip(text string, from int, characters string) int {
	return len(text) - len(strings.TrimLeft(text[from:], characters))
}

// blockEnd extends the end of a line over the following lines that are indented further than a column.
func blockEnd(text string, column, end int) int {
	next := firstOf(text, end, "\n")
	for next < len(text) {
		start := next + 1
		content := skip(text, start, " \t\r")
		next = firstOf(text, content, "\n")
		if content == next {
			continue
		}
		if content-start <= column {
			break
		}
		end = lineEnd(text, content)
	}
	return end
}

// runs calls visit for each longest run of the characters that a function accepts.
func runs(text string, accepts func(byte) bool, visit func(run span)) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && accepts(text[end]) {
			end++
		}
		if end > start {
			visit(span{start, end})
		}
		start = end
	}
}

func isLower(c byte) bool                    { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool                    { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool                    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool                   { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool             { return isLetter(c) || isDigit(c) }
func isOneOf(c byte, characters string) bool { return strings.IndexByte(characters, c) >= 0 }

// wordSet splits a list of words.
func wordSet(words string) map[string]bool { return lists.SetOf(strings.Fields(words)) }
