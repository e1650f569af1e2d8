// Package golden keeps checked-in files equal to what the code gives. `make golden` rewrites them.
package golden

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Updating reports whether this run rewrites the expectations instead of comparing.
func Updating() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// File fails the test unless the file holds exactly that content.
func File(t testing.TB, name, content string) {
	t.Helper()
	if Updating() {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if string(kept) != content {
		t.Errorf("%s is stale; run `make golden` if this change is meant:\n%s", name, udiff.Unified("kept", "now", string(kept), content))
	}
}
