package download

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo"
)

func wantFile(t *testing.T, client *Client, url, content string) {
	t.Helper()
	data, err := client.File(t.Context(), url)
	must(t, err)
	equal(t, url, string(data), content)
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func TestAFileIsDownloadedOncePerRun(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.handle(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "old", r.URL.RawQuery) })
	cache := fetching(t)
	wantFile(t, cache.Trusted(), s.URL+"/values.yaml", "old")
	wantFile(t, cache.Trusted(), s.URL+"/values.yaml?2", "old2")
	s.handle(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "new") })
	wantFile(t, cache.Trusted(), s.URL+"/values.yaml", "old")
	wantFile(t, nextRun(t, cache, false), s.URL+"/values.yaml", "old")
	wantFile(t, nextRun(t, cache, true), s.URL+"/values.yaml", "new")
}

func TestFailedRequests(t *testing.T) {
	isolate(t)
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		message  string
		requests int
	}{
		"missing":    {status(404), "404 Not Found", 1},
		"no content": {status(204), "204 No Content", 1},
		"down":       {status(503), "503 Service Unavailable (tried 3 times)", 3},
		"throttled":  {status(429), "429 Too Many Requests, and its rate limit lasts longer", 8},
		"loop":       {redirectTo(""), "redirects more than 10 times", 11},
		"cut off": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "half")
		}, "unexpected EOF", 3},
		"endless": {func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("#", 1<<16))
			}
		}, "larger than the limit of " + limit.Size(limit.FileBytes), 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t)
			s.handle(test.handler)
			client := fetching(t).Trusted()
			for range 2 { // the second call makes no request
				_, err := client.File(t.Context(), s.URL+"/values.yaml")
				wantUnavailable(t, err, repo.DownloadFailed, test.message)
			}
			s.wantRequests(t, test.requests)
		})
	}
}

func TestAStallEndsADownload(t *testing.T) {
	isolate(t)
	inBody := func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		stall(w, r)
	}
	for _, handler := range []http.HandlerFunc{stall, inBody} {
		s := newServer(t)
		s.handle(handler)
		_, fileErr := impatient(t).Trusted().File(t.Context(), s.URL)
		_, gitErr := impatient(t).Trusted().Git(t.Context(), s.URL, "main")
		for _, err := range []error{fileErr, gitErr} {
			wantUnavailable(t, err, repo.DownloadFailed, "no data arrived for 50ms (tried 3 times)")
		}
	}
}

func TestASlowDownloadFinishesAfterARetry(t *testing.T) {
	isolate(t)
	s := newServer(t)
	var attempts atomic.Int32
	s.handle(func(w http.ResponseWriter, _ *http.Request) {
		if attempts.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		for range 70 {
			fmt.Fprint(w, "#")
			w.(http.Flusher).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	})
	cache := fetching(t)
	cache.bounds.stall = 500 * time.Millisecond
	wantFile(t, cache.Trusted(), s.URL, strings.Repeat("#", 70))
}

func TestACancelledCallIsNotRemembered(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.put("/file", []byte("content"))
	client := fetching(t).Trusted()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := client.File(ctx, s.URL+"/file")
	wantUnavailable(t, err, repo.DownloadFailed, "canceled")
	wantFile(t, client, s.URL+"/file", "content")
}

// The test starts itself again as each of the runs.
func TestRunsShareACacheAndSurviveAKilledOne(t *testing.T) {
	if dir := os.Getenv("SHARED_CACHE"); dir != "" {
		client := newCache(t, Options{Dir: dir, Fetch: true}).Trusted()
		wantChart(t, client, os.Getenv("SHARED_REGISTRY"), "1.x", "1.0.0")
		wantVersion(t, client, os.Getenv("SHARED_GIT"), "main", "one")
		return
	}
	isolate(t)
	charts, origin := newRegistry(t), newOrigin(t)
	charts.pushChart(t, "1.0.0")
	origin.commit(t, "one")
	cache := fetching(t)
	start := func() *exec.Cmd {
		run := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		run.Env = append(os.Environ(),
			"SHARED_CACHE="+cache.options.Dir, "SHARED_REGISTRY="+charts.charts(), "SHARED_GIT="+origin.url())
		run.Stderr = os.Stderr
		must(t, run.Start())
		return run
	}

	downloading := make(chan bool, 1)
	charts.handle(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/blobs/") {
			charts.serve(w, r)
			return
		}
		downloading <- true
		stall(w, r)
	})
	killed := start()
	<-downloading
	must(t, killed.Process.Kill())
	_ = killed.Wait() // it reports the signal
	wantUnavailable(t, chartError(t, nextRun(t, cache, false), charts.charts(), "1.x"), repo.NotDownloaded, "web")
	partial := cacheFiles(t, cache, "partial")
	equal(t, "partial files of the killed run", len(partial), 1)
	must(t, os.Chtimes(partial[0], time.Time{}, time.Now().Add(-48*time.Hour)))

	charts.handle(charts.serve)
	for _, run := range []*exec.Cmd{start(), start(), start(), start()} {
		must(t, run.Wait())
	}
	wantChart(t, nextRun(t, cache, false), charts.charts(), "1.x", "1.0.0")
	wantVersion(t, nextRun(t, cache, false), origin.url(), "main", "one")
	equal(t, "partial files", len(cacheFiles(t, cache, "partial")), 0)
}
