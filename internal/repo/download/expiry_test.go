package download

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo"
)

func backdate(t *testing.T, dir string, days time.Duration) {
	must(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		must(t, err)
		return os.Chtimes(name, time.Time{}, time.Now().Add(-days*day))
	}))
}

func TestTheCacheDropsWhatIsLongUnused(t *testing.T) {
	isolate(t)
	s, cache := newServer(t), fetching(t)
	s.publish(t, "", "", "1.0.0", "2.0.0")
	wantChart(t, cache.Trusted(), s.URL, "1.0.0", "1.0.0")
	wantChart(t, cache.Trusted(), s.URL, "2.0.0", "2.0.0")
	foreign := filepath.Join(cache.options.Dir, everything, "blobs", "notes.txt")
	writeFile(t, foreign, "")
	storedFiles := func() (count int) {
		for _, folder := range contentFolders {
			entries, err := os.ReadDir(filepath.Join(cache.options.Dir, folder))
			must(t, err)
			count += len(entries)
		}
		return count
	}

	backdate(t, cache.options.Dir, limit.CacheDays-1)
	nextRun(t, cache, true).cache.Close()
	equal(t, "files before their time", storedFiles(), 9)

	backdate(t, cache.options.Dir, limit.CacheDays+1)
	offline := nextRun(t, cache, false)
	wantChart(t, offline, s.URL, "2.0.0", "2.0.0")
	offline.cache.Close()
	equal(t, "files after a run that could not download them again", storedFiles(), 9)

	nextRun(t, cache, true).cache.Close()
	equal(t, "files after a run with --fetch", storedFiles(), 5)
	for _, client := range []*Client{nextRun(t, cache, false), withOnlyPublic(t, cache)} {
		wantChart(t, client, s.URL, "2.0.0", "2.0.0")
		wantUnavailable(t, chartError(t, client, s.URL, "1.0.0"), repo.NotDownloaded, "1.0.0")
	}
	_, err := os.Stat(foreign)
	must(t, err)
}
