// Package apidiff_test compares Roster's public Go API with that of the release.
package apidiff_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

const (
	release    = "b024cc7d1c26c4e89fecbf70cdb31e7395527a6c"
	modulePath = "github.com/argocd-roster/roster"
	checkout   = "../.."
)

var publicPackages = []string{"./generator", "./generator/diag", "./generator/fleet", "./schemas"}

func TestPublicAPIIsCompatibleWithTheRelease(t *testing.T) {
	released := load(t, extractRelease(t))
	for _, change := range breakingChanges(t, released, checkout) {
		t.Errorf("this breaks users of the release: %s", change)
	}
}

// The comparison must be able to fail. Each case edits a copy of the release in a way that still compiles.
func TestOnlyBreakingChangesAreReported(t *testing.T) {
	released := load(t, extractRelease(t))
	for _, test := range []struct {
		name  string
		file  string
		edits []string // pairs of old and new text
		want  []string
	}{
		{
			name:  "a removed field",
			file:  "generator/generator.go",
			edits: []string{"Fleet *fleet.Fleet\n", "", "Result{Fleet: f, ", "Result{"},
			want:  []string{"./generator.Result.Fleet: removed"},
		},
		{
			name:  "a changed constant",
			file:  "generator/fleet/access.go",
			edits: []string{`= "files"`, `= "file"`},
			want:  []string{`./generator/fleet.FormatFiles: value changed from "files" to "file"`},
		},
		{
			name:  "an added field",
			file:  "generator/generator.go",
			edits: []string{"Fleet *fleet.Fleet\n", "Fleet *fleet.Fleet\nAdded string\n"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			edited := extractRelease(t)
			for edit := range slices.Chunk(test.edits, 2) {
				replaceInFile(t, filepath.Join(edited, test.file), edit[0], edit[1])
			}
			if got := breakingChanges(t, released, edited); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// breakingChanges compares the source in dir with the release, and logs what it adds.
func breakingChanges(t *testing.T, released *apidiff.Module, dir string) []string {
	t.Helper()
	var breaking []string
	for _, change := range apidiff.ModuleChanges(released, load(t, dir)).Changes {
		if change.Compatible {
			t.Log(change.Message)
		} else {
			breaking = append(breaking, change.Message)
		}
	}
	return breaking
}

// extractRelease writes the release's source from git history into a temporary folder.
func extractRelease(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	archive := filepath.Join(dir, "release.tar")
	git := exec.Command("git", "-C", checkout, "archive", "--output", archive, release)
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("cannot read commit %s; in a shallow clone, run `git fetch --unshallow`: %v\n%s", release, err, output)
	}
	if output, err := exec.Command("tar", "-xf", archive, "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("cannot extract the release: %v\n%s", err, output)
	}
	return dir
}

func load(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	config := &packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}
	loaded, err := packages.Load(config, publicPackages...)
	if err != nil {
		t.Fatal(err)
	}
	module := &apidiff.Module{Path: modulePath}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			t.Fatalf("cannot load %s from %s: %v", pkg.ID, dir, pkg.Errors)
		}
		module.Packages = append(module.Packages, pkg.Types)
	}
	return module
}

func replaceInFile(t *testing.T, file, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(text), old) {
		t.Fatalf("%q is missing from %s", old, file)
	}
	edited := strings.Replace(string(text), old, replacement, 1)
	if err := os.WriteFile(file, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
}
