package live

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/core/argoconfig"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

const skipReconcile = "argocd.argoproj.io/skip-reconcile"

// checkSecret gives the server and name by which Applications reach the cluster.
func (c *Cluster) checkSecret(wanted *registry.Cluster, live *Secret, now time.Time) (server, name string) {
	if live == nil {
		c.Secret = "missing"
		c.problem("Secret %s is not on the hub, or lacks the cluster label", wanted.SecretName)
		return wanted.Server, wanted.Name
	}
	c.Secret = "ok"
	outdated := func(format string, args ...any) { c.Secret = "outdated"; c.problem(format, args...) }
	server, name = string(live.Data["server"]), string(live.Data["name"])
	for _, key := range slices.Sorted(maps.Keys(wanted.Labels)) {
		if have, present := live.Labels[key]; (!present || have != wanted.Labels[key]) && !unknown.In(wanted.Labels[key]) && !strings.HasPrefix(key, registry.ESOPrefix) {
			outdated("label %s is %q, and the roster says %q", key, have, wanted.Labels[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(live.Labels)) {
		othersOwn := strings.HasPrefix(key, registry.ESOPrefix) || strings.HasPrefix(key, "argocd.argoproj.io/") || key == "app.kubernetes.io/instance"
		if _, known := wanted.Labels[key]; !known && !othersOwn {
			outdated("label %s is not in the roster, and selectors see it all the same", key)
		}
	}
	if paused := live.Annotations[skipReconcile] == "true"; paused != (wanted.Annotations[skipReconcile] == "true") {
		outdated("skip-reconcile is %t, and the roster says %t; is --hub right?", paused, !paused)
	}
	// Not quoted: a stored value could be anything.
	if !unknown.In(wanted.Server) && server != wanted.Server || !unknown.In(wanted.Name) && name != wanted.Name {
		outdated("the Secret's name or server is not the roster's")
	}

	var config argoconfig.Config
	if text := live.Data["config"]; len(text) > 0 && json.Unmarshal(text, &config) != nil {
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
	if at = at.UTC(); c.Expires == nil || at.Before(*c.Expires) {
		c.Expires = &at
	}
	if at.Before(now) {
		c.problem("its %s expired at %s", what, at.Format(time.RFC3339))
	} else if at.Sub(now) < expiryNotice {
		c.Warnings = append(c.Warnings, "its "+what+" expires at "+at.Format(time.RFC3339))
	}
}

// tokenExpiry is zero for a token that is no JWT, or never expires.
func tokenExpiry(token string) time.Time {
	var claims struct{ Exp float64 }
	if parts := strings.Split(token, "."); len(parts) == 3 {
		if payload, err := base64.RawURLEncoding.DecodeString(parts[1]); err == nil && json.Unmarshal(payload, &claims) == nil && claims.Exp > 0 && claims.Exp < 1e11 {
			return time.Unix(int64(claims.Exp), 0)
		}
	}
	return time.Time{}
}

// certificateExpiry is that of the first certificate, or for a bundle of authorities the last, as any one will do.
func certificateExpiry(data []byte, bundle bool) (at time.Time) {
	for block, rest := pem.Decode(data); block != nil && (bundle || at.IsZero()); block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil && certificate.NotAfter.After(at) {
			at = certificate.NotAfter
		}
	}
	return at
}
