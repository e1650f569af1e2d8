package report

import (
	"strings"
	"testing"

	"github.com/argocd-roster/roster/generator/diag"
)

func TestControlCharactersStayTextInAnnotations(t *testing.T) {
	const name = "a\x1b[2J\r\n::error::b\u0085\u202e,%0A.yaml"
	f := diag.Finding{Rule: "syntax", Severity: diag.Error, Position: diag.Position{File: name}, Message: name, Hint: name}
	var out strings.Builder
	if err := FindingsGitHub(&out, []diag.Finding{f}); err != nil {
		t.Fatal(err)
	}
	const (
		property = "a [2J  %3A%3Aerror%3A%3Ab  %2C%250A.yaml"
		data     = "a [2J  ::error::b  ,%250A.yaml"
		want     = "::error file=" + property + ",title=syntax::" + data + "%0A" + data + "\n"
	)
	if out.String() != want {
		t.Errorf("got  %q\nwant %q", out.String(), want)
	}
}
