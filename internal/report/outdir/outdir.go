// Package outdir keeps a folder with one file for each emitted object.
package outdir

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/report"
)

// Index lists the files that Roster wrote, and so may replace or remove. Argo CD does not read it.
const Index = ".roster-files"

const indexHeader = "# Files written by `roster %s --output-dir`. Commit this list with them.\n"

var indexCommand = lazy.Regexp("^# Files written by `roster (\\w+) ")

// Changes lists the files to write and to remove to bring a folder up to date.
type Changes struct {
	Write    []safefile.File
	Remove   []string
	Kept     int      // how many of the files in the index are still generated
	Unlisted []string // stale files that the index does not list, and that are therefore never removed

	dir   string
	known map[string]bool // the names in the old index or the new one
}

// Plan compares a folder with the objects, written as "yaml" or "json". It changes nothing.
func Plan(dir string, objects []object.Object, format string) (Changes, error) {
	files := lists.Map(objects, func(obj object.Object) File {
		return File{Name: FileName(obj, format), Write: func(w io.Writer) error { return report.Value(w, obj, format) }}
	})
	changes, err := PlanFiles(dir, "generate", files)
	if err != nil {
		return changes, err
	}
	changes.Unlisted, err = unlisted(dir, changes.known)
	return changes, err
}

// File is one file of the folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// PlanFiles compares a folder with the files that a command writes. It changes nothing.
func PlanFiles(dir, command string, files []File) (Changes, error) {
	changes := Changes{dir: dir}
	ours, err := readIndex(dir, command)
	if err != nil {
		return changes, err
	}
	wanted := map[string]bool{}
	for _, file := range files {
		name := file.Name
		if wanted[name] {
			return changes, fmt.Errorf("two objects would both be written to %s", name)
		}
		wanted[name] = true
		if ours[name] {
			changes.Kept++
		}
		var content bytes.Buffer
		if err := file.Write(&content); err != nil {
			return changes, err
		}
		if err := changes.write(name, content.Bytes(), ours[name]); err != nil {
			return changes, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		if info, err := os.Lstat(filepath.Join(dir, name)); !wanted[name] && err == nil && info.Mode().IsRegular() {
			changes.Remove = append(changes.Remove, filepath.Join(dir, name))
		}
	}
	listing := fmt.Sprintf(indexHeader, command) + strings.Join(slices.Sorted(maps.Keys(wanted)), "\n") + "\n"
	changes.known = ours
	maps.Copy(changes.known, wanted)
	err = changes.write(Index, []byte(listing), true)
	return changes, err
}

// readIndex returns the names that a folder's index lists. It refuses the folder of another command.
func readIndex(dir, command string) (map[string]bool, error) {
	listed, err := os.ReadFile(filepath.Join(dir, Index))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if header := indexCommand().FindSubmatch(listed); header != nil && string(header[1]) != command {
		return nil, fmt.Errorf("%s holds the output of `roster %s`, which would be deleted; choose another folder",
			dir, header[1])
	}
	names := map[string]bool{}
	for name := range strings.Lines(string(listed)) {
		name = strings.TrimSpace(name)
		if ownName().MatchString(name) {
			names[name] = true
		}
	}
	return names, nil
}

// withoutCRLF undoes the line endings that git may check out.
func withoutCRLF(content []byte) []byte {
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func (c *Changes) write(name string, content []byte, ours bool) error {
	path := filepath.Join(c.dir, name)
	old, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && bytes.Equal(withoutCRLF(old), content):
		return nil
	case err == nil && !ours && looksGenerated(name, withoutCRLF(old)):
		return fmt.Errorf("%s is stale, and %s does not list it; delete it, and run the command again", path, Index)
	case err == nil && !ours:
		return fmt.Errorf("%s was not written by Roster, and would be overwritten; move it, or choose another folder", path)
	}
	c.Write = append(c.Write, safefile.File{Path: path, Content: content})
	return nil
}

// Apply makes the changes, or none if a file cannot be written. Plan and apply them inside one call of Update.
func (c Changes) Apply() error { return safefile.Replace(c.Write, c.Remove) }

var (
	ownName = lazy.Regexp(`^[a-z0-9]+_[\w.-]+\.(yaml|json)$`)
	unsafe  = lazy.Regexp(`[^a-z0-9_.-]`)
)

// FileName returns the name of an object's file, in the format "yaml" or "json".
func FileName(obj object.Object, format string) string { return Stem(obj) + "." + format }

// Stem returns KIND_NAMESPACE_NAME. If that is too long or has unsafe characters, it is changed and gets a hash.
func Stem(obj object.Object) string {
	const longest = 200
	name := strings.ToLower(object.Get[string](obj, "kind"))
	for _, key := range []string{"namespace", "name"} {
		if part := object.Get[string](obj, "metadata", key); part != "" {
			name += "_" + part
		}
	}
	if safe := unsafe().ReplaceAllString(name, "-"); safe != name || len(name) > longest {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s_%x", safe[:min(len(safe), longest)], sum[:6])
	}
	return name
}

// unlisted finds the files that generate wrote, but that are neither in the index nor generated any more.
// They are left when an index is lost, or when a merge takes one side's index.
func unlisted(dir string, known map[string]bool) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if known[name] || !ownName().MatchString(name) || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if looksGenerated(name, withoutCRLF(content)) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// looksGenerated reports whether generate would write the file's object under that name, and with exactly those bytes.
func looksGenerated(name string, content []byte) bool {
	var obj object.Object
	format := strings.TrimPrefix(filepath.Ext(name), ".")
	if yaml.Unmarshal(content, &obj) != nil || FileName(obj, format) != name {
		return false
	}
	var written bytes.Buffer
	return report.Value(&written, obj, format) == nil && bytes.Equal(written.Bytes(), content)
}
