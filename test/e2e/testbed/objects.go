package testbed

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Resource is a kind of object, as the API server names it.
type Resource = schema.GroupVersionResource

// The resources that tests look at.
var (
	Applications    = Resource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}
	ApplicationSets = Resource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applicationsets"}
	CRDs            = Resource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	Deployments     = Resource{Group: "apps", Version: "v1", Resource: "deployments"}
	Events          = Resource{Version: "v1", Resource: "events"}
	ExternalSecrets = Resource{Group: "external-secrets.io", Version: "v1", Resource: "externalsecrets"}
	Secrets         = Resource{Version: "v1", Resource: "secrets"}

	clusterSecretStores = Resource{Group: "external-secrets.io", Version: "v1", Resource: "clustersecretstores"}
)

// Ref names one object in a cluster.
type Ref struct {
	cluster         *Cluster
	resource        Resource
	namespace, name string
}

// Ref names an object, which need not exist.
func (c *Cluster) Ref(resource Resource, namespace, name string) Ref {
	return Ref{c, resource, namespace, name}
}

func (r Ref) String() string { return r.resource.Resource + " " + r.namespace + "/" + r.name }

// Get reads an object into any type that its JSON fits.
func Get[T any](r Ref) (T, error) {
	object, err := r.cluster.client.Resource(r.resource).Namespace(r.namespace).Get(context.Background(), r.name, metav1.GetOptions{})
	if err != nil {
		var none T
		return none, err
	}
	return decode[T](object)
}

// List reads all the objects of one kind in a namespace.
func List[T any](c *Cluster, resource Resource, namespace string) ([]T, error) {
	return list[T](c, resource, namespace, metav1.ListOptions{})
}

// Select is List for the objects that match a label selector. It reads the API server's cache, which may be a
// moment behind: a read from etcd decodes every object of the kind, and that is too slow for many tests that poll.
func Select[T any](c *Cluster, resource Resource, namespace, selector string) ([]T, error) {
	return list[T](c, resource, namespace, metav1.ListOptions{LabelSelector: selector, ResourceVersion: "0"})
}

func list[T any](c *Cluster, resource Resource, namespace string, options metav1.ListOptions) ([]T, error) {
	list, err := c.client.Resource(resource).Namespace(namespace).List(context.Background(), options)
	if err != nil {
		return nil, err
	}
	return decode[[]T](list.Items)
}

// Await waits until the object exists and passes every check, and returns it.
func Await[T any](t testing.TB, r Ref, checks ...func(T) error) T {
	t.Helper()
	var object T
	Eventually(t, func() (err error) {
		if object, err = Get[T](r); err != nil {
			return err
		}
		for _, check := range checks {
			if err := check(object); err != nil {
				return fmt.Errorf("%s: %w", r, err)
			}
		}
		return nil
	})
	return object
}

// Create creates the object, and returns the API server's refusal, as of a field that it does not know.
func (r Ref) Create(object map[string]any) error {
	_, err := r.cluster.client.Resource(r.resource).Namespace(r.namespace).Create(context.Background(),
		&unstructured.Unstructured{Object: object}, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	return err
}

// Patch applies a JSON merge patch.
func (r Ref) Patch(t testing.TB, patch string) {
	t.Helper()
	must(t, r.patch(patch))
}

func (r Ref) patch(patch string) error {
	_, err := r.cluster.client.Resource(r.resource).Namespace(r.namespace).
		Patch(context.Background(), r.name, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}

func decode[T any](from any) (T, error) {
	var to T
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, &to)
	}
	return to, err
}

// Condition is an entry in an object's status.conditions.
type Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Conditioned is any object, seen as its metadata and conditions.
type Conditioned struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Conditions []Condition `json:"conditions"`
	} `json:"status"`
}

// Condition returns the condition of that type, or the zero Condition.
func (o Conditioned) Condition(conditionType string) Condition {
	for _, condition := range o.Status.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}
	return Condition{}
}

// Ready is a check for Await.
func Ready(o Conditioned) error {
	if ready := o.Condition("Ready"); ready.Status != "True" {
		return fmt.Errorf("not Ready: %s", ready.Message)
	}
	return nil
}
