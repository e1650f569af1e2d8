package download

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/repo"
)

func impatient(t *testing.T) *Cache {
	cache := fetching(t)
	cache.bounds.stall = 50 * time.Millisecond
	return cache
}

// countedTransport counts on the client's side, since a busy server may not see a request before it times out.
type countedTransport struct{ requests atomic.Int32 }

func (c *countedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	c.requests.Add(1)
	return http.DefaultTransport.RoundTrip(request)
}

func TestAHungServerIsWaitedForOnce(t *testing.T) {
	isolate(t)
	s, cache, sent := newServer(t), impatient(t), &countedTransport{}
	s.handle(stall)
	cache.transport = sent
	const earlier = "kept timing out earlier in this run: no data arrived"
	head := cache.Restricted(base(s.URL))

	wantUnavailable(t, chartError(t, cache.Trusted(), s.URL, "1.0.0"), repo.DownloadFailed, "tried 3 times")
	wantUnavailable(t, chartError(t, head, s.URL, "1.0.0"), repo.DownloadFailed, earlier)
	equal(t, "requests for both sides", sent.requests.Load(), 3)

	for i := range 12 {
		wantUnavailable(t, chartError(t, head, fmt.Sprintf("%s/%d", s.URL, i), "1.0.0"), repo.DownloadFailed, earlier)
	}
	wantUnavailable(t, chartError(t, head, s.host()+"/charts", "1.0.0"), repo.DownloadFailed, earlier)
	wantUnavailable(t, gitError(t, head, s.URL+"/app.git", "main"), repo.DownloadFailed, earlier)
	equal(t, "requests for all charts", sent.requests.Load(), 4)
}

func TestAHungGitServerIsWaitedForOnce(t *testing.T) {
	isolate(t)
	s, cache := newServer(t), impatient(t)
	s.handle(stall)
	wantUnavailable(t, gitError(t, cache.Trusted(), s.URL, "main"), repo.DownloadFailed, "tried 3 times")
	wantUnavailable(t, gitError(t, cache.Restricted(base(s.URL)), s.URL, "main"), repo.DownloadFailed, "earlier in this run")
}

func TestWhenABreakerStopsRequests(t *testing.T) {
	stalled := timeout{errors.New("stalled")}
	server, err := parseAddress("https://charts.test")
	must(t, err)
	// A round is the paths that are asked for at the same time. Only those in capitals get an answer.
	for name, test := range map[string]struct {
		rounds  []string
		stopped string
	}{
		"one outage that many requests meet": {[]string{"a b c d"}, ""},
		"three outages":                      {[]string{"a b", "a b", "a b"}, "abz"},
		"three paths in a row":               {[]string{"a", "b", "c"}, "abz"},
		"one path":                           {[]string{"a", "a", "a"}, "a"},
		"one path, and then another":         {[]string{"a", "a", "a", "b"}, "abz"},
		"one path on a host that answers":    {[]string{"a", "a", "a", "C", "b"}, "a"},
		"a path that recovers":               {[]string{"a", "a", "A", "a"}, ""},
	} {
		b := &New(Options{}).host(server).breaker
		for _, round := range test.rounds {
			var outcomes []func()
			for path := range strings.FieldsSeq(round) {
				end, err := b.begin(strings.ToLower(path))
				must(t, err)
				var outcome error
				if path == strings.ToLower(path) {
					outcome = stalled
				}
				outcomes = append(outcomes, func() { end(outcome) })
			}
			for _, outcome := range outcomes {
				outcome()
			}
		}
		stopped := ""
		for _, path := range []string{"a", "b", "z"} {
			if _, err := b.begin(path); err != nil {
				stopped += path
			}
		}
		equal(t, name, stopped, test.stopped)
	}
}

func TestATLSHandshakeTimeoutIsRetried(t *testing.T) {
	isolate(t)
	s := unstartedServer(t)
	s.put("/file", []byte("content"))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	var handshakes atomic.Int32
	s.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		if handshakes.Add(1) == 1 {
			<-t.Context().Done()
		}
		return nil, nil
	}}
	s.StartTLS()
	transport := s.Client().Transport.(*http.Transport)
	transport.TLSHandshakeTimeout = 500 * time.Millisecond
	cache := fetching(t)
	cache.transport = transport
	wantFile(t, cache.Trusted(), s.URL+"/file", "content")
	equal(t, "it took another handshake", handshakes.Load() > 1, true)
}
