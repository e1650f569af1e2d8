package download

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/repo"
)

const (
	user     = "reader"
	password = "correct-horse"
)

// isolate gives a test an empty home folder, so that it sees none of the developer's credentials or proxies.
func isolate(t *testing.T) (home string) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if containsAny(strings.ToUpper(name), "GIT_", "HELM_", "XDG_", "DOCKER_", "SSH_", "_PROXY") {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("HELM_CONFIG_HOME", filepath.Join(home, "helm"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

func newCache(t *testing.T, options Options) *Cache {
	cache := New(options)
	cache.clock = &fakeClock{time: time.Now()}
	t.Cleanup(cache.Close)
	return cache
}

// fakeClock moves only when something sleeps, and then at once.
type fakeClock struct {
	mutex  sync.Mutex
	time   time.Time
	sleeps []time.Duration
}

func (c *fakeClock) now() time.Time {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.time
}

func (c *fakeClock) sleep(ctx context.Context, duration time.Duration) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.time = c.time.Add(duration)
	c.sleeps = append(c.sleeps, duration)
	return ctx.Err()
}

func sleepsOf(cache *Cache) []time.Duration { return cache.clock.(*fakeClock).sleeps }

func fetching(t *testing.T, allowHosts ...string) *Cache {
	return newCache(t, Options{Dir: t.TempDir(), Fetch: true, AllowHosts: allowHosts})
}

// nextRun is a later run on the same folder.
func nextRun(t *testing.T, earlier *Cache, fetch bool) *Client {
	return newCache(t, Options{Dir: earlier.options.Dir, Fetch: fetch}).Trusted()
}

func base(urls ...string) func() []string { return func() []string { return urls } }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantUnavailable(t *testing.T, err error, cause repo.Cause, text string) {
	t.Helper()
	failure, ok := errors.AsType[*repo.Unavailable](err)
	if !ok || failure.Cause != cause || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %#v, want cause %d with %q", err, cause, text)
	}
	if strings.Contains(err.Error(), password) {
		t.Fatalf("the message has the password: %v", err)
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o700))
}

func readFile(t *testing.T, from repo.Repository, name string) string {
	t.Helper()
	data, err := fs.ReadFile(from.FS, name)
	must(t, err)
	return string(data)
}

func cacheFiles(t *testing.T, cache *Cache, folder string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(cache.options.Dir, "v1", folder, "*"))
	must(t, err)
	return names
}

func damageBlobs(t *testing.T, cache *Cache) {
	for _, name := range cacheFiles(t, cache, "blobs") {
		writeFile(t, name, "damaged")
	}
}

// archive makes a .tgz. Content that starts with "-> " makes a symlink.
func archive(t *testing.T, files map[string]string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if target, isLink := strings.CutPrefix(files[name], "-> "); isLink {
			must(t, writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
			continue
		}
		must(t, writer.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
		_, err := writer.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, errors.Join(writer.Close(), zipped.Close()))
	return packed.Bytes()
}

func chartArchive(t *testing.T, version string) []byte {
	return archive(t, map[string]string{"web/Chart.yaml": "name: web\nversion: " + version + "\n"})
}

// server serves files, or a handler, on loopback. It counts requests.
type server struct {
	*httptest.Server

	mutex           sync.Mutex
	files           map[string][]byte
	handler         http.HandlerFunc
	private         bool
	requests        int
	withCredentials int
}

func newServer(t *testing.T) *server {
	s := unstartedServer(t)
	s.Start()
	return s
}

func unstartedServer(t *testing.T) *server {
	s := &server{files: map[string][]byte{}}
	s.handler = s.serveFile
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	s.requests++
	if r.Header.Get("Authorization")+r.Header.Get("X-Token")+r.Header.Get("Referer") != "" {
		s.withCredentials++
	}
	handler, private := s.handler, s.private
	s.mutex.Unlock()
	if name, secret, _ := r.BasicAuth(); private && (name != user || secret != password) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		http.Error(w, "refused "+secret, http.StatusUnauthorized)
		return
	}
	handler(w, r)
}

func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	data, found := s.files[r.URL.Path]
	s.mutex.Unlock()
	if !found {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func (s *server) put(name string, data []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files[name] = data
}

func (s *server) handle(handler http.HandlerFunc) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.handler = handler
}

func (s *server) requireCredentials() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.private = true
}

// counts returns the number of requests since the last call, and how many had credentials.
func (s *server) counts() (requests, withCredentials int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	requests, withCredentials = s.requests, s.withCredentials
	s.requests, s.withCredentials = 0, 0
	return requests, withCredentials
}

func (s *server) wantRequests(t *testing.T, want int) {
	t.Helper()
	requests, _ := s.counts()
	equal(t, "requests", requests, want)
}

func (s *server) wantOnlyAnonymousRequests(t *testing.T) {
	t.Helper()
	if requests, withCredentials := s.counts(); requests == 0 || withCredentials > 0 {
		t.Errorf("%d of %d requests had credentials", withCredentials, requests)
	}
}

func (s *server) host() string { return s.Listener.Addr().String() }

func redirectTo(url string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, url+r.URL.RequestURI(), http.StatusFound)
	}
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
