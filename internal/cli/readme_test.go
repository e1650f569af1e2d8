package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/testutil/golden"
)

func run(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Run(args, System{Out: &out, Err: &errs, Env: func(string) (string, bool) { return "", false }})
	return out.String(), errs.String(), status
}

func TestTheDiffInTheReadmeIsReal(t *testing.T) {
	const example = "../../examples/existing-sets"
	head := t.TempDir()
	if err := os.CopyFS(head, os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	roster, _ := os.ReadFile(filepath.Join(head, "roster.yaml"))
	if err := os.WriteFile(filepath.Join(head, "roster.yaml"), []byte(strings.Replace(string(roster), "purpose: stage", "purpose: prod", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	out, stderr, status := run("diff", head, "--base", example)
	if status != 1 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	top, _, _ := strings.Cut(out, "\nClusters\n")
	readme, _ := os.ReadFile("../../README.md")
	block := regexp.MustCompile("(?s)<!-- diff -->\n```console\n.*?```")
	if !block.Match(readme) {
		t.Fatal("the README has no diff")
	}
	golden.File(t, "../../README.md", block.ReplaceAllLiteralString(string(readme), "<!-- diff -->\n```console\n$ roster diff --base main\n"+top+"…\n```"))
}

func TestEveryExampleValidatesStrictly(t *testing.T) {
	rosters, _ := filepath.Glob("../../examples/*/roster.yaml")
	for _, roster := range rosters {
		if out, stderr, status := run("validate", "--strict", roster); status != 0 || !strings.Contains(stderr, "is valid") {
			t.Errorf("%s: %s%s", roster, out, stderr)
		}
	}
}
