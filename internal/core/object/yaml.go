// This file writes decoded JSON values as YAML, with sorted keys.
//
// It exists for speed alone: the YAML libraries spend longer on writing a large fleet than Roster
// spends on everything else. A property test checks that they read its output back unchanged.

package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// AppendYAML adds the value to out as one document, without a document marker.
func AppendYAML(out []byte, value any) []byte { return appendValue(out, value, 0, true) }

// appendValue writes what follows a key's colon or, when inline, a list's dash.
func appendValue(out []byte, value any, indent int, inline bool) []byte {
	switch v := value.(type) {
	case map[string]any:
		if len(v) > 0 {
			return appendMap(out, v, indent, inline)
		}
		return appendScalar(out, "{}", inline)
	case []any:
		if len(v) > 0 {
			return appendList(out, v, indent, inline)
		}
		return appendScalar(out, "[]", inline)
	case string:
		if !inline {
			out = append(out, ' ')
		}
		if fitsBlock(v) {
			return appendBlock(out, v, max(indent, 2))
		}
		return append(appendText(out, v), '\n')
	case float64:
		return appendScalar(out, strconv.FormatFloat(v, 'f', -1, 64), inline)
	case nil:
		return appendScalar(out, "null", inline)
	default:
		return appendScalar(out, fmt.Sprint(v), inline)
	}
}

func appendScalar(out []byte, text string, inline bool) []byte {
	if !inline {
		out = append(out, ' ')
	}
	return append(append(out, text...), '\n')
}

func appendMap(out []byte, fields map[string]any, indent int, inline bool) []byte {
	keys := make([]string, 0, 16)
	for key := range fields {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for i, key := range keys {
		out = startEntry(out, i, indent, inline)
		const longestSimpleKey = 100 // YAML allows 1024 characters, and an escape can take ten
		if len(key) > longestSimpleKey {
			out = appendIndent(append(appendText(append(out, "? "...), key), '\n'), indent)
		} else {
			out = appendText(out, key)
		}
		out = appendValue(append(out, ':'), fields[key], indent+2, false)
	}
	return out
}

func appendList(out []byte, items []any, indent int, inline bool) []byte {
	for i, item := range items {
		out = appendValue(append(startEntry(out, i, indent, inline), "- "...), item, indent+2, true)
	}
	return out
}

func startEntry(out []byte, index, indent int, inline bool) []byte {
	if index == 0 && inline {
		return out
	}
	if index == 0 {
		out = append(out, '\n')
	}
	return appendIndent(out, indent)
}

func appendIndent(out []byte, indent int) []byte {
	for range indent {
		out = append(out, ' ')
	}
	return out
}

// fitsBlock reports whether a multi-line string can be a literal block with no indicator but "-".
func fitsBlock(text string) bool {
	if strings.IndexByte(text, '\n') < 1 || text[0] == ' ' || strings.HasSuffix(text, "\n\n") ||
		strings.HasSuffix(text, " ") ||
		strings.Contains(text, " \n") {
		return false
	}
	for i := range len(text) {
		if c := text[i]; c-' ' > '~'-' ' && c != '\n' {
			return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
				return r != '\n' && !strconv.IsPrint(r)
			})
		}
	}
	return true
}

func appendBlock(out []byte, text string, indent int) []byte {
	out = append(out, '|')
	if !strings.HasSuffix(text, "\n") {
		out = append(out, '-')
	}
	out = append(out, '\n')
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if line != "" {
			out = append(appendIndent(out, indent), line...)
		}
		out = append(out, '\n')
	}
	return out
}

// appendText writes text on one line. Go's escapes are all YAML escapes too.
func appendText(out []byte, text string) []byte {
	switch {
	case fitsPlain(text):
		return append(out, text...)
	case strings.ContainsAny(text, `"\`) && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !strconv.IsPrint(r) }):
		return append(append(append(out, '\''), text...), '\'')
	}
	return strconv.AppendQuote(out, text)
}

// fitsPlain reports whether a string is safe without quotes. It must start with a letter or a slash, so that no
// YAML version reads it as a number or a date.
func fitsPlain(text string) bool {
	if text == "" || !isLetter(text[0]) && text[0] != '/' || text[len(text)-1] == ':' {
		return false
	}
	for i := range len(text) {
		if c := text[i]; !isLetter(c) && (c < '-' || c > ':') && c != '_' && c != '=' && c != '@' {
			return false
		}
	}
	if len(text) <= len("false") {
		switch strings.ToLower(text) {
		case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
