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

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/testutil"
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
	page.WriteString("\n## roster completion\n\nPrint the completion script of `bash`, `zsh`, `fish` or `powershell`.\n\n```sh\nsource <(roster completion bash)\n```\n")
	testutil.Golden(t, "../../docs/commands.md", page.String())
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

func TestRuleReference(t *testing.T) {
	const file, marker = "../../docs/rules.md", "<!-- `make golden` writes the rest of this page from the table in internal/core/finding. -->\n"
	current := readText(t, file)
	introduction, _, _ := strings.Cut(current, marker)
	var page strings.Builder
	page.WriteString(introduction + marker)
	for _, group := range finding.Groups {
		fmt.Fprintf(&page, "\n## %s\n\n", group.Title)
		if group.Intro != "" {
			fmt.Fprintf(&page, "%s\n\n", group.Intro)
		}
		page.WriteString("| Rule | Severity | Reported when |\n|---|---|---|\n")
		for _, rule := range group.Rules {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", rule.Name, rule.Severity, rule.Description)
		}
	}
	testutil.Golden(t, file, page.String())
}

func TestEveryRuleIsTested(t *testing.T) {
	tested := matchesIn(t, "testdata", ".txtar", `(?m) \\?\[([a-z-]+)\\?\]'?$`)
	tested = append(tested, matchesIn(t, "large_test.go", "", ` \[([a-z-]+)\]"`)...) // fleets too large for a script
	for _, group := range finding.Groups {
		for _, rule := range group.Rules {
			if !slices.Contains(tested, rule.Name) {
				t.Errorf("no script shows %s", rule.Name)
			}
		}
	}
}

func TestEveryOutputFormatHasBothFlags(t *testing.T) {
	for _, cmd := range rootCommand(&app{}).Commands() {
		short, long := cmd.Flags().ShorthandLookup("o"), cmd.Flags().Lookup("format")
		if (short == nil) != (long == nil) || short != nil && short.Value != long.Value {
			t.Errorf("%s does not take -o and --format as one setting", cmd.Name())
		}
	}
}
