package check

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/address"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// firsts remembers the first holder of each key.
type firsts[K comparable, T any] map[K]*T

// claim gives the earlier holder of the key, if there is one.
func (seen firsts[K, T]) claim(key K, holder *T) *T {
	first := seen[key]
	if first == nil {
		seen[key] = holder
	}
	return first
}

// serverKey is equal for two clusters that are known to be one.
type serverKey struct {
	address string
	stored  fleet.Kubeconfig // or a reference to the server alone
}

func serverOf(c *fleet.Cluster) serverKey {
	if c.Server.Ref != nil {
		return serverKey{stored: fleet.Kubeconfig{Reference: *c.Server.Ref}}
	}
	if c.Server.Text == "" && c.Auth.Kubeconfig != nil {
		return serverKey{stored: *c.Auth.Kubeconfig}
	}
	return serverKey{address: address.Normal(c.Server.Text)}
}

func serverAt(c *fleet.Cluster) diag.Position {
	if at := c.Source.Locate("server"); at != c.Source.Locate() {
		return at
	}
	if c.Auth.Kubeconfig != nil {
		return c.Source.Locate("auth", "kubeconfig")
	}
	return c.Source.Locate("inCluster")
}

func duplicates(f *fleet.Fleet, found *finding.List) {
	type byName = firsts[string, fleet.Cluster]
	names, secrets, externalSecrets, servers := byName{}, byName{}, byName{}, firsts[serverKey, fleet.Cluster]{}
	for _, c := range f.Clusters {
		if c.Name == "" {
			continue
		}
		sameName, sameSecret, sameOwner := names.claim(c.Name, c), secrets.claim(c.SecretName, c), externalSecrets.claim(c.ExternalSecretName, c)
		switch {
		case sameName != nil:
			found.Error("duplicate-name", c.Source.Locate("name"), "two clusters are named %q", c.Name).
				Also(sameName.Source.Locate("name")).Hint("rename one, or remove it if it is a copy")
		case sameSecret != nil:
			found.Error("duplicate-secret-name", secretNameAt(c), "%q and %q both use the Secret %q", sameSecret.Name, c.Name, c.SecretName).
				Also(secretNameAt(sameSecret)).Hint("give each its own secretName")
		case sameOwner != nil:
			found.Error("duplicate-secret-name", c.Source.Locate("externalSecretName"),
				"%q and %q both use the ExternalSecret %q", sameOwner.Name, c.Name, c.ExternalSecretName).
				Also(sameOwner.Source.Locate("externalSecretName")).Hint("give each its own externalSecretName")
		}
		if key := serverOf(c); key != (serverKey{}) && (f.Hub == "" || !c.InCluster()) { // under a hub, that has its own rule
			if first := servers.claim(key, c); first != nil {
				found.Error("duplicate-server", serverAt(c), "%q and %q have the same server", first.Name, c.Name).
					Also(serverAt(first)).Hint("register a server once: Argo CD would pick either entry's credentials at random")
			}
		}
	}
}
