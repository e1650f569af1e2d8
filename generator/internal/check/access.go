package check

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

// A Secret holds 1 MiB. A token and a CA take about 2.5 KiB, and more with long claims or a chain.
const maxClustersPerSecret = (1 << 20) / (4 << 10)

var secretKey = lazy.Regexp(`^[-._a-zA-Z0-9]{1,200}$`)

func accesses(f *fleet.Fleet, found *finding.List) {
	names, secrets := firstUses[string, fleet.Access]{}, firstUses[[2]string, fleet.Access]{}
	for _, a := range f.Access {
		shortName("an access entry", a.Name, a.Source.Locate("name"), found)
		if first := names.claim(a.Name, a); first != nil {
			found.Add(finding.DuplicateName, a.Source.Locate("name"), "two access entries are named %q", a.Name).
				Also(first.Source.Locate("name")).Hint("rename one")
			continue
		}
		syncOptions(a.SyncOptions, a.Source, found)
		for i, g := range a.Grants {
			grant(f, a, g, found)
			if a.Format == fleet.FormatFiles && i > 0 {
				continue
			}
			at := a.Source.Locate("secretName")
			if first := secrets.claim([2]string{g.Namespace, g.SecretName}, a); first != nil {
				found.Add(finding.DuplicateSecretName, at,
					"the Secret %s/%s would be created twice", g.Namespace, g.SecretName).
					Also(first.Source.Locate("secretName")).
					Hint("give each its own secretName, with ${name} in it for kubeconfig")
			}
			usesSameName := func(c *fleet.Cluster) bool {
				return c.SecretName == g.SecretName || c.ExternalSecretName == g.SecretName
			}
			if g.Namespace != f.Namespace {
				continue
			}
			if slices.Contains(argocdSecrets, g.SecretName) || slices.ContainsFunc(f.Clusters, usesSameName) {
				found.Add(finding.ReservedName, at,
					"the Secret %q belongs to Argo CD or to a cluster, and would be overwritten",
					g.SecretName).Hint("choose another secretName")
			}
		}
		if a.Format == fleet.FormatFiles && len(a.Grants) > maxClustersPerSecret {
			found.Add(finding.AccessTooLarge, a.Source.Locate("select"),
				"%d clusters do not fit in one Secret; the limit is %d", len(a.Grants), maxClustersPerSecret).
				Hint("split the selection over several entries, or use format: kubeconfig")
		}
	}
}

func grant(f *fleet.Fleet, a *fleet.Access, g *fleet.Grant, found *finding.List) {
	c := g.Cluster
	shortName("a namespace", g.Namespace, a.Source.Locate("namespace"), found)
	objectName("a Secret", g.SecretName, a.Source.Locate("secretName"), found)
	interval(g.RefreshInterval, a.Source.Locate("refreshInterval"), found)
	certificate(g.CA, a.Source.Locate("ca"), found)
	certificate(g.Auth.Cert, a.Source.Locate("auth", "clientCert", "cert"), found)

	authAt := a.Source.Locate("auth")
	if a.Reuse {
		authAt = a.Source.Locate("reuseArgoCDCredential")
	}
	cannot := func(why string) finding.Draft {
		return found.Add(finding.InvalidAccess, a.Source.Locate("select"),
			"cannot give access to cluster %q: %s", c.Name, why).Also(c.Source.Locate("name"))
	}
	files := a.Format == fleet.FormatFiles
	plugin := g.Auth.Exec != nil || g.Auth.AWS != nil
	authIsKnown := len(g.Auth.Shapes) > 0 && !g.Auth.Stored()
	onlyToken := g.Auth.Token.IsSet() && !g.Auth.Cert.IsSet()
	switch {
	case a.Reuse && len(g.Auth.Shapes) == 0:
		cannot("Argo CD has no credentials for it to reuse").Hint("use auth, or exclude the cluster")
	case files && authIsKnown && !onlyToken:
		found.Add(finding.InvalidAccess, authAt, "format files supports only a token, but %q uses other auth", c.Name).
			Hint("use auth.token, or format: kubeconfig")
	case plugin && !a.AllowPlugins:
		found.Add(finding.CredentialPlugin, authAt,
			"the auth for %q runs a credential plugin, which the program's image usually lacks", c.Name).
			Also(c.Source.Locate("name")).
			Hint("use a token or certificate, or write allowCredentialPlugins: true if the image has the plugin")
	}
	switch {
	case c.InCluster() && !g.CA.IsSet():
		cannot("the roster has no CA for the in-cluster address").Hint("set ca on this entry, or exclude the cluster")
	case eksARN().MatchString(c.Server.Text):
		cannot("its server is an ARN, which only Argo CD understands").Hint("give the cluster its URL")
	case files && (c.TLS.Insecure || c.TLS.ServerName.IsSet() || c.ProxyURL.IsSet()):
		cannot("format files does not support tls.insecure, tls.serverName or proxyUrl").
			Hint("use format: kubeconfig, or exclude the cluster")
	case files && !secretKey().MatchString(c.Name):
		cannot("its name cannot be part of a Secret's key").Hint("use format: kubeconfig, or exclude the cluster")
	case files && (g.Namespace != a.Grants[0].Namespace || g.SecretName != a.Grants[0].SecretName):
		cannot("format files creates one Secret, so its name and namespace cannot depend on the cluster").
			Hint("remove the placeholder")
	}
	if c.Store.Kind == "SecretStore" && g.Namespace != f.Namespace && (g.Store == c.Store || c.Fetches) {
		found.Add(finding.StoreElsewhere, a.Source.Locate("namespace"),
			"a SecretStore works in one namespace only, so %s needs its own SecretStore named %q",
			g.Namespace, c.Store.Name).
			Hint("create it there and mark this line with # roster:ignore store-elsewhere, or use a ClusterSecretStore")
	}
}
