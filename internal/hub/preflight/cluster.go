package preflight

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

func checkConfig(cluster *hub.Cluster, p *problems) {
	lacksCA := false
	if entry := cluster.Entry; cluster.Origin.Kind == hub.FromRoster && entry.Patch == nil {
		lacksCA = entry.Auth.AWS != nil && entry.Auth.Kubeconfig == nil && !entry.TLS.CA.IsSet() && !entry.TLS.Insecure
	} else {
		config, isKnown, err := decodeConfig(cluster)
		if err != nil {
			p.add(nil, finding.UndecodableConfig, [2]string{cluster.Key}, locateConfig(cluster),
				"Argo CD cannot decode the config of cluster %s: %s", cluster.Key, DecodingProblem(err)).
				Hint("fix it before it reaches the hub: one such config can stop every ApplicationSet")
		}
		if !isKnown {
			return
		}
		checkTLS(cluster, config.TLS, p)
		lacksCA = config.AWS != nil && len(config.TLS.CAData) == 0 && !config.TLS.Insecure
	}
	// Another address may be a proxy with a public certificate.
	isEKSAddress := !cluster.Server.IsKnown() || strings.Contains(cluster.Server.Text, ".eks.amazonaws.com")
	if lacksCA && isEKSAddress {
		p.add(nil, finding.EKSWithoutCA, [2]string{cluster.Key}, cluster.Locate("metadata", "name"),
			"the EKS cluster %s has no CA, so Argo CD cannot verify its certificate", cluster.Key).
			Hint("set the CA to the output of `aws eks describe-cluster --query cluster.certificateAuthority.data`")
	}
}

// checkTLS has the roster's own rules. Argo CD ignores TLS settings at the in-cluster address.
func checkTLS(cluster *hub.Cluster, tls argocd.TLSConfig, p *problems) {
	key, at := [2]string{cluster.Key}, func() diag.Position { return locateConfig(cluster) }
	_, isCertificate := credential.Certificate(string(tls.CAData))
	switch {
	case cluster.IsHub() || len(tls.CAData) == 0:
	case tls.Insecure:
		p.add(nil, finding.CAWithInsecure, key, at(), "the config of cluster %s has both insecure and caData", cluster.Key).
			Hint("Argo CD's client rejects this combination: remove insecure")
	case !isCertificate && !bytes.Contains(tls.CAData, []byte(filledIn)):
		p.add(nil, finding.InvalidCertificate, key, at(), "the caData of cluster %s is not a certificate", cluster.Key).
			Hint("write base64 of the whole PEM, from BEGIN CERTIFICATE to END CERTIFICATE")
	}
}

// checkAddress is for a hand-written registration. The generator has checked the roster's.
func (c *Checker) checkAddress(cluster *hub.Cluster, p *problems) {
	if cluster.Entry != nil || cluster.Origin.Kind == hub.FromElsewhere {
		return
	}
	server := cluster.Server.Text
	if cluster.Server.IsKnown() && !placeholder.MatchString(server) && !argocd.IsServer(server) {
		p.add(nil, finding.InvalidURL, [2]string{cluster.Key}, cluster.Locate("metadata", "name"),
			"the server of cluster %s is not a URL", cluster.Key).Hint("write it like https://host:port")
	}
	other, _ := c.Registry.Find(hub.Destination{Name: cluster.Name})
	sharesName := other != nil && other != cluster && other.Name.Text == cluster.Name.Text
	if sharesName && cluster.Name.Text != "" && !placeholder.MatchString(cluster.Name.Text) {
		p.add(nil, finding.DuplicateName, [2]string{cluster.Name.Text}, cluster.Locate("metadata", "name"),
			"two clusters are named %q", cluster.Name.Text).Hint("a destination with that name is ambiguous: rename one")
	}
}

// DecodingProblem says why a cluster's config cannot be decoded, without quoting any of it.
func DecodingProblem(err error) string {
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrongType.Field != "" {
		written, _, _ := strings.Cut(wrongType.Value, " ")
		return fmt.Sprintf("%s cannot be a JSON %s", wrongType.Field, written)
	}
	if _, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return "caData, certData and keyData must be base64"
	}
	return "it is not a JSON object"
}

func locateConfig(cluster *hub.Cluster) diag.Position {
	if cluster.Kind == "ExternalSecret" {
		return cluster.Origin.Locator.LocateKey("spec", "target", "template", "data", "config")
	}
	if at := cluster.Origin.Locator.LocateKey("stringData", "config"); at != cluster.Origin.Locator.LocateKey("stringData") {
		return at
	}
	return cluster.Origin.Locator.LocateKey("data", "config")
}

// namespacesOf returns the only namespaces that Argo CD manages on a cluster. It is nil for all of them, and where
// that is not known.
func namespacesOf(cluster *hub.Cluster) []string {
	if !cluster.Namespaces.IsKnown() {
		return nil
	}
	return strings.Fields(strings.ReplaceAll(cluster.Namespaces.Text, ",", " "))
}

// checkClusterScope reports the first resource that the cluster's registration keeps Argo CD from managing.
func checkClusterScope(a *hub.Application, cluster *hub.Cluster, resources []kube.Placed, p *problems) {
	namespaces := namespacesOf(cluster)
	if len(namespaces) == 0 {
		return
	}
	managesClusterScope := !cluster.ClusterResources.IsKnown() || cluster.ClusterResources.Text == "true"
	registration := cluster.Locate("metadata", "name")
	if cluster.Entry != nil {
		registration = cluster.Entry.Source.LocateKey("namespaces")
	}
	for _, r := range resources {
		isOutside := r.Key.Namespace != "" && !slices.Contains(namespaces, r.Key.Namespace)
		switch {
		case r.ClusterScoped && !managesClusterScope:
			p.add(a, finding.ClusterNamespaces, [2]string{a.Name}, locateResource(a, r),
				"Application %s has the cluster-scoped %s, and cluster %s is limited to namespaces", a.Name, r.Key.Describe(), cluster.Key).
				Also(registration).Hint("set clusterResources: true on the cluster, or remove the resource")
			return
		case isOutside && (r.IsBuiltIn() || !managesClusterScope): // a custom kind may be cluster-scoped
			p.add(a, finding.ClusterNamespaces, [2]string{a.Name}, locateNamespace(a, r),
				"Application %s has %s, which is outside the namespaces of cluster %s", a.Name, r.Key.Describe(), cluster.Key).
				Also(registration).Hint("add %s to the cluster's namespaces, or deploy to one of %s", r.Key.Namespace, strings.Join(namespaces, ", "))
			return
		}
	}
}
