package gitfs

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadingAheadKeepsFilesApartAndDownloadsNothing(t *testing.T) {
	const files, read = 3 * readAheadFiles, readsBeforeReadAhead + 2
	dir := t.TempDir()
	shell := func(script string) string {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	content := func(i int) string { return strings.Repeat(fmt.Sprintln(i), 1+i%2*smallBytes) }
	shell("git init -q full")
	for i := range files {
		if err := os.WriteFile(filepath.Join(dir, "full", fmt.Sprintf("%03d.yaml", i)), []byte(content(i)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	shell(`cd full; git add .; git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -qm files
		git config uploadpack.allowFilter true; git clone -q --no-checkout --filter=blob:none "file://$PWD" ../partial`)

	for clone, count := range map[string]int{"full": files, "partial": read} {
		tree, err := Checkout(filepath.Join(dir, clone)).Open(t.Context(), "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		for i := range count {
			if data, err := fs.ReadFile(tree, fmt.Sprintf("%03d.yaml", i)); err != nil || string(data) != content(i) {
				t.Errorf("%s, file %d: %v, %.20q", clone, i, err, data)
			}
		}
		if err := tree.Close(); err != nil {
			t.Error(err)
		}
	}
	if missing := strings.Count(shell("git -C partial rev-list --objects --missing=print HEAD"), "?"); missing != files-read {
		t.Errorf("the partial clone lacks %d files, want %d", missing, files-read)
	}
}
