// Package status compares a roster with a running hub. It only lists objects, and never reports a credential.
package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Status is the result of comparing a roster with a hub. Scripts rely on its JSON keys.
type Status struct {
	OK          bool            `json:"ok"`
	Clusters    []*Cluster      `json:"clusters"`
	Access      []*Access       `json:"access"`
	Releases    []*Release      `json:"releases"`
	Unknown     []UnknownSecret `json:"unknownSecrets"`
	Terminating []Terminating   `json:"terminating"`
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

// UnknownSecret is a cluster Secret that is not in the roster.
type UnknownSecret struct {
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
	status := &Status{Clusters: []*Cluster{}, Terminating: []Terminating{}}
	externals, clusters := newExternalSecrets(s), hub.RosterClusters(r.Result)
	byServer, byName := map[string]*Cluster{}, map[string]*Cluster{}
	manifests := lists.KeyBy(r.Manifests, func(m generator.Manifest) *fleet.Cluster { return m.Cluster })
	for _, wanted := range clusters {
		c := &Cluster{Name: wanted.Key, Paused: wanted.Entry.SkipReconcile && !wanted.Entry.Unmanaged, Health: newHealth()}
		if wanted.Kind == "ExternalSecret" {
			c.ExternalSecret = externals.check(manifests[wanted.Entry], &c.Health)
		}
		server, name := c.checkSecret(wanted, s.SecretOf(wanted), now)
		byServer[strings.TrimRight(server, "/")], byName[name] = c, c
		status.Clusters = append(status.Clusters, c)
	}
	status.Unknown = lists.Map(s.SecretsOtherThan(clusters), func(secret *live.Secret) UnknownSecret {
		return UnknownSecret{Secret: secret.Name, Name: string(secret.Data.Name)}
	})
	byName[hub.Local.Key] = cmp.Or(byName[hub.Local.Key], byServer[fleet.InClusterServer])
	status.countApplications(s.Applications, byServer, byName, now)

	slices.SortFunc(status.Clusters, func(a, b *Cluster) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(status.Unknown, func(a, b UnknownSecret) int { return cmp.Compare(a.Secret, b.Secret) })
	status.Access, status.Releases = accessStates(r, externals), releaseStates(r, s.Applications)
	status.OK = status.Problems() == 0
	return status
}

func (s *Status) countApplications(all []*live.Object, byServer, byName map[string]*Cluster, now time.Time) {
	unhealthy := map[*Cluster][]string{}
	for _, a := range all {
		destination := object.Texts(a.Spec, "destination")
		c := byName[destination["name"]]
		if destination["server"] != "" {
			c = byServer[strings.TrimRight(destination["server"], "/")]
		}
		// On a paused cluster, no deletion ever finishes.
		isPaused := c != nil && c.Paused
		if since := a.DeletionTimestamp; since != nil && (isPaused || now.Sub(since.Time) > stuckAfter) {
			s.Terminating = append(s.Terminating, Terminating{Name: a.Name, Since: since.UTC(), Finalizers: a.Finalizers})
		}
		if c == nil {
			continue
		}
		c.Applications++
		switch health := a.Status.Health.Status; {
		case health == "Healthy":
			c.Healthy++
		case health != "Suspended" && !isPaused:
			unhealthy[c] = append(unhealthy[c], a.Name+" is "+cmp.Or(health, "not yet reconciled"))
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
