package resolve

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/core/source"
)

func access(n *source.Node, f *fleet.Fleet, found *finding.List) *fleet.Access {
	a := &fleet.Access{
		Name:           n.Get("name").Text(),
		Format:         n.Get("format").Text(),
		Select:         selection("access", n, f, found),
		Reuse:          n.Get("reuseArgoCDCredential").Bool(),
		AllowPlugins:   n.Get("allowCredentialPlugins").Bool(),
		SyncOptions:    n.Get("syncOptions").Texts(),
		ValuesTemplate: n.Get("values", "template").Text(),
		Source:         n,
	}
	switch {
	case a.Reuse && n.Has("auth"):
		found.Add(finding.ConflictingFields, n.LocateKey("auth"), "auth cannot be combined with reuseArgoCDCredential").
			Also(n.LocateKey("reuseArgoCDCredential")).Hint("remove one of them")
	case !a.Reuse && len(n.Get("auth").Entries()) == 0:
		found.Add(finding.MissingField, n.Pos, "access %q has no auth", a.Name).
			Hint("give it its own credentials under auth, or write reuseArgoCDCredential: true")
	}
	for _, whole := range []string{"config", "kubeconfig"} {
		if n.Get("auth").Has(whole) {
			found.Add(finding.ConflictingAuth, n.LocateKey("auth", whole),
				"auth.%s cannot be used in an access entry, because the server and CA come from the cluster", whole).
				Hint("refer to the token or certificate itself")
		}
	}
	for _, c := range selected(f, a.Select) {
		own := forCluster(n, c, found)
		g := &fleet.Grant{
			Cluster:         c,
			Namespace:       own.Get("namespace").Text(),
			SecretName:      own.Get("secretName").TextOr(a.Name),
			Store:           cmp.Or(store(own.Get("store")), c.Store),
			RefreshInterval: own.Get("refreshInterval").TextOr("1h"),
		}
		if a.Format == fleet.FormatKubeconfig && !own.Has("secretName") {
			g.SecretName += "-" + argocd.NormalizeName(c.Name)
		}
		values := &values{store: g.Store, found: found}
		g.Auth = values.auth(own.Get("auth"))
		g.CA = values.value(own.Get("ca"))
		if a.Reuse {
			g.Auth = c.Auth
		}
		g.With, _ = own.Get("values", "with").Convert(source.AsKubernetes).(map[string]any)
		a.Grants = append(a.Grants, g)
	}
	return a
}

// selected returns a selector's clusters sorted by name, so that their order in the files does not affect the output.
func selected(f *fleet.Fleet, s *fleet.Selector) []*fleet.Cluster {
	if s == nil {
		return nil
	}
	matches := selector.Select(s, f.Clusters)
	slices.SortFunc(matches, func(a, b *fleet.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	return matches
}

// forCluster expands an entry's placeholders for one cluster.
func forCluster(entry *source.Node, c *fleet.Cluster, found *finding.List) *source.Node {
	placeholders := expander{cluster: c.Source.(*source.Node), found: found, expanded: true, patchedLabels: c.PatchedLabels}
	return entry.Without("name", "select").Rewrite(placeholders.scalar)
}
