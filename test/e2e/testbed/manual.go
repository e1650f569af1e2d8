package testbed

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Blocks returns the code blocks in one language, in the section of a page under docs/ that has a heading.
func Blocks(t testing.TB, page, heading, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), "docs", page))
	must(t, err)
	_, section, _ := strings.Cut(string(text), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	for _, match := range regexp.MustCompile("(?ms)^( *)```"+language+"\n(.*?)^ *```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, strings.ReplaceAll("\n"+match[2], "\n"+match[1], "\n")[1:])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s under %q", page, language, heading)
	}
	return blocks
}

// ExampleURL is the repository that the examples and the manual name.
const ExampleURL = "https://git.example.test/fleet"

// NewExample returns a repository with the uncommitted files of an example, which name that repository.
func NewExample(t testing.TB, name string) *Repository {
	t.Helper()
	r := NewRepository(t)
	example := os.DirFS(filepath.Join(Root(t), "examples", name))
	must(t, fs.WalkDir(example, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(example, file)
		r.Write(t, Files{file: strings.ReplaceAll(string(text), ExampleURL, r.URL)})
		return err
	}))
	return r
}

// Read returns a file of the work tree.
func (r *Repository) Read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(r.Dir, name))
	must(t, err)
	return string(text)
}

// Edit applies a diff block of the manual to the work tree. Each hunk starts with "# FILE".
func (r *Repository) Edit(t testing.TB, block string) {
	t.Helper()
	side := func(lines, without string) string {
		kept := regexp.MustCompile(`(?m)^\`+without+`.*\n`).ReplaceAllString(lines, "")
		return regexp.MustCompile(`(?m)^.`).ReplaceAllString(kept, "")
	}
	for _, hunk := range strings.Split("\n"+strings.ReplaceAll(block, ExampleURL, r.URL), "\n# ")[1:] {
		name, lines, _ := strings.Cut(strings.TrimSuffix(hunk, "\n")+"\n", "\n")
		before, text := side(lines, "+"), ""
		if before != "" {
			text = r.Read(t, name)
		}
		if !strings.Contains(text, before) {
			t.Fatalf("%s does not have:\n%s", name, before)
		}
		r.Write(t, Files{name: strings.Replace(text, before, side(lines, "-"), 1)})
	}
}
