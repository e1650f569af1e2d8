// Package status compares a roster with a running hub. It only lists objects, and never reports a credential.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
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

// Status is the result of comparing a roster with a hub. Scripts rely on its JSON keys.
type Status struct {
	OK          bool          `json:"ok"`
	Clusters    []*Cluster    `json:"clusters"`
	Access      []*Access     `json:"access"`
	Releases    []*Release    `json:"releases"`
	Unknown     []Stranger    `json:"unknownSecrets"`
	Terminating []Terminating `json:"terminating"`
	// Pending is what the hub has yet to apply. Only Wait looks for it, once nothing else is wrong.
	Pending []reconcile.Difference `json:"pending,omitempty"`
	// ApplicationSetsUnread says that Wait may not list ApplicationSets, and so did not compare them.
	ApplicationSetsUnread bool `json:"applicationSetsUnread,omitempty"`
}

// Health lists the problems of one object. A warning fails the run only with --strict.
type Health struct {
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`
}

func (h *Health) problem(format string, args ...any) {
	h.Problems = append(h.Problems, fmt.Sprintf(format, args...))
}

func newHealth() Health { return Health{Problems: []string{}, Warnings: []string{}} }

// Cluster is the state of one registration.
type Cluster struct {
	Name           string     `json:"name"`
	ExternalSecret string     `json:"externalSecret,omitempty"` // ready, pending, failing, outdated or missing
	Secret         string     `json:"secret"`                   // ok, outdated, unreadable or missing
	Expires        *time.Time `json:"expires,omitempty"`        // of its token or a certificate, whichever is first
	Paused         bool       `json:"paused,omitempty"`
	Applications   int        `json:"applications"`
	Healthy        int        `json:"healthy"`
	Health
}

// Stranger is a cluster Secret that is not in the roster.
type Stranger struct {
	Secret string `json:"secret"`
	Name   string `json:"name"`
}

// Terminating is an Application whose deletion does not finish.
type Terminating struct {
	Name       string    `json:"name"`
	Since      time.Time `json:"since"`
	Finalizers []string  `json:"finalizers"`
}

const (
	stuckAfter   = 2 * time.Minute
	expiryNotice = 14 * 24 * time.Hour
)

// Compare compares a snapshot with a valid roster.
func Compare(r *tree.Revision, s *Snapshot, now time.Time) *Status {
	status := &Status{Clusters: []*Cluster{}, Unknown: []Stranger{}, Terminating: []Terminating{}}
	secrets := map[string]*Secret{}
	for i := range s.Secrets {
		secrets[s.Secrets[i].Name] = &s.Secrets[i]
	}
	externals := newExternalSecrets(s)
	byServer, byName := map[string]*Cluster{}, map[string]*Cluster{}
	manifests := map[*fleet.Cluster]generator.Manifest{}
	for _, manifest := range r.Manifests {
		manifests[manifest.Cluster] = manifest
	}
	for _, wanted := range hub.RosterClusters(r.Result) {
		c := &Cluster{Name: wanted.Key, Paused: wanted.Entry.SkipReconcile && !wanted.Entry.Unmanaged, Health: newHealth()}
		if wanted.Kind == "ExternalSecret" {
			c.ExternalSecret = externals.check(manifests[wanted.Entry], &c.Health)
		}
		if wanted.Entry.Unmanaged {
			wanted.SecretName = cmp.Or(secretRegistering(wanted, s.Secrets), wanted.SecretName)
		}
		server, name := c.checkSecret(wanted, secrets[wanted.SecretName], now)
		byServer[strings.TrimRight(server, "/")], byName[name] = c, c
		delete(secrets, wanted.SecretName)
		status.Clusters = append(status.Clusters, c)
	}
	for _, secret := range secrets {
		status.Unknown = append(status.Unknown, Stranger{Secret: secret.Name, Name: string(secret.Data["name"])})
	}
	byName[hub.Local.Key] = cmp.Or(byName[hub.Local.Key], byServer[fleet.InClusterServer])
	status.countApplications(s.Applications, byServer, byName, now)

	slices.SortFunc(status.Clusters, func(a, b *Cluster) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(status.Unknown, func(a, b Stranger) int { return cmp.Compare(a.Secret, b.Secret) })
	status.Access, status.Releases = accessStates(r, externals), releaseStates(r, s.Applications)
	status.OK = status.Problems() == 0
	return status
}

func (s *Status) countApplications(all []Application, byServer, byName map[string]*Cluster, now time.Time) {
	unhealthy := map[*Cluster][]string{}
	for _, a := range all {
		c := byName[a.Spec.Destination.Name]
		if a.Spec.Destination.Server != "" {
			c = byServer[strings.TrimRight(a.Spec.Destination.Server, "/")]
		}
		// On a paused cluster, no deletion ever finishes.
		if since := a.DeletionTimestamp; since != nil && (now.Sub(since.Time) > stuckAfter || c != nil && c.Paused) {
			s.Terminating = append(s.Terminating, Terminating{Name: a.Name, Since: since.UTC(), Finalizers: a.Finalizers})
		}
		if c == nil {
			continue
		}
		if c.Applications++; a.Status.Health.Status == "Healthy" {
			c.Healthy++
		} else if a.Status.Health.Status != "Suspended" && !c.Paused {
			unhealthy[c] = append(unhealthy[c], a.Name+" is "+cmp.Or(a.Status.Health.Status, "not yet reconciled"))
		}
	}
	for c, states := range unhealthy {
		const most = 3
		if len(states) > most {
			states = append(states[:most], fmt.Sprintf("%d more are not Healthy", len(states)-most))
		}
		c.problem("Application %s", strings.Join(states, ", "))
	}
}

// Problems counts the things that are wrong.
func (s *Status) Problems() int {
	count := len(s.Terminating) + len(s.Pending)
	for _, c := range s.Clusters {
		count += min(1, len(c.Problems))
	}
	for _, a := range s.Access {
		count += len(a.Problems)
	}
	for _, r := range s.Releases {
		count += len(r.Problems)
	}
	return count
}

// Warns reports whether there are warnings, which fail the run only with --strict.
func (s *Status) Warns() bool {
	return len(s.Unknown) > 0 || slices.ContainsFunc(s.Clusters, func(c *Cluster) bool { return len(c.Warnings) > 0 })
}
