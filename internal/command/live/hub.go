// Package live compares a roster with a running hub. It only ever lists, and never reports a credential.
package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one auth-provider that kubectl still has
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
)

// Hub is a connection to a hub's API server.
type Hub struct{ client rest.Interface }

// Connect finds the hub as kubectl would. Either argument may be empty.
func Connect(kubeconfig, context string) (*Hub, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = kubeconfig, nil // migrating would write to the user's files
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there is no kubeconfig for the hub, or it has no current context; pass --kubeconfig or --context, or set KUBECONFIG")
	} else if err != nil {
		return nil, withoutLogins(err)
	}
	config = dynamic.ConfigFor(config)
	config.WarningHandler, config.QPS = rest.NoWarnings{}, -1
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, withoutLogins(err)
	}
	return &Hub{client}, nil
}

var userInfo = regexp.MustCompile(`[^\s"/]+@`)

// withoutLogins cuts what client-go quotes from a bad kubeconfig: every entry of a list that
// repeats a name, tokens included, and the password in a URL.
func withoutLogins(err error) error {
	text, _, _ := strings.Cut(err.Error(), " in list: ")
	if strings.Contains(text, "URL") || strings.Contains(text, "proxy-url") {
		text = userInfo.ReplaceAllString(text, "***@")
	}
	return errors.New(text)
}

// Snapshot is what a hub holds in Argo CD's namespace, and in any other that Roster emits into.
type Snapshot struct {
	ExternalSecrets []ExternalSecret
	Events          []Event
	Secrets         []Secret
	Applications    []Application
}

// ExternalSecret is the part of one that is compared.
type ExternalSecret struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              document.Object `json:"spec"`
	Status            struct {
		Conditions []struct{ Type, Status, Message string } `json:"conditions"`
		Synced     string                                   `json:"syncedResourceVersion"`
	} `json:"status"`
}

// Event is a warning about an ExternalSecret.
type Event struct {
	About struct {
		UID string `json:"uid"`
	} `json:"involvedObject"`
	Message string    `json:"message"`
	Last    time.Time `json:"lastTimestamp"`
}

// Secret is a cluster Secret.
type Secret struct {
	metav1.ObjectMeta `json:"metadata"`
	Data              map[string][]byte `json:"data"`
}

// Application is the part of one that is looked at.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Destination struct{ Server, Name string } `json:"destination"`
	} `json:"spec"`
	Status struct {
		Health, Sync struct{ Status string }
	} `json:"status"`
}

// Read makes four list calls, and two more for each further namespace, however large the fleet is.
func (h *Hub) Read(ctx context.Context, f *fleet.Fleet, otherNamespaces []string) (*Snapshot, error) {
	var s Snapshot
	r := reader{Hub: h, ctx: ctx}
	list(&r, &s.Secrets, "/api/v1", f.Namespace, "secrets", "labelSelector", fleet.TypeLabel+"=cluster")
	list(&r, &s.Applications, "/apis/argoproj.io/v1alpha1", f.Namespace, "applications")
	for _, namespace := range append([]string{f.Namespace}, otherNamespaces...) {
		list(&r, &s.ExternalSecrets, "/apis/external-secrets.io/"+f.ExternalSecretsVersion, namespace, "externalsecrets")
		list(&r, &s.Events, "/api/v1", namespace, "events", "fieldSelector", "type=Warning,involvedObject.kind=ExternalSecret")
	}
	// A login command does not heed the context, and may be waiting for a browser.
	done := make(chan struct{})
	go func() { r.calls.Wait(); close(done) }()
	select {
	case <-done:
		return &s, r.err
	case <-ctx.Done():
		return nil, fmt.Errorf("the hub, or the kubeconfig's login command, has not answered: %w", ctx.Err())
	}
}

// errDenied is wrapped by an error that trying again will not mend.
var errDenied = errors.New("the hub refuses this login")

type reader struct {
	*Hub
	ctx   context.Context
	calls sync.WaitGroup
	mutex sync.Mutex
	err   error
}

func list[T any](r *reader, into *[]T, api, namespace, resource string, selector ...string) {
	r.calls.Go(func() {
		request := r.client.Get().AbsPath(path.Join(api, "namespaces", namespace, resource)).SetHeader("Accept", "application/json")
		if len(selector) > 0 {
			request.Param(selector[0], selector[1])
		}
		var page struct {
			Kind  string
			Items []T
		}
		body, err := request.Do(r.ctx).Raw()
		switch {
		case apierrors.IsNotFound(err) && strings.HasPrefix(api, "/apis/"): // the CRD is not installed, so there are none
			err = nil
		case apierrors.IsForbidden(err):
			err = fmt.Errorf("%w; deploy/status-role.yaml has the Role that status needs", errDenied)
		case apierrors.IsUnauthorized(err):
			err = fmt.Errorf("%w; it is wrong, or has expired", errDenied)
		case err == nil && (json.Unmarshal(body, &page) != nil || !strings.HasSuffix(page.Kind, "List")): // its error could quote a Secret
			err = errors.New("the answer is not a list of them")
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if *into = append(*into, page.Items...); err != nil && r.err == nil {
			r.err = fmt.Errorf("cannot list %s in namespace %s: %w", resource, namespace, err)
		}
	})
}
