package report

import (
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
)

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

// docsLink matches a Markdown link to a page of the docs, which would lead nowhere from a code scanning tool.
var docsLink = regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`)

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
		Help            sarifHelp    `json:"help"`
		Configuration   struct {
			Level diag.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifHelp struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown"`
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
	return sarifResult{f.Rule, f.Severity, sarifMessage{message}, sarifAt(f.Position), sarifAt(f.Other)}
}

func describeRule(name string) sarifRule {
	rule := finding.Named(name)
	description := docsLink.ReplaceAllString(rule.Description, "$1")
	help := description + "\n\n" + ruleAdvice(rule)
	plain := strings.NewReplacer("`", "")
	described := sarifRule{
		ID:              rule.Name,
		Description:     sarifMessage{plain.Replace(description)},
		FullDescription: sarifMessage{plain.Replace(description)},
		Help:            sarifHelp{Text: plain.Replace(help), Markdown: help},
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
