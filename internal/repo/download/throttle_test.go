package download

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/repo"
)

// oncePerSecond refuses a request that comes less than a second after the last that it served.
func oncePerSecond(by clock, retryAfter string, next http.HandlerFunc) http.HandlerFunc {
	var mutex sync.Mutex
	var served time.Time
	return func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if by.now().Sub(served) < time.Second {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		served = by.now()
		next(w, r)
	}
}

func refusingOnce(status int, header map[string]string, next http.HandlerFunc) http.HandlerFunc {
	var hasRefused atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		if hasRefused.Swap(true) {
			next(w, r)
			return
		}
		for name, value := range header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
	}
}

func TestEveryChartArrivesFromARateLimitedRegistry(t *testing.T) {
	isolate(t)
	const charts = 12
	r := newRegistry(t)
	for i := range charts {
		r.pushChart(t, fmt.Sprintf("1.%d.0", i))
	}
	for _, retryAfter := range []string{"1", "0", ""} {
		cache := fetching(t)
		r.handle(oncePerSecond(cache.clock, retryAfter, r.serve))
		var pulls sync.WaitGroup
		for i := range charts {
			pulls.Go(func() {
				if err := chartError(t, cache.Trusted(), r.charts(), fmt.Sprintf("1.%d.0", i)); err != nil {
					t.Errorf("with Retry-After %q: %v", retryAfter, err)
				}
			})
		}
		pulls.Wait()
		// Each chart takes two requests. A request is refused once when all start, and at most twice in its turn.
		if requests, _ := r.counts(); requests > charts*(1+2*3) {
			t.Errorf("with Retry-After %q, the registry had %d requests", retryAfter, requests)
		}
	}
}

func TestRetryAfterIsHonouredWithJitter(t *testing.T) {
	isolate(t)
	const asked = 40 * time.Second
	s, o := newServer(t), newOrigin(t)
	s.put("/file", []byte("content"))
	o.commit(t, "one")
	waits := map[time.Duration]bool{}
	for name, refusal := range map[string]struct {
		status int
		header map[string]string
	}{
		"seconds":     {429, map[string]string{"Retry-After": "40"}},
		"maintenance": {503, map[string]string{"Retry-After": "40"}},
		"a date":      {429, map[string]string{"Date": "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 00:00:40 GMT"}},
	} {
		cache := fetching(t)
		s.handle(refusingOnce(refusal.status, refusal.header, s.serveFile))
		o.handle(refusingOnce(refusal.status, refusal.header, o.backend))
		wantFile(t, cache.Trusted(), s.URL+"/file", "content")
		wantVersion(t, cache.Trusted(), o.url(), "main", "one")
		equal(t, "waits for "+name, len(sleepsOf(cache)), 2)
		for _, wait := range sleepsOf(cache) {
			waits[wait] = true
			if wait < asked || wait > asked*5/4 {
				t.Errorf("%s: waited %s", name, wait)
			}
		}
	}
	equal(t, "the waits differ", len(waits) > 1, true)
}

func TestALongRateLimitFailsTheHostAtOnce(t *testing.T) {
	isolate(t)
	for _, retryAfter := range []string{"3600", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		s, cache := newServer(t), fetching(t)
		s.handle(refusingOnce(429, map[string]string{"Retry-After": retryAfter}, s.serveFile))
		for _, name := range []string{"/first", "/second"} {
			_, err := cache.Trusted().File(t.Context(), s.URL+name)
			wantUnavailable(t, err, repo.DownloadFailed, "rate limit lasts longer than the 120 seconds")
		}
		s.wantRequests(t, 1)
		equal(t, "waits", len(sleepsOf(cache)), 0)
	}
}

func TestARateLimitedRequestKeepsItsBody(t *testing.T) {
	s, cache := newServer(t), fetching(t)
	s.handle(refusingOnce(429, nil, func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	client := cache.httpClient("a token", tlsTransport(nil), nil)
	response, err := client.Post(s.URL, "text/plain", strings.NewReader("form"))
	must(t, err)
	defer response.Body.Close()
	echoed, err := io.ReadAll(response.Body)
	must(t, err)
	equal(t, "the body", string(echoed), "form")
}
