package status

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// checkSecret returns the server and name by which Applications reach the cluster.
func (c *Cluster) checkSecret(wanted *hub.Cluster, actual *live.Secret, now time.Time) (server, name string) {
	if actual == nil {
		c.Secret = "missing"
		c.problem("Secret %s is not on the hub, or lacks the cluster label", wanted.SecretName)
		return wanted.Server.Text, wanted.Name.Text
	}
	c.Secret = "ok"
	outdated := func(format string, args ...any) {
		c.Secret = "outdated"
		c.problem(format, args...)
	}
	server, name = string(actual.Data.Server), string(actual.Data.Name)
	for _, key := range slices.Sorted(maps.Keys(wanted.Labels)) {
		have, present := actual.Labels[key]
		want := wanted.Labels[key]
		isCompared := want.IsKnown() && !strings.HasPrefix(key, eso.KeyPrefix)
		if isCompared && (!present || have != want.Text) {
			outdated("label %s is %q, and the roster says %q", key, have, want.Text)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(actual.Labels)) {
		if _, known := wanted.Labels[key]; !known && !live.IsAddedOnHub(key) {
			outdated("label %s is not in the roster, but selectors still match on it", key)
		}
	}
	if paused := actual.Annotations[argocd.SkipReconcileAnnotation] == "true"; paused != wanted.IsPaused() {
		outdated("skip-reconcile is %t, and the roster says %t; is --hub right?", paused, !paused)
	}
	differs := func(want hub.Value, have string) bool { return want.IsKnown() && have != want.Text }
	if differs(wanted.Server, server) || differs(wanted.Name, name) {
		// The message quotes neither, since a stored value could be anything.
		outdated("the Secret's name or server differs from the roster")
	}

	var config argocd.ClusterConfig
	if text := actual.Data.Config; len(text) > 0 && json.Unmarshal(text, &config) != nil {
		c.Secret = "unreadable"
		c.problem("Argo CD cannot decode the Secret's config, which can stall every ApplicationSet")
		return server, name
	}
	c.checkExpiry("token", tokenExpiry(config.BearerToken), now)
	c.checkExpiry("client certificate", certificateExpiry(config.TLS.CertData, false), now)
	c.checkExpiry("CA", certificateExpiry(config.TLS.CAData, true), now)
	return server, name
}

func (c *Cluster) checkExpiry(what string, at, now time.Time) {
	if at.IsZero() {
		return
	}
	at = at.UTC()
	if c.Expires == nil || at.Before(*c.Expires) {
		c.Expires = &at
	}
	if at.Before(now) {
		c.problem("its %s expired at %s", what, at.Format(time.RFC3339))
	} else if at.Sub(now) < expiryNotice {
		c.Warnings = append(c.Warnings, "its "+what+" expires at "+at.Format(time.RFC3339))
	}
}

// tokenExpiry is zero for a token that is not a JWT, or never expires.
func tokenExpiry(token string) time.Time {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return time.Time{}
	}
	var claims struct{ Exp float64 }
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return time.Time{}
	}
	const implausible = 1e11 // seconds, which is after the year 5000
	if claims.Exp <= 0 || claims.Exp >= implausible {
		return time.Time{}
	}
	return time.Unix(int64(claims.Exp), 0)
}

// certificateExpiry returns when the first certificate expires. For a CA bundle it returns the latest expiry,
// because one valid CA is enough.
func certificateExpiry(data []byte, bundle bool) (at time.Time) {
	for block, rest := pem.Decode(data); block != nil && (bundle || at.IsZero()); block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil && certificate.NotAfter.After(at) {
			at = certificate.NotAfter
		}
	}
	return at
}
