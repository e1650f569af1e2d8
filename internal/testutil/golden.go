// Package testutil holds what the tests of several packages share.
package testutil

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// UpdatingGolden reports whether this run rewrites the expectations instead of comparing.
func UpdatingGolden() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// Golden fails the test unless the file holds exactly that content.
func Golden(t testing.TB, name, content string) {
	t.Helper()
	if UpdatingGolden() {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	kept, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if string(kept) != content {
		t.Errorf("%s is stale; run `make golden` if this change is meant:\n%s", name,
			udiff.Unified("kept", "now", string(kept), content))
	}
}
