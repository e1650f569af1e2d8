package check

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

var roleARN = lazy.Regexp(`^arn:aws[a-z-]*:iam::\d+:role/\S+$`)

func auth(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	certificate(c.Auth.Cert, c.Source.Locate("auth", "clientCert", "cert"), found)
	if aws := c.Auth.AWS; aws != nil && aws.RoleARN.Text != "" && !roleARN().MatchString(aws.RoleARN.Text) {
		found.Add(finding.InvalidName, c.Source.Locate("auth", "aws", "roleARN"),
			"%q is not the ARN of a role", aws.RoleARN.Text).
			Hint("write arn:aws:iam::ACCOUNT:role/NAME")
	}
	if c.InCluster() {
		ignoredInCluster(c, found)
	}
	explicit := c.SkipReconcile && c.Source.Locate("skipReconcile") != c.Source.Locate()
	if explicit && !argocd.SkipReconcile.In(f.ArgoCD) {
		found.Add(finding.NeedsNewerArgoCD, c.Source.LocateKey("skipReconcile"),
			"Argo CD ignores skipReconcile before 3.4").
			Also(f.Source.Locate("argocdVersion")).Hint("remove it, or upgrade the hub and argocdVersion")
	}
	if c.Auth.Exec != nil && c.Auth.Exec.ProvideClusterInfo && !argocd.ProvideClusterInfo.In(f.ArgoCD) {
		at := c.Source.LocateKey("auth", "exec", "provideClusterInfo")
		found.Add(finding.NeedsNewerArgoCD, at, "Argo CD ignores provideClusterInfo before 3.5").
			Also(f.Source.Locate("argocdVersion")).Hint("remove it, or upgrade the hub and argocdVersion")
	}
	if !argocd.ProxySettings.In(f.ArgoCD) {
		for field, used := range map[string]bool{
			"proxyUrl": c.ProxyURL.IsSet(), "disableCompression": c.DisableCompression,
		} {
			if used {
				found.Add(finding.NeedsNewerArgoCD, c.Source.LocateKey(field), "Argo CD ignores %s before 2.14", field).
					Also(f.Source.Locate("argocdVersion")).Hint("remove it, or upgrade the hub and argocdVersion")
			}
		}
	}
}

// At the in-cluster address, Argo CD uses a token or basic auth and silently ignores everything else.
func ignoredInCluster(c *fleet.Cluster, found *finding.List) {
	const hint = "remove it, or write inCluster: true instead of server, so that the cluster does not inherit it"
	if c.TLS != (fleet.TLS{}) {
		found.Add(finding.ConflictingAuth, c.Source.LocateKey("tls"), "Argo CD ignores tls at the in-cluster address").
			Also(serverAt(c)).Hint(hint)
	}
	for _, method := range c.Auth.Shapes {
		if method != "token" && method != "basic" && method != "config" {
			found.Add(finding.ConflictingAuth, c.Source.LocateKey("auth", method),
				"Argo CD ignores auth.%s at the in-cluster address", method).
				Also(serverAt(c)).Hint(hint)
		}
	}
}
