package live

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/argocd-roster/roster/generator/fleet"
)

var anyFleet = &fleet.Fleet{Namespace: "argocd", ExternalSecretsVersion: "v1"}

func connect(t *testing.T, server, users string) (*Hub, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf("{current-context: c, clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c, user: u}}], users: [%s]}", server, users)
	if err := os.WriteFile(path, []byte("# a kubeconfig\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Connect(path, "")
}

func TestABadKubeconfigIsNotQuoted(t *testing.T) {
	const user = "{name: u, user: {token: SECRET}}"
	for _, c := range []struct{ server, users, says string }{
		{"https://127.0.0.1:1", user + "," + user, `duplicate name "u"`},
		{"https://me:SECRET@127.0.0.1:port", user, "127.0.0.1:port"},
		{"https://127.0.0.1:1", "{name: u, user: {auth-provider: {name: oidc}}}", "idp-issuer-url"},
	} {
		if _, err := connect(t, c.server, c.users); err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("want %s and no credential, got %v", c.says, err)
		}
	}
}

func TestAnswers(t *testing.T) {
	const empty = `{"kind":"List","items":[]}`
	for _, c := range []struct {
		path       string // what is answered so; all else is an empty list
		code       int
		body, says string
	}{
		{"/apis/external-secrets.io/", http.StatusNotFound, "404 page not found", "<nil>"}, // as without the CRD
		{"/api/", http.StatusNotFound, "404 page not found", "could not find"},
		{"/", http.StatusOK, "{}", "not a list"},
		{"/", http.StatusUnauthorized, "", "expired"},
		{"/", http.StatusForbidden, "", "status-role.yaml"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, c.path) {
				http.Error(w, c.body, c.code)
			} else {
				fmt.Fprint(w, empty)
			}
		}))
		hub, err := connect(t, server.URL, "")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := hub.Read(t.Context(), anyFleet, nil); !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%d for %s: want %s, got %v", c.code, c.path, c.says, err)
		}
		server.Close()
	}
}

// stalledLogin ignores the request's context, as client-go does while a login command runs.
type stalledLogin struct{}

func (stalledLogin) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(5 * time.Second)
	return nil, os.ErrClosed
}

func TestTheTimeoutCoversTheLogin(t *testing.T) {
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(&rest.Config{Host: "127.0.0.1:1", Transport: stalledLogin{}}))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := (&Hub{client}).Read(ctx, anyFleet, nil); err == nil || !strings.Contains(err.Error(), "login command") {
		t.Errorf("got %v", err)
	}
}
