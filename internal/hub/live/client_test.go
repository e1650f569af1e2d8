package live

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

func connect(t *testing.T, server, users string) (*Client, error) {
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
		{"/apis/argoproj.io/", http.StatusNotFound, "404 page not found", "<nil>"}, // as without the CRD
		{"/api/", http.StatusNotFound, "404 page not found", "could not find"},
		{"/", http.StatusOK, "{}", "not a Kubernetes list"},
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
		if _, err := hub.Read(t.Context(), "argocd"); !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%d for %s: want %s, got %v", c.code, c.path, c.says, err)
		}
		server.Close()
	}
}

func TestReadMakesThreeListCallsAtAnySize(t *testing.T) {
	for _, size := range []int{1, 1000} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				t.Errorf("got a %s request", r.Method)
			}
			calls.Add(1)
			fmt.Fprintf(w, `{"kind":"List","items":[{}%s]}`, strings.Repeat(",{}", size-1))
		}))
		defer server.Close()
		hub, err := connect(t, server.URL, "")
		if err != nil {
			t.Fatal(err)
		}
		state, err := hub.Read(t.Context(), "argocd")
		if err != nil || len(state.Applications) != size || calls.Load() != 3 {
			t.Errorf("for %d objects of each kind: %d calls, and the error %v", size, calls.Load(), err)
		}
	}
}

// stalledLogin ignores the request's context, as client-go does while a login command runs.
type stalledLogin struct{}

func (stalledLogin) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(5 * time.Second)
	return nil, os.ErrClosed
}

func TestTheTimeoutCoversTheCredentialPlugin(t *testing.T) {
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(&rest.Config{Host: "127.0.0.1:1", Transport: stalledLogin{}}))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := (&Client{client}).Read(ctx, "argocd"); err == nil || !strings.Contains(err.Error(), "credential plugin") {
		t.Errorf("got %v", err)
	}
}

func TestListSendsItsSelectors(t *testing.T) {
	var asked atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.RequestURI())
		fmt.Fprint(w, `{"kind":"List","items":[]}`)
	}))
	defer server.Close()
	hub, err := connect(t, server.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	for want, q := range map[string]Query{
		"/api/v1/namespaces/n/secrets?labelSelector=a%3Db": {APIVersion: "v1", Resource: "secrets", LabelSelector: "a=b"},
		"/api/v1/namespaces/n/events?fieldSelector=a%3Db":  {APIVersion: "v1", Resource: "events", FieldSelector: "a=b"},
		"/apis/g.test/v1/namespaces/n/things":              {APIVersion: "g.test/v1", Resource: "things"},
	} {
		q.Namespace = "n"
		b := hub.NewBatch(t.Context())
		List(b, new([]Object), q)
		if err := b.Wait(); err != nil || asked.Load() != want {
			t.Errorf("want %s, got %v and the error %v", want, asked.Load(), err)
		}
	}
}
