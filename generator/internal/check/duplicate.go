package check

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// firstUses remembers the first object that used each key.
type firstUses[K comparable, T any] map[K]*T

// claim records that holder uses the key. It returns the object that used it first, or nil.
func (seen firstUses[K, T]) claim(key K, holder *T) *T {
	first := seen[key]
	if first == nil {
		seen[key] = holder
	}
	return first
}

// serverKey identifies an API server. Two clusters with equal keys are the same cluster.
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
	return serverKey{address: argocd.NormalizeServer(c.Server.Text)}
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
	type byName = firstUses[string, fleet.Cluster]
	names, secrets, externalSecrets, servers := byName{}, byName{}, byName{}, firstUses[serverKey, fleet.Cluster]{}
	for _, c := range f.Clusters {
		if c.Name == "" {
			continue
		}
		sameName := names.claim(c.Name, c)
		sameSecret := secrets.claim(c.SecretName, c)
		sameOwner := externalSecrets.claim(c.ExternalSecretName, c)
		switch {
		case sameName != nil:
			found.Add(finding.DuplicateName, c.Source.Locate("name"), "two clusters are named %q", c.Name).
				Also(sameName.Source.Locate("name")).Hint("rename one, or remove it if it is a copy")
		case sameSecret != nil:
			found.Add(finding.DuplicateSecretName, secretNameAt(c),
				"%q and %q both use the Secret %q", sameSecret.Name, c.Name, c.SecretName).
				Also(secretNameAt(sameSecret)).Hint("give each its own secretName")
		case sameOwner != nil:
			found.Add(finding.DuplicateSecretName, c.Source.Locate("externalSecretName"),
				"%q and %q both use the ExternalSecret %q", sameOwner.Name, c.Name, c.ExternalSecretName).
				Also(sameOwner.Source.Locate("externalSecretName")).Hint("give each its own externalSecretName")
		}
		coveredByHubRule := f.Hub != "" && c.InCluster()
		if key := serverOf(c); key != (serverKey{}) && !coveredByHubRule {
			if first := servers.claim(key, c); first != nil {
				found.Add(finding.DuplicateServer, serverAt(c), "%q and %q have the same server", first.Name, c.Name).
					Also(serverAt(first)).Hint("register a server once: Argo CD would pick either entry's credentials at random")
			}
		}
	}
}
