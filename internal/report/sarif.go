package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
)

// The part of SARIF 2.1.0 that code scanning needs.
type (
	sarifLog struct {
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
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string        `json:"ruleId"`
		Level   diag.Severity `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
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
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "roster", Version: version, Rules: []sarifRule{}}
	for _, f := range findings {
		if rule := (sarifRule{f.Rule}); !slices.Contains(run.Tool.Driver.Rules, rule) {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
		}
		result := sarifResult{RuleID: f.Rule, Level: f.Severity, Locations: sarifAt(f.Position), Related: sarifAt(f.Other)}
		result.Message.Text = withHint(f)
		run.Results = append(run.Results, result)
	}
	return JSON(w, sarifLog{Version: "2.1.0", Runs: []sarifRun{run}})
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
