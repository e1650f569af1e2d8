package report

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// FindingsText writes findings for a person, each with its source line and its hint.
func FindingsText(w io.Writer, findings []diag.Finding, s Style) error {
	var out strings.Builder
	for _, f := range findings {
		colour := red
		if f.Severity == diag.Warning {
			colour = yellow
		}
		fmt.Fprintf(&out, "%s %s %s %s\n",
			s.paint(bold, printable(f.Position.String())+":"), s.paint(colour, string(f.Severity)+":"),
			printable(f.Sentence()), s.paint(dim, "["+f.Rule+"]"))
		if f.Excerpt != "" {
			number := fmt.Sprintf("%5d", f.Position.Line)
			fmt.Fprintf(&out, "%s %s\n", s.paint(dim, number+" |"), printable(f.Excerpt))
			if width := min(f.Position.Width, utf8.RuneCountInString(f.Excerpt)-f.Position.Column+1); width > 0 {
				fmt.Fprintf(&out, "%s %s%s\n", s.paint(dim, strings.Repeat(" ", len(number))+" |"),
					strings.Repeat(" ", f.Position.Column-1), s.paint(colour, strings.Repeat("^", width)))
			}
		}
		if f.Hint != "" {
			fmt.Fprintf(&out, "   %s\n", printable(f.Hint))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type findingJSON struct {
	Rule     string        `json:"rule"`
	Severity diag.Severity `json:"severity"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Column   int           `json:"column"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint"`
}

// FindingsJSON writes findings as an array.
func FindingsJSON(w io.Writer, findings []diag.Finding) error {
	return JSON(w, lists.Map(findings, toFindingJSON))
}

func toFindingJSON(f diag.Finding) findingJSON {
	return findingJSON{f.Rule, f.Severity, f.Position.File, f.Position.Line, f.Position.Column, f.Sentence(), f.Hint}
}

// FindingsGitHub writes findings as workflow commands, which GitHub shows on the lines of a pull request.
// Escaping control characters is not enough, since the runner decodes them again before it writes its log.
func FindingsGitHub(w io.Writer, findings []diag.Finding) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "::%s file=%s,", f.Severity, property.Replace(printable(filepath.ToSlash(f.Position.File))))
		if f.Position.Line > 0 {
			fmt.Fprintf(&out, "line=%d,col=%d,endColumn=%d,", f.Position.Line, f.Position.Column,
				f.Position.Column+f.Position.Width)
		}
		message := strings.TrimSpace(printable(f.Sentence()) + "\n" + printable(f.Hint))
		fmt.Fprintf(&out, "title=%s::%s\n", f.Rule, data.Replace(message))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

// docsLink matches a Markdown link to a page of the docs, which would lead nowhere from a code scanning tool.
var docsLink = lazy.Regexp(`\[([^\]]+)\]\([^)]+\)`)

// markdownEscaper keeps quoted text from becoming a link, an image, a tag or a mention: code scanning tools show a
// result's message as Markdown.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "*", `\*`, "_", `\_`, "~", `\~`, "|", `\|`,
	"#", `\#`, "&", `\&`, "@", `\@`, "://", `\://`, "www.", `www\.`,
)

// The part of SARIF 2.1.0 that code scanning needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID              string       `json:"id"`
		Description     sarifMessage `json:"shortDescription"`
		FullDescription sarifMessage `json:"fullDescription"`
		Help            sarifMessage `json:"help"`
		Configuration   struct {
			Level diag.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifMessage struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     diag.Severity   `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

// FindingsSARIF writes findings for code scanning tools.
func FindingsSARIF(w io.Writer, findings []diag.Finding, version string) error {
	_, names := lists.GroupBy(findings, func(f diag.Finding) string { return f.Rule })
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: lists.Map(findings, toSARIFResult)}
	run.Tool.Driver = sarifDriver{Name: "roster", Version: version, Rules: lists.Map(names, describeRule)}
	return JSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func toSARIFResult(f diag.Finding) sarifResult {
	message := markdownEscaper.Replace(strings.TrimSpace(f.Sentence() + "\n" + f.Hint))
	return sarifResult{f.Rule, f.Severity, sarifMessage{Text: message}, sarifAt(f.Position), sarifAt(f.Other)}
}

func describeRule(name string) sarifRule {
	rule := finding.Named(name)
	description := docsLink().ReplaceAllString(rule.Description, "$1")
	help := description + "\n\n" + ruleAdvice(rule)
	plain := strings.NewReplacer("`", "")
	described := sarifRule{
		ID:              rule.Name,
		Description:     sarifMessage{Text: plain.Replace(description)},
		FullDescription: sarifMessage{Text: plain.Replace(description)},
		Help:            sarifMessage{Text: plain.Replace(help), Markdown: help},
	}
	described.Configuration.Level = rule.Severity
	return described
}

func ruleAdvice(rule *finding.Rule) string {
	if rule.Severity == diag.Error {
		return "An error fails the run. Fix what the finding's message names."
	}
	return "A warning fails the run only under `--strict`. To silence it, put `# roster:ignore " + rule.Name +
		"` on its line or the line above."
}

func sarifAt(p diag.Position) []sarifLocation {
	if p.File == "" {
		return nil
	}
	var at sarifLocation
	at.Physical.Artifact.URI = (&url.URL{Path: filepath.ToSlash(p.File)}).EscapedPath()
	at.Physical.Region = sarifRegion{StartLine: max(p.Line, 1), StartColumn: p.Column, EndColumn: p.Column + p.Width}
	return []sarifLocation{at}
}
