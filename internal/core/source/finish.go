package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Lines are those of the files that findings point at. It reads each file once, and is safe for concurrent use.
type Lines struct {
	FS    fs.FS
	files parallel.Memo[string, *quotedFile]
}

type quotedFile struct {
	lines   []string
	ignores func() map[string]int // how many comments silence each rule

	masking sync.Mutex
	masked  *mask.File // nil until a line is quoted
}

// Finish is Lines.Finish, for a caller that has all its findings at once.
func Finish(fsys fs.FS, findings []diag.Finding) []diag.Finding {
	return (&Lines{FS: fsys}).Finish(findings)
}

// Finish readies findings for a reader: it drops echoes and silenced warnings, sorts them by place,
// and adds each one's line.
func (c *Lines) Finish(findings []diag.Finding) []diag.Finding { return c.finish(findings, c.silenced) }

// FinishChange is Finish for the findings that fail a diff. A change must not silence those itself, so the comments
// for a rule count only in a file that has no more of them than it has in the base.
func (c *Lines) FinishChange(base *Lines, findings []diag.Finding) []diag.Finding {
	return c.finish(findings, func(f diag.Finding) bool { return c.silenced(f) && c.countIgnores(f) <= base.countIgnores(f) })
}

func (c *Lines) finish(findings []diag.Finding, isSilenced func(diag.Finding) bool) []diag.Finding {
	findings = slices.DeleteFunc(withoutConsequences(findings), isSilenced)
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column), cmp.Compare(a.Rule, b.Rule))
	})
	findings = foldRepeats(findings)
	c.addExcerpts(findings)
	for i, f := range findings {
		findings[i].Message, findings[i].Hint = mask.Message(f.Message), mask.Message(f.Hint)
	}
	return findings
}

// A value that breaks one of these rules could not be read, so other findings at its position are only consequences.
// A credential has the highest rank, because another rule's message might quote it.
var rank = map[string]int{
	finding.Credential.Name: 3, finding.UnknownKey.Name: 2, finding.Schema.Name: 2, finding.UnknownPlaceholder.Name: 1,
}

func withoutConsequences(findings []diag.Finding) []diag.Finding {
	highest := map[diag.Position]int{}
	for _, f := range findings {
		highest[f.Position] = max(highest[f.Position], rank[f.Rule])
	}
	seen := map[diag.Finding]bool{}
	var kept []diag.Finding
	for _, f := range findings {
		f.Excerpt = ""
		if rank[f.Rule] == highest[f.Position] && !seen[f] {
			seen[f] = true
			kept = append(kept, f)
		}
	}
	return kept
}

// foldRepeats limits the findings of one rule at one position. Otherwise a bad default is reported for every cluster.
func foldRepeats(sorted []diag.Finding) []diag.Finding {
	const shown = 5
	var kept []diag.Finding
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end].Position == sorted[start].Position && sorted[end].Rule == sorted[start].Rule {
			end++
		}
		kept = append(kept, sorted[start:min(end, start+shown)]...)
		if more := end - start - shown; more > 0 {
			kept[len(kept)-1].Message += fmt.Sprintf(", and %d more like it", more)
		}
	}
	return kept
}

func (c *Lines) file(name string) *quotedFile {
	return c.files.Get(name, func() *quotedFile {
		data, _ := ReadFile(c.FS, name) // a finding is still of use without its line
		file := &quotedFile{lines: strings.Split(Decode(data), "\n")}
		file.ignores = sync.OnceValue(func() map[string]int {
			counts := map[string]int{}
			for _, rule := range lists.FlatMap(file.lines, ignoredRules) {
				counts[rule]++
			}
			return counts
		})
		return file
	})
}

func (c *Lines) line(file string, number int) string {
	if number < 1 || number > len(c.file(file).lines) {
		return ""
	}
	return c.file(file).lines[number-1]
}

var ignoreComment = lazy.Regexp(`(?:^|\s)#\s*roster:ignore\s+([a-z-]+(?:\s*,\s*[a-z-]+)*)`)

func ignoredRules(line string) []string {
	if rules := ignoreComment().FindStringSubmatch(line); rules != nil {
		return strings.Fields(strings.ReplaceAll(rules[1], ",", " "))
	}
	return nil
}

func (c *Lines) countIgnores(f diag.Finding) int { return c.file(f.Position.File).ignores()[f.Rule] }

// silenced looks for "# roster:ignore RULE" on a warning's line, or alone on the line above.
func (c *Lines) silenced(f diag.Finding) bool {
	names := func(line string) bool { return slices.Contains(ignoredRules(line), f.Rule) }
	if f.Severity != diag.Warning {
		return false
	}
	above := strings.TrimSpace(c.line(f.Position.File, f.Position.Line-1))
	return names(c.line(f.Position.File, f.Position.Line)) || strings.HasPrefix(above, "#") && names(above)
}

// quotable returns as much of a finding's line as holds nothing that may be secret.
func (c *Lines) quotable(f diag.Finding) string {
	file := c.file(f.Position.File)
	file.masking.Lock()
	defer file.masking.Unlock()
	if file.masked == nil {
		file.masked = mask.NewFile(strings.Join(file.lines, "\n"))
	}
	line := file.masked.BeforeSecret(f.Position.Line)
	isUnread := finding.Syntax.Is(f) || finding.Limit.Is(f)
	isRenderError := finding.SourceRender.Is(f) || finding.ChartRender.Is(f)
	switch {
	case isUnread, isRenderError && f.Position.Width == 0:
		return mask.BeforeValue(line)
	case isRenderError:
		return mask.BeforeInlineValues(line)
	case finding.Schema.Is(f) && mayHoldCredential().MatchString(line):
		return ""
	}
	return line
}

// A value in place of a reference to the secret store is refused by the schema, and may be the credential itself.
var mayHoldCredential = lazy.Regexp(`(?i)(token|passw(or)?d|secret|key|data|config|auth)["']?\s*[:=]\s*[^\s{]|[\w+/]{32}`)

// addExcerpts cuts each line before a credential, and after an unknown or repeated key, whose value could be one.
func (c *Lines) addExcerpts(findings []diag.Finding) {
	const maxLength = 240
	type place struct {
		file string
		line int
	}
	cuts := map[place]int{}
	for _, f := range findings {
		at := place{f.Position.File, f.Position.Line}
		if _, known := cuts[at]; !known {
			cuts[at] = maxLength
		}
		switch f.Rule {
		case finding.Credential.Name:
			cuts[at] = min(cuts[at], f.Position.Column-1)
		case finding.UnknownKey.Name, finding.DuplicateKey.Name:
			cuts[at] = min(cuts[at], f.Position.Column+f.Position.Width)
		}
	}
	for i, f := range findings {
		line, cut := c.line(f.Position.File, f.Position.Line), max(0, cuts[place{f.Position.File, f.Position.Line}])
		if line == "" {
			continue
		}
		quotable := c.quotable(f)
		cut = min(cut, utf8.RuneCountInString(quotable))
		if f.Position.Column > cut+1 || strings.TrimSpace(quotable) == "" {
			continue
		}
		if characters := []rune(line[:min(len(line), 4*maxLength+4)]); len(characters) > cut {
			line = string(characters[:cut]) + mask.Ellipsis
		}
		findings[i].Excerpt = line
	}
}
