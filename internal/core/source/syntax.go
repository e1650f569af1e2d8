package source

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
)

var (
	parserError  = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	conflictMark = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)
)

// reportSyntax turns the YAML parser's error into a finding at the line that caused it.
func reportSyntax(name, text string, err error, found *finding.List) {
	if mark := conflictMark.FindStringIndex(text); mark != nil {
		found.Add(finding.Syntax, positionAt(name, text, mark[0]), "the file holds a merge conflict").
			Hint("resolve it and remove the markers")
		return
	}
	line, problem := 1, err.Error()
	if parts := parserError.FindStringSubmatch(problem); parts != nil {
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
