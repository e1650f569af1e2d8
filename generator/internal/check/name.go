package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// These Secrets belong to Argo CD and its add-ons. ESO would adopt a Secret of the same name and replace its data.
var argocdSecrets = []string{
	"argocd-secret", "argocd-initial-admin-secret", "argocd-redis", "argocd-notifications-secret", "argocd-image-updater-secret",
	"argocd-server-tls", "argocd-repo-server-tls", "argocd-dex-server-tls", "argocd-applicationset-controller-tls",
}

func objectName(what, name string, at diag.Position, found *finding.List) {
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		found.Add(finding.InvalidName, at, "%q cannot be the name of %s", name, what).
			Hint("use lower-case letters, digits, - and ., with a letter or digit at each end, and 253 at most")
	}
}

func shortName(what, name string, at diag.Position, found *finding.List) {
	if len(content.IsDNS1123Label(name)) > 0 {
		found.Add(finding.InvalidName, at, "%q cannot be the name of %s", name, what).
			Hint("use lower-case letters, digits and -, with a letter or digit at each end, and 63 at most")
	}
}

func namespace(f *fleet.Fleet, found *finding.List) {
	shortName("a namespace", f.Namespace, f.Source.Locate("namespace"), found)
}

// secretNameAt returns the position of secretName, or of the cluster's name if the Secret's name is derived from it.
func secretNameAt(c *fleet.Cluster) diag.Position {
	if c.SecretName == "cluster-"+c.Name {
		return c.Source.Locate("name")
	}
	return c.Source.Locate("secretName")
}

func names(_ *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	at := c.Source.Locate("name")
	switch {
	case c.Name == "" && at == c.Source.Locate(): // absent, which the schema reports
	case c.Name == "" || c.Name != strings.TrimSpace(c.Name) || strings.ContainsFunc(c.Name, unicode.IsControl):
		found.Add(finding.InvalidName, at, "%q cannot be the name of a cluster", c.Name).
			Hint("write it on one line, with no space at either end")
	case c.Name == argocd.InClusterName && !c.InCluster():
		found.Add(finding.ReservedName, at, `"in-cluster" is Argo CD's name for the cluster that it runs in`).
			Hint("choose another name, or write inCluster: true")
	case c.SecretName != "cluster-"+c.Name:
		objectName("a Secret", c.SecretName, secretNameAt(c), found)
	case len(content.IsDNS1123Subdomain(c.SecretName)) > 0:
		found.Add(finding.InvalidName, at, "%q cannot be the name of this cluster's Secret", c.SecretName).
			Hint("use only lower-case letters, digits, - and . in the cluster's name, or add a valid secretName")
	}
	if slices.Contains(argocdSecrets, c.SecretName) {
		found.Add(finding.ReservedName, secretNameAt(c),
			"the Secret %q belongs to Argo CD, and would be overwritten", c.SecretName).
			Hint("choose another secretName")
	}
	if c.ExternalSecretName != c.SecretName {
		objectName("an ExternalSecret", c.ExternalSecretName, c.Source.Locate("externalSecretName"), found)
	}
	if c.Project != "" {
		objectName("a project", c.Project, c.Source.Locate("project"), found)
	}
	for i, name := range c.Namespaces {
		shortName("a namespace", name, c.Source.Locate("namespaces", strconv.Itoa(i)), found)
	}
}
