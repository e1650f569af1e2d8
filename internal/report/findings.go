package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/argocd-roster/roster/generator/diag"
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
		fmt.Fprintf(&out, "%s %s %s %s\n", s.paint(bold, printable(f.Position.String())+":"),
			s.paint(colour, string(f.Severity)+":"),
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
