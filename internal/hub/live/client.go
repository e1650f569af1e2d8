// Package live reads a running hub. It only lists objects, and no error of it quotes a credential.
package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one auth-provider that kubectl still has
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/argocd-roster/roster/internal/core/mask"
)

// Client is a connection to a hub's API server.
type Client struct{ rest rest.Interface }

// Connect finds the hub as kubectl would. Either argument may be empty.
func Connect(kubeconfig, context string) (*Client, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = kubeconfig, nil // migrating would write to the user's files
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules,
		&clientcmd.ConfigOverrides{CurrentContext: context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there is no kubeconfig for the hub, or it has no current context; " +
			"pass --kubeconfig or --context, or set KUBECONFIG")
	}
	if err != nil {
		return nil, withoutCredentials(err)
	}
	config = dynamic.ConfigFor(config)
	config.WarningHandler, config.QPS = rest.NoWarnings{}, -1
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, withoutCredentials(err)
	}
	return &Client{client}, nil
}

// withoutCredentials removes the credentials that client-go quotes from a bad kubeconfig: the entries of a list with a
// duplicate name, including their tokens, and the password in a URL.
func withoutCredentials(err error) error {
	text, _, _ := strings.Cut(err.Error(), " in list: ")
	return errors.New(mask.URLs(text))
}

// ErrDenied marks an error that a retry will not fix.
var ErrDenied = errors.New("the hub rejects these credentials")

// Batch is a group of list calls that run at the same time.
type Batch struct {
	client *Client
	ctx    context.Context
	calls  errgroup.Group
	mutex  sync.Mutex // guards the results, since the calls for several namespaces append to the same list
}

// NewBatch returns an empty batch. Add calls with List, and then call Wait.
func (c *Client) NewBatch(ctx context.Context) *Batch { return &Batch{client: c, ctx: ctx} }

// Wait returns when every call has ended, or the context has.
func (b *Batch) Wait() error {
	// A credential plugin ignores the context and may be waiting for a browser, so Wait alone could block for ever.
	done := make(chan error, 1)
	go func() { done <- b.calls.Wait() }()
	select {
	case err := <-done:
		return err
	case <-b.ctx.Done():
		return fmt.Errorf("the hub, or the kubeconfig's credential plugin, has not answered: %w", b.ctx.Err())
	}
}

// Query is one list call.
type Query struct {
	APIVersion, Resource, Namespace string
	LabelSelector, FieldSelector    string
}

// List starts one list call.
func List[T any](b *Batch, into *[]T, q Query) {
	b.calls.Go(func() error {
		items, err := list[T](b.ctx, b.client, q)
		if err != nil {
			return fmt.Errorf("cannot list %s in namespace %s: %w", q.Resource, q.Namespace, err)
		}
		b.mutex.Lock()
		defer b.mutex.Unlock()
		*into = append(*into, items...)
		return nil
	})
}

// list decodes the response itself. The dynamic client would build a map of every field, and its error for a
// response without a kind quotes the whole body, which may hold Secrets.
func list[T any](ctx context.Context, c *Client, q Query) ([]T, error) {
	prefix, isCustom := "/api", strings.Contains(q.APIVersion, "/")
	if isCustom {
		prefix = "/apis"
	}
	options := &metav1.ListOptions{LabelSelector: q.LabelSelector, FieldSelector: q.FieldSelector}
	body, err := c.rest.Get().
		AbsPath(prefix, q.APIVersion, "namespaces", q.Namespace, q.Resource).
		SpecificallyVersionedParams(options, metav1.ParameterCodec, metav1.SchemeGroupVersion).
		SetHeader("Accept", "application/json").
		Do(ctx).Raw()
	switch {
	case apierrors.IsNotFound(err) && isCustom: // the CRD is not installed, so there are none
		return nil, nil
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("%w; deploy/status-role.yaml has the Role that Roster needs", ErrDenied)
	case apierrors.IsUnauthorized(err):
		return nil, fmt.Errorf("%w; they are wrong or have expired", ErrDenied)
	case err != nil:
		return nil, err
	}
	var response struct {
		Kind  string
		Items []T
	}
	if json.Unmarshal(body, &response) != nil || !strings.HasSuffix(response.Kind, "List") {
		return nil, errors.New("the response is not a Kubernetes list") // the decoder's error could quote a Secret
	}
	return response.Items, nil
}
