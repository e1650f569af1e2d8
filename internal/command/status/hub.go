// Package status compares a roster with a running hub. It only lists objects, and never reports a credential.
package status

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// Hub is the hub that a roster is compared with.
type Hub struct{ Client *live.Client }

// Snapshot is what a hub holds in Argo CD's namespace, and in any other that Roster emits into.
type Snapshot struct {
	ExternalSecrets []ExternalSecret
	Events          []Event
	Secrets         []Secret
	Applications    []Application
}

// ExternalSecret has the fields of a live ExternalSecret that are compared.
type ExternalSecret struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              object.Object `json:"spec"`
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

// Application has the fields of a live Application that are checked.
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
	b := h.Client.NewBatch(ctx)
	live.List(b, &s.Secrets, "/api/v1", f.Namespace, "secrets", "labelSelector", fleet.TypeLabel+"=cluster")
	live.List(b, &s.Applications, live.ArgoCDAPI, f.Namespace, "applications")
	for _, namespace := range append([]string{f.Namespace}, otherNamespaces...) {
		live.List(b, &s.ExternalSecrets, "/apis/external-secrets.io/"+f.ExternalSecretsVersion, namespace, "externalsecrets")
		live.List(b, &s.Events, "/api/v1", namespace, "events", "fieldSelector", "type=Warning,involvedObject.kind=ExternalSecret")
	}
	if err := b.Wait(); err != nil {
		return nil, err
	}
	return &s, nil
}
