// Package outdir keeps a folder with one file for each emitted object.
package outdir

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/report"
)

// The index lists the files that Roster wrote, and so may replace or remove. Argo CD does not read it.
const (
	index       = ".roster-files"
	indexHeader = "# Files written by `roster generate --output-dir`. Commit this list with them.\n"
)

// Changes is what it takes to bring a folder up to date.
type Changes struct {
	dir    string
	Write  []safefile.File
	Remove []string
}

// Plan compares a folder with the objects, written as "yaml" or "json". It changes nothing.
func Plan(dir string, objects []document.Object, format string) (Changes, error) {
	changes := Changes{dir: dir}
	listed, err := os.ReadFile(filepath.Join(dir, index))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return changes, err
	}
	ours := map[string]bool{}
	for name := range strings.Lines(string(listed)) {
		if name = strings.TrimSpace(name); ownName.MatchString(name) {
			ours[name] = true
		}
	}
	wanted := map[string]bool{}
	for _, object := range objects {
		name := fileName(object, format)
		if wanted[name] {
			return changes, fmt.Errorf("two objects would both be written to %s", name)
		}
		wanted[name] = true
		content, err := report.Object(object, format)
		if err != nil {
			return changes, err
		}
		if err := changes.write(name, content, ours[name]); err != nil {
			return changes, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		if info, err := os.Lstat(filepath.Join(dir, name)); !wanted[name] && err == nil && info.Mode().IsRegular() {
			changes.Remove = append(changes.Remove, filepath.Join(dir, name))
		}
	}
	return changes, changes.write(index, []byte(indexHeader+strings.Join(slices.Sorted(maps.Keys(wanted)), "\n")+"\n"), true)
}

func (c *Changes) write(name string, content []byte, ours bool) error {
	path := filepath.Join(c.dir, name)
	old, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content): // git may check out CRLF
		return nil
	case err == nil && !ours:
		return fmt.Errorf("%s was not written by Roster, and would be overwritten; move it, or choose another folder", path)
	}
	c.Write = append(c.Write, safefile.File{Path: path, Content: content})
	return nil
}

// Apply makes the changes, or none if a file cannot be written.
func (c Changes) Apply() error {
	var made []string
	for dir := c.dir; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, dir)
	}
	err := os.MkdirAll(c.dir, 0o755)
	if err == nil {
		err = safefile.Replace(c.Write, c.Remove)
	}
	if err != nil {
		for _, dir := range made {
			_ = os.Remove(dir) // fails, rightly, on a folder that is not empty
		}
	}
	return err
}

var (
	ownName = regexp.MustCompile(`^[a-z0-9]+_[\w.-]+\.(yaml|json)$`)
	unsafe  = regexp.MustCompile(`[^a-z0-9_.-]`)
)

// fileName is KIND_NAMESPACE_NAME. A name that no file system is sure to take as it is gains a hash.
func fileName(object document.Object, format string) string {
	const longest = 200
	name := strings.ToLower(document.Get[string](object, "kind"))
	for _, key := range []string{"namespace", "name"} {
		if part := document.Get[string](object, "metadata", key); part != "" {
			name += "_" + part
		}
	}
	if safe := unsafe.ReplaceAllString(name, "-"); safe != name || len(name) > longest {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s_%x", safe[:min(len(safe), longest)], sum[:6])
	}
	return name + "." + format
}
