package cli

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/finding"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand(&app{}).Commands() {
		if !strings.Contains(cmd.Example, "roster "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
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
