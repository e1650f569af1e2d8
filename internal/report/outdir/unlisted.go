package outdir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/report"
)

// unlisted finds the files that generate wrote, but that are neither in the index nor generated any more.
// They are left when an index is lost, or when a merge takes one side's index.
func unlisted(dir string, known map[string]bool) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if known[name] || !ownName.MatchString(name) || !entry.Type().IsRegular() {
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
	written, err := report.Object(obj, format)
	return err == nil && bytes.Equal(written, content)
}
