package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/schema"
)

type secret struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   metadata          `json:"metadata"`
	StringData map[string]string `json:"stringData"`
}

// registration is the cluster's ExternalSecret, or its Secret where there is nothing to fetch, which ESO refuses.
func registration(f *fleet.Fleet, c *fleet.Cluster) Object {
	annotations := maps.Clone(c.Annotations)
	if c.SkipReconcile {
		annotations["argocd.argoproj.io/skip-reconcile"] = "true"
	}
	options := c.SyncOptions
	patch := c.Patch
	if patched := document.Get[string](patch, "metadata", "annotations", syncOptionsKey); patched != "" {
		options = slices.Concat(options, strings.Split(strings.ReplaceAll(patched, " ", ""), ","))
		patch = document.Patch(patch, document.At(nil, "metadata", "annotations", syncOptionsKey))
	}

	o := Object{Cluster: c, Source: rerouted{c.Source, func(path []string) []string {
		if c.Patch == nil {
			return []string{"name"}
		}
		return append([]string{"externalSecret"}, path...)
	}}}
	if c.Fetches {
		o.Body, o.schema = clusterExternalSecret(f, c, annotations, options), externalSecretSchema(f)
	} else {
		o.Body, o.schema = clusterSecret(f, c, annotations, options), schema.ClusterSecret
	}
	if patch != nil {
		o.Body = withListDefaults(document.Patch(o.Body, patch))
	}
	return o
}

func clusterSecret(f *fleet.Fleet, c *fleet.Cluster, annotations map[string]string, options []string) document.Object {
	data := literalData(c)
	data["server"] = c.Server.Text
	if config := new(script).statedConfig(c.Connection); len(config) > 0 {
		data["config"] = config.json()
	}
	return document.From(&secret{
		APIVersion: "v1",
		Kind:       "Secret",
		Metadata:   metadata{Name: c.SecretName, Namespace: f.Namespace, Labels: c.SecretLabels(), Annotations: withSyncOptions(annotations, options)},
		StringData: data,
	})
}

func clusterExternalSecret(f *fleet.Fleet, c *fleet.Cluster, annotations map[string]string, options []string) document.Object {
	var fetched fetches
	data := escapeValues(literalData(c))
	if config := configTemplate(&fetched, c.Connection); config != "" {
		data["config"] = config
	}
	server := script{fetches: &fetched}
	data["server"] = server.print(server.server(c.Connection))

	return externalSecret{
		version:  f.ExternalSecretsVersion,
		metadata: metadata{Name: c.ExternalSecretName, Namespace: f.Namespace, Annotations: withSyncOptions(nil, options)},
		secret:   metadata{Name: c.SecretName, Labels: c.SecretLabels(), Annotations: escapeValues(annotations)},
		data:     data,
		fetches:  fetched,
		store:    c.Store,
		interval: c.RefreshInterval,
	}.object()
}

// literalData are the Secret's keys that never come from a store.
func literalData(c *fleet.Cluster) map[string]string {
	data := map[string]string{"name": c.Name}
	for key, value := range map[string]string{"project": c.Project, "namespaces": strings.Join(c.Namespaces, ","), "shard": c.Shard} {
		if value != "" {
			data[key] = value
		}
	}
	if c.ClusterResources {
		data["clusterResources"] = "true"
	}
	return data
}
