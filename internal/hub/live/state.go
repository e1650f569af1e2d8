package live

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Origin is that of an object that only the live hub shows.
var Origin = hub.Origin{Kind: hub.FromElsewhere, Locator: &source.Node{Pos: diag.Position{File: "the hub"}}}

// State is what a hub holds in Argo CD's namespace.
type State struct {
	Secrets         []*Secret
	ApplicationSets []*Object
	Applications    []*Object
	// HasApplicationSets is false if they were not listed.
	HasApplicationSets bool

	index                      sync.Once
	bySecret, byName, byServer map[string]*Secret
}

// Secret is a cluster Secret. Only status looks into its config, for the expiry of the credentials.
type Secret struct {
	metav1.ObjectMeta `json:"metadata"`
	Data              struct{ Name, Server, Project, Config []byte } `json:"data"`
}

// Object is an Application or an ApplicationSet.
type Object struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              object.Object `json:"spec"`
	Status            struct {
		Resources []Resource
		Health    struct{ Status string }
		Sync      struct {
			Status, Revision string
			Revisions        []string
		}
	} `json:"status"`
}

// Resource is an object that an Application tracks.
type Resource struct {
	kube.ResourceKey
	Hook                         bool
	RequiresPruning              bool // Argo CD has seen that it is no longer in the source
	RequiresDeletionConfirmation bool
	Status                       string // Synced or OutOfSync
}

// Read makes three list calls, however large the fleet is.
func (c *Client) Read(ctx context.Context, namespace string) (*State, error) {
	b := c.NewBatch(ctx)
	s := b.State(namespace, true)
	return s, b.Wait()
}

// State starts the calls for a state, which is complete when Wait has returned nil.
func (b *Batch) State(namespace string, withApplicationSets bool) *State {
	s := &State{HasApplicationSets: withApplicationSets}
	isCluster := fleet.TypeLabel + "=cluster"
	List(b, &s.Secrets, Query{APIVersion: "v1", Resource: "secrets", Namespace: namespace, LabelSelector: isCluster})
	List(b, &s.Applications, Query{APIVersion: argocd.APIVersion, Resource: "applications", Namespace: namespace})
	if withApplicationSets {
		List(b, &s.ApplicationSets, Query{APIVersion: argocd.APIVersion, Resource: "applicationsets", Namespace: namespace})
	}
	return s
}

// SecretOf returns a cluster's Secret, or nil. The tool that registers an unmanaged cluster names the Secret as it likes.
func (s *State) SecretOf(c *hub.Cluster) *Secret {
	s.index.Do(func() {
		s.bySecret = lists.KeyBy(s.Secrets, (*Secret).GetName)
		s.byName = lists.KeyBy(s.Secrets, func(secret *Secret) string { return string(secret.Data.Name) })
		s.byServer = lists.KeyBy(s.Secrets, func(secret *Secret) string {
			return strings.TrimRight(string(secret.Data.Server), "/")
		})
	})
	if c.Entry != nil && c.Entry.Unmanaged {
		return cmp.Or(s.byName[c.Name.Text], s.byServer[c.Address().Server], s.bySecret[c.SecretName])
	}
	return s.bySecret[c.SecretName]
}

// SecretsOtherThan returns the Secrets that belong to none of the clusters.
func (s *State) SecretsOtherThan(clusters []*hub.Cluster) []*Secret {
	known := lists.SetOf(lists.Map(clusters, s.SecretOf))
	return lists.Filter(s.Secrets, func(secret *Secret) bool { return !known[secret] })
}

// IsAddedOnHub reports a label that Argo CD or ESO puts on a cluster Secret.
func IsAddedOnHub(label string) bool {
	isArgoCDs := strings.HasPrefix(label, argocd.KeyPrefix) && label != fleet.TypeLabel
	return isArgoCDs || strings.HasPrefix(label, eso.KeyPrefix) || label == argocd.DefaultTrackingLabel
}

