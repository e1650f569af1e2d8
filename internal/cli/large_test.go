package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFleetTooLargeForOneSecret(t *testing.T) {
	roster := "defaults: {store: {name: v}, purpose: prod}\naccess: [{name: a, namespace: n, format: files, select: {}, auth: {token: {key: k}}}]\nclusters:\n"
	for i := range 257 {
		roster += fmt.Sprintf("  - {name: c%d, server: https://c%[1]d.test}\n", i)
	}
	file := filepath.Join(t.TempDir(), "roster.yaml")
	if err := os.WriteFile(file, []byte(roster), 0o644); err != nil {
		t.Fatal(err)
	}
	if out, stderr, status := run("generate", file); status != 1 || out != "" || !strings.Contains(stderr, "256 is the most [access-too-large]") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
