package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files = map[string]string

// linkTo starts the content of a file that is a symlink.
const linkTo = "-> "

func folder(t *testing.T, content files) string {
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		var err error
		if target, isLink := strings.CutPrefix(text, linkTo); isLink {
			err = os.Symlink(target, path)
		} else {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func fleetOf(count int) string {
	return "defaults: {store: {name: v}, purpose: prod}\nclusters:\n" + repeated(count, "  - {name: c%d, server: https://c%[1]d.test}\n")
}

func TestFleetsTooLargeForOneObject(t *testing.T) {
	dir := folder(t, files{"roster.yaml": fleetOf(257) + "access: [{name: a, namespace: n, format: files, select: {}, auth: {token: {key: k}}}]"})
	if out, stderr, status := run("generate", dir); status != 1 || out != "" || !strings.Contains(stderr, "the limit is 256 [access-too-large]") {
		t.Errorf("status %d: %s", status, stderr)
	}
	dir = folder(t, files{"roster.yaml": fleetOf(3300)})
	if _, stderr, status := run("generate", dir); status != 0 || !strings.Contains(stderr, "etcd's size limit [large-application]") {
		t.Errorf("status %d: %s", status, stderr)
	}
	if _, stderr, status := run("generate", dir, "--partition", "2/3", "--strict"); status != 0 {
		t.Errorf("a third should fit: %s", stderr)
	}
	for partitions, want := range map[string]string{"1": "[large-application]", "2": "is valid", "0": "from 1 to 256", "257": "from 1 to 256"} {
		dir = folder(t, files{"roster.yaml": fleetOf(3300) + "partitions: " + partitions})
		if out, stderr, _ := run("validate", dir); !strings.Contains(out+stderr, want) {
			t.Errorf("with %s partitions, want %q: %s%s", partitions, want, out, stderr)
		}
	}
	// The rules see the whole roster from every part.
	dir = folder(t, files{"roster.yaml": fleetOf(20) + "  - {name: c0, server: https://other.test}\n"})
	for partition, want := range map[string]int{"1/2": 1, "2/2": 1, "3/2": 2, "x": 2} {
		if _, _, status := run("generate", dir, "--partition", partition); status != want {
			t.Errorf("--partition %s: status %d", partition, status)
		}
	}
}