// Cluster returns the Secret as a cluster that another tool registers. An annotation can hold anything, and
// kubectl's holds the whole Secret, so all but the pause are unknown values.
func (s *Secret) Cluster() *hub.Cluster {
	c := &hub.Cluster{
		Node:       hub.Node{ID: hub.ID{Kind: "Secret", Namespace: s.Namespace, Name: s.Name}, Origin: Origin},
		SecretName: s.Name, Key: cmp.Or(string(s.Data.Name), s.Name),
		Name: hub.Known(string(s.Data.Name)), Project: hub.Known(string(s.Data.Project)),
		Labels: hub.KnownValues(s.Labels), Annotations: hub.Values{},
	}
	c.Server = hub.NewPlaceholder(hub.StoredValue, "server", c.Key).Value()
	if server, err := url.Parse(string(s.Data.Server)); err == nil && server.Host != "" {
		c.Server = hub.Known(mask.URL(string(s.Data.Server)))
	}
	for key := range s.Annotations {
		c.Annotations[key] = hub.NewPlaceholder(hub.StoredValue, "annotation-"+key, c.Key).Value()
	}
	delete(c.Annotations, argocd.SkipReconcileAnnotation)
	if isPaused, _ := strconv.ParseBool(s.Annotations[argocd.SkipReconcileAnnotation]); isPaused {
		c.Annotations[argocd.SkipReconcileAnnotation] = hub.Known("true")
	}
	return c
}

// DecisiveAnnotations are those of an Application or an ApplicationSet that decide what is deleted.
var DecisiveAnnotations = []string{
	argocd.SyncOptionsAnnotation, argocd.SkipReconcileAnnotation, argocd.DeletionApprovedAnnotation,
}

// Manifest returns the object as it would be written in git, with the annotations that decide its fate.
func (o *Object) Manifest(kind string) object.Object {
	annotations := object.Object{}
	for _, key := range DecisiveAnnotations {
		if value, present := o.Annotations[key]; present {
			annotations[key] = value
		}
	}
	metadata := object.Object{"name": o.Name, "namespace": o.Namespace}
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	if o.HasFinalizer() {
		metadata["finalizers"] = []any{argocd.ResourcesFinalizer}
	}
	spec := o.Spec
	if server := object.Get[string](spec, "destination", "server"); server != "" {
		spec = object.Patch(spec, object.At(mask.URL(server), "destination", "server"))
	}
	return object.Object{"apiVersion": argocd.APIVersion, "kind": kind, "metadata": metadata, "spec": spec}
}

// HasFinalizer reports whether the object has the resources finalizer.
func (o *Object) HasFinalizer() bool { return argocd.HasResourcesFinalizer(o.Finalizers) }

// Owner returns the name of the ApplicationSet that owns an Application, or "".
func (o *Object) Owner() string {
	isApplicationSet := func(r metav1.OwnerReference) bool { return r.Kind == argocd.KindApplicationSet }
	return lists.Find(o.OwnerReferences, isApplicationSet).Name
}

// SameSpec compares a spec, or a part of one, with its live form. Argo CD's controllers write objects back
// through Go types, which adds some empty fields and drops others.
func SameSpec(written, live any) bool {
	return bytes.Equal(object.Encode(withoutEmpty(written)), object.Encode(withoutEmpty(live)))
}

// withoutEmpty returns nil for a value that is empty all the way down.
func withoutEmpty(value any) any {
	switch typed := value.(type) {
	case object.Object:
		fields := object.Object{}
		for key, field := range typed {
			// `automated: {}` and `enabled: false` differ from their absence.
			matters := field != nil && (key == "automated" || key == "enabled")
			if rest := withoutEmpty(field); rest != nil || matters {
				fields[key] = rest
			}
		}
		value = fields
	case []any:
		value = lists.Map(typed, withoutEmpty)
	}
	if object.IsEmpty(value) || value == false {
		return nil
	}
	return value
}
