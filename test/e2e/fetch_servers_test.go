package e2e

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/http/httputil"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	fetchUser         = "reader"
	fetchPassword     = "correct-horse"
	fetchPasswordHash = "$2a$04$9tuUQvCi2FRhbVCCMXNKUOfao2dnOwY0WV/7LWgpG.BWD328TL5EG" // bcrypt, for htpasswd
)

// sourceServer is a server on loopback that counts its requests. A private one has TLS.
type sourceServer struct {
	*httptest.Server
	requests atomic.Int32
}

func startSourceServer(t *testing.T, private bool, handler http.Handler) *sourceServer {
	s := &sourceServer{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	if private {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	return s
}

func (s *sourceServer) host() string { return s.Listener.Addr().String() }

func (s *sourceServer) caFile(t *testing.T) string {
	return tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
}

func behindPassword(private bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); private && (user != fetchUser || password != fetchPassword) {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func startFileServer(t *testing.T, private bool, dir string) *sourceServer {
	return startSourceServer(t, private, behindPassword(private, http.FileServer(http.Dir(dir))))
}

// startGitServer serves the repositories in a folder.
func startGitServer(t *testing.T, private bool, dir string) *sourceServer {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	return startSourceServer(t, private, behindPassword(private, &cgi.Handler{
		Path:   git,
		Args:   []string{"http-backend"},
		Env:    []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}))
}

// startOCIRegistry runs the real registry, which checks passwords itself, behind a proxy that counts.
func startOCIRegistry(t *testing.T, private bool) *sourceServer {
	socket := filepath.Join(t.TempDir(), "s")
	config := fmt.Sprintf("version: 0.1\nstorage: {inmemory: {}}\nhttp: {net: unix, addr: %q, relativeurls: true}\n", socket)
	if private {
		htpasswd := tempFile(t, fetchUser+":"+fetchPasswordHash+"\n")
		config += fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}\n", htpasswd)
	}
	registry := exec.CommandContext(t.Context(), testbed.Tool(t, "registry", "docker-registry"), "serve", tempFile(t, config))
	registry.Env = []string{}
	if err := registry.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = registry.Wait() }) // the context has killed it

	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	testbed.Eventually(t, func() error {
		connection, err := dial(t.Context(), "", "")
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return startSourceServer(t, private, &httputil.ReverseProxy{
		Transport: &http.Transport{DialContext: dial},
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host },
	})
}
