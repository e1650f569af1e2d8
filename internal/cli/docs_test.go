package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/testutil/golden"
)

func TestCommandReference(t *testing.T) {
	root := rootCommand(&app{})
	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n<!-- Written from the commands' own help by `make golden`. -->\n\n%s\n", root.Long)
	for _, cmd := range root.Commands() {
		if !strings.Contains(cmd.Example, "roster "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
		about := cmd.Long
		if about == "" {
			about = cmd.Short + "."
		}
		fmt.Fprintf(&page, "\n## roster %s\n\n%s\n\n```text\nroster %s\n", cmd.Name(), about, cmd.Use)
		if flags := cmd.Flags().FlagUsages(); flags != "" {
			fmt.Fprintf(&page, "\n%s", flags)
		}
		fmt.Fprintf(&page, "```\n\n```sh\n%s\n```\n", strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n"))
	}
	golden.File(t, "../../docs/commands.md", page.String())
}

// matchesIn gives the submatches of a pattern in the files below a folder, joined by a space.
func matchesIn(t *testing.T, root, suffix, pattern string) []string {
	found, re := map[string]bool{}, regexp.MustCompile(pattern)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, suffix) || strings.HasSuffix(path, "_test.go") && path != root {
			return err
		}
		text, err := os.ReadFile(path)
		for _, match := range re.FindAllStringSubmatch(string(text), -1) {
			found[strings.ToLower(strings.Join(match[1:], " "))] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(maps.Keys(found))
}

func TestEveryRuleIsDocumentedAndTested(t *testing.T) {
	const call = `\.(Error|Warn)\("([a-z-]+)",`
	documented := matchesIn(t, "../../docs/rules.md", ".md", "(?m)^\\| `([a-z-]+)` \\| (error|warning) \\|")
	tested := matchesIn(t, "testdata", ".txtar", `(?m) \\?\[([a-z-]+)\\?\]'?$`)
	tested = append(tested, matchesIn(t, "large_test.go", "", ` \[([a-z-]+)\]"`)...) // fleets too large for a script
	var inCode []string
	for _, use := range slices.Concat(matchesIn(t, "../../generator", ".go", call), matchesIn(t, "..", ".go", call)) {
		severity, rule, _ := strings.Cut(use, " ")
		entry := rule + " " + strings.Replace(severity, "warn", "warning", 1)
		if inCode = append(inCode, entry); !slices.Contains(documented, entry) {
			t.Errorf("docs/rules.md lacks %s", entry)
		}
		if !slices.Contains(tested, rule) {
			t.Errorf("no script shows %s", rule)
		}
	}
	for _, entry := range documented {
		if !slices.Contains(inCode, entry) {
			t.Errorf("docs/rules.md lists %s, which no code reports", entry)
		}
	}
}
