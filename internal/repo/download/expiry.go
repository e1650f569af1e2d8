package download

import (
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
)

const (
	day = 24 * time.Hour
	// markInterval keeps runs from writing to the cache for every file that they read.
	markInterval = time.Hour
)

// storedName matches only what the store writes, since --cache-dir may name a folder that holds other files too.
var storedName = lazy.Regexp(`^[0-9a-f]{64}(\.json)?$`, `^blob\d+$`, `^\.([0-9a-f]{64}\.json|\.gitignore)\d+$`)

// markUsed sets a file's modification time, since many file systems keep no access time. A cache may be read-only.
func (s *store) markUsed(name string) {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return
	}
	defer root.Close()
	now := time.Now()
	for _, part := range []string{everything, public} {
		file := path.Join(part, name)
		if info, err := root.Stat(file); err == nil && now.Sub(info.ModTime()) > markInterval {
			_ = root.Chtimes(file, now, now)
		}
	}
}

// dropUnused removes what no run has read for a long time, and the partial files of runs that were killed. A run that
// meets a record without its blob downloads it again.
func (s *store) dropUnused() {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range contentFolders {
		removeOlder(root, folder, limit.CacheDays*day)
	}
	removeOlder(root, partial, day)
}

// removeOlder ignores errors, since another run may be doing the same.
func removeOlder(root *os.Root, folder string, age time.Duration) {
	entries, _ := fs.ReadDir(root.FS(), folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && storedName().MatchString(entry.Name()) && time.Since(info.ModTime()) > age {
			_ = root.Remove(path.Join(folder, entry.Name()))
		}
	}
}
