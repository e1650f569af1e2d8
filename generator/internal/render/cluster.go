package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
)

type secret struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   metadata          `json:"metadata"`
	StringData map[string]string `json:"stringData"`
}

// registration builds the cluster's ExternalSecret. If there is nothing to fetch, it builds a plain Secret,
// because ESO rejects an ExternalSecret without data.
func registration(f *fleet.Fleet, c *fleet.Cluster) Object {
	annotations := maps.Clone(c.Annotations)
	if c.SkipReconcile {
		annotations[argocd.SkipReconcileAnnotation] = "true"
	}
	options := c.SyncOptions
	patch := c.Patch
	if patched := object.Get[string](patch, "metadata", "annotations", argocd.SyncOptionsAnnotation); patched != "" {
		// Every space is dropped, so that Argo CD reads each option as it was meant.
		options = slices.Concat(options, strings.Split(strings.ReplaceAll(patched, " ", ""), ","))
		patch = object.Patch(patch, object.At(nil, "metadata", "annotations", argocd.SyncOptionsAnnotation))
	}

	o := Object{Cluster: c, Source: mappedLocator{c.Source, func(path []string) []string {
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
		o.Body = withListDefaults(object.Patch(o.Body, patch))
	}
	return o
}

func clusterSecret(f *fleet.Fleet, c *fleet.Cluster, annotations map[string]string, options []string) object.Object {
	data := literalData(c)
	data["server"] = c.Server.Text
	if config := new(script).rosterConfig(c.Connection); len(config) > 0 {
		data["config"] = config.json()
	}
	return object.From(&secret{
		APIVersion: "v1",
		Kind:       "Secret",
		Metadata: metadata{
			Name: c.SecretName, Namespace: f.Namespace, Labels: c.SecretLabels(),
			Annotations: withSyncOptions(annotations, options),
		},
		StringData: data,
	})
}

func clusterExternalSecret(
	f *fleet.Fleet, c *fleet.Cluster, annotations map[string]string, options []string,
) object.Object {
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

// literalData returns the Secret's keys that never come from a secret store.
func literalData(c *fleet.Cluster) map[string]string {
	data := map[string]string{"name": c.Name}
	for key, value := range map[string]string{
		"project": c.Project, "namespaces": strings.Join(c.Namespaces, ","), "shard": c.Shard,
	} {
		if value != "" {
			data[key] = value
		}
	}
	if c.ClusterResources {
		data["clusterResources"] = "true"
	}
	return data
}
