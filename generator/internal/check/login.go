package check

import (
	"regexp"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

var roleARN = regexp.MustCompile(`^arn:aws[a-z-]*:iam::\d+:role/\S+$`)

func login(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	certificate(c.Auth.Cert, c.Source.Locate("auth", "clientCert", "cert"), found)
	if aws := c.Auth.AWS; aws != nil && aws.RoleARN.Text != "" && !roleARN.MatchString(aws.RoleARN.Text) {
		found.Error("invalid-name", c.Source.Locate("auth", "aws", "roleARN"), "%q is not the ARN of a role", aws.RoleARN.Text).
			Hint("write arn:aws:iam::ACCOUNT:role/NAME")
	}
	if c.InCluster() {
		ignoredInCluster(c, found)
	}
	if c.SkipReconcile && !f.ArgoCD.AtLeast(3, 4) && c.Source.Locate("skipReconcile") != c.Source.Locate() {
		found.Error("needs-newer-argocd", c.Source.LocateKey("skipReconcile"), "Argo CD ignores skipReconcile before 3.4").
			Also(f.Source.Locate("argocdVersion")).Hint("remove it, or upgrade the hub and argocdVersion")
	}
	if !f.ArgoCD.AtLeast(2, 14) {
		for field, used := range map[string]bool{"proxyUrl": c.ProxyURL.IsSet(), "disableCompression": c.DisableCompression} {
			if used {
				found.Error("needs-newer-argocd", c.Source.LocateKey(field), "Argo CD ignores %s before 2.14", field).
					Also(f.Source.Locate("argocdVersion")).Hint("remove it, or upgrade the hub and argocdVersion")
			}
		}
	}
}

// At its own address Argo CD takes a token or a basic login, and silently drops everything else.
func ignoredInCluster(c *fleet.Cluster, found *finding.List) {
	const hint = "remove it, or write inCluster: true in place of server, which takes no such default"
	if c.TLS != (fleet.TLS{}) {
		found.Error("conflicting-auth", c.Source.LocateKey("tls"), "Argo CD ignores tls at the in-cluster address").Also(serverAt(c)).Hint(hint)
	}
	for _, shape := range c.Auth.Shapes {
		if shape != "token" && shape != "basic" && shape != "config" {
			found.Error("conflicting-auth", c.Source.LocateKey("auth", shape), "Argo CD ignores auth.%s at the in-cluster address", shape).
				Also(serverAt(c)).Hint(hint)
		}
	}
}
