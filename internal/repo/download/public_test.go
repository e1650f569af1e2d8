package download

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

// withOnlyPublic returns an offline client for a new cache, into which a CI system has restored the public folder.
func withOnlyPublic(t *testing.T, earlier *Cache) *Client {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "public"), os.DirFS(filepath.Join(earlier.options.Dir, "public"))))
	return newCache(t, Options{Dir: dir}).Trusted()
}

func TestOnlyAnonymousDownloadsArePublic(t *testing.T) {
	for _, isPrivate := range []bool{false, true} {
		home := isolate(t)
		charts, images, origin := newServer(t), newRegistry(t), newOrigin(t)
		charts.publish(t, "", "", "1.0.0")
		charts.put("/values.yaml", []byte("a: b"))
		images.pushChart(t, "2.0.0")
		artifact := images.pushFiles(t, "files", map[string]string{"a.yaml": "a: b"})
		commit := origin.commit(t, "one")

		// git has credentials in both cases, as on most runners.
		writeFile(t, home+"/.netrc", fmt.Sprintf("machine 127.0.0.1 login %s password %s\n", user, password))
		if isPrivate {
			for _, s := range []*server{charts, images.server, origin.server} {
				s.requireCredentials()
			}
			addHelmRepository(t, home, charts.URL, "")
			writeFile(t, filepath.Join(home, ".docker", "config.json"), dockerConfig(images.host()))
		}
		downloads := map[string]func(*Client) error{
			"chart":     func(c *Client) error { return chartError(t, c, charts.URL, "1.x") },
			"OCI chart": func(c *Client) error { return chartError(t, c, images.charts(), "2.0.0") },
			"branch":    func(c *Client) error { return gitError(t, c, origin.url(), "main") },
			"commit":    func(c *Client) error { return gitError(t, c, origin.url(), commit) },
			"file": func(c *Client) error {
				_, err := c.File(t.Context(), charts.URL+"/values.yaml")
				return err
			},
			"artifact": func(c *Client) error {
				_, err := c.Artifact(t.Context(), images.artifact(), artifact)
				return err
			},
		}
		cache := fetching(t)
		for _, download := range downloads {
			must(t, download(cache.Trusted()))
		}
		restored := withOnlyPublic(t, cache)
		for name, download := range downloads {
			must(t, download(nextRun(t, cache, false)))
			if err := download(restored); (err != nil) != isPrivate {
				t.Errorf("%s, private %t: %v", name, isPrivate, err)
			}
		}
		if blobs, _ := filepath.Glob(filepath.Join(cache.options.Dir, public, "*", "*")); isPrivate && len(blobs) > 0 {
			t.Errorf("the public folder holds %v", blobs)
		}
	}
}

func TestARepositoryOnThisMachineIsNotPublic(t *testing.T) {
	isolate(t)
	origin, cache := newOrigin(t), fetching(t)
	origin.commit(t, "one")
	wantVersion(t, cache.Trusted(), origin.dir, "main", "one")
	wantUnavailable(t, gitError(t, withOnlyPublic(t, cache), origin.dir, "main"), repo.NotDownloaded, "")
}
