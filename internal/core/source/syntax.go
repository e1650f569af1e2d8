package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
)

// EncodingOf tells how a file was saved, from its byte order mark or its zero bytes.
// Decoding drops the mark, and encoding puts it back.
func EncodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) && utf8.Valid(data):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// Decode returns a file's text in UTF-8, with Unix line ends.
func Decode(data []byte) string {
	if decoded, err := EncodingOf(data).NewDecoder().Bytes(data); err == nil {
		data = decoded
	}
	text := string(data)
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text
}

// unreadable finds the first character that YAML does not allow. The parser would give no line for it.
func unreadable(text string) (offset int, what string) {
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"):
			return i, "a byte that is not UTF-8"
		case r < ' ' && r != '\n' && r != '\t', r >= 0x7f && r < 0xa0 && r != 0x85, r == 0xfffe, r == 0xffff:
			return i, "a control character"
		}
	}
	return -1, ""
}

var jsonEscape = lazy.Regexp(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\.`)

// jsonAsYAML rewrites what JSON allows and the YAML parser does not: escaped slashes, surrogate
// pairs, and tabs for indentation.
func jsonAsYAML(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		return text
	}
	return jsonEscape().ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), func(escape string) string {
		var decoded string
		if (escape == `\/` || len(escape) > 2) && json.Unmarshal([]byte(`"`+escape+`"`), &decoded) == nil {
			return decoded
		}
		return escape
	})
}

var (
	parserError  = lazy.Regexp(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	conflictMark = lazy.Regexp(`(?m)^(<{7}|>{7}) `)
)

// reportSyntax turns the YAML parser's error into a finding at the line that caused it.
func reportSyntax(name, text string, err error, found *finding.List) {
	if mark := conflictMark().FindStringIndex(text); mark != nil {
		found.Add(finding.Syntax, positionAt(name, text, mark[0]), "the file holds a merge conflict").
			Hint("resolve it and remove the markers")
		return
	}
	line, problem := 1, err.Error()
	if parts := parserError().FindStringSubmatch(problem); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		problem = parts[2]
	}
	if strings.Contains(problem, "exceeded max depth") {
		found.Add(finding.Limit, diag.Position{File: name, Line: max(line, 1), Column: 1},
			"values are nested more than %d deep", limit.Nesting).Hint("flatten the value")
		return
	}
	lines := strings.SplitAfter(text, "\n")
	line = min(max(firstLineWith(problem, lines), line, 1), len(lines))

	hint := "check the indentation here and just above, and put quotes around a value that holds : # { [ or ,"
	indent := lines[line-1][:len(lines[line-1])-len(strings.TrimLeft(lines[line-1], " \t"))]
	switch {
	case strings.Contains(indent, "\t"):
		hint = "indent with spaces, not tabs"
	case strings.Contains(strings.Join(lines[max(0, line-2):line], ""), "\u00a0"):
		hint = "this line or the one above has a no-break space, as text from a web page does; type a plain one"
	case strings.HasPrefix(lines[line-1], "```"):
		hint = "remove the Markdown fence"
	case strings.Contains(problem, "unknown anchor"):
		problem, hint = "an alias has no anchor", "define the &anchor earlier in this file, or put quotes around a value that starts with *"
	case strings.Contains(lines[line-1], "${"):
		hint = `inside { } or [ ], a value with a placeholder needs quotes: "clusters/${name}"`
	}
	found.Add(finding.Syntax, diag.Position{File: name, Line: line, Column: 1}, "not valid YAML: %s", problem).Hint("%s", hint)
}

// firstLineWith finds the first line at which the problem occurs, by parsing ever shorter prefixes of the file.
// The parser reports the line where the enclosing block began, which can be far above.
func firstLineWith(problem string, lines []string) int {
	const maxBytesSearched = 512 << 10
	if len(strings.Join(lines, "")) > maxBytesSearched {
		return 0
	}
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:last+1], "")))
		for {
			if err := decoder.Decode(&yaml.Node{}); err != nil {
				return !errors.Is(err, io.EOF) && strings.HasSuffix(err.Error(), problem)
			}
		}
	})
}
