package resolve

import (
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
)

func cluster(f *fleet.Fleet, defaults, own *source.Node, found *finding.List) (c *fleet.Cluster, activeStated bool) {
	merged := withoutExtensions(inherit(defaults, own, found))
	if isUnmanaged(merged) {
		merged = withoutRegistration(merged, own, found)
	}
	if f.Hub != "" && own.Get("name").Text() == f.Hub {
		merged, own = asInCluster(merged, own)
	}
	n := merged.Rewrite(expander{cluster: merged, found: found}.scalar)
	c = &fleet.Cluster{
		Name:             n.Get("name").Text(),
		Purpose:          n.Get("purpose").Text(),
		Active:           n.Get("active").Bool(),
		Labels:           n.Get("labels").TextMap(),
		Annotations:      n.Get("annotations").TextMap(),
		Project:          n.Get("project").Text(),
		Namespaces:       n.Get("namespaces").Texts(),
		ClusterResources: n.Get("clusterResources").Bool(),
		Shard:            n.Get("shard").Text(),
		SkipReconcile:    n.Get("skipReconcile").Bool(),
		Store:            store(n.Get("store")),
		RefreshInterval:  n.Get("refreshInterval").TextOr("1h"),
		SyncOptions:      n.Get("syncOptions").Texts(),
		Unmanaged:        isUnmanaged(n),
		KubeVersion:      n.Get("kubeVersion").Text(),
		APIVersions:      n.Get("apiVersions").Texts(),
		Source:           n,
	}
	c.SecretName = n.Get("secretName").TextOr("cluster-" + c.Name)
	c.ExternalSecretName = n.Get("externalSecretName").TextOr(c.SecretName)

	values := &values{store: c.Store, found: found}
	c.Connection = values.connection(n)
	if item := n.Get("onePasswordItem"); item != nil {
		// The default store is meant for the other clusters, unless onePasswordItem is a default too.
		from := fleet.Store{Name: "onepassword", Kind: defaultStoreKind}
		bothFromDefaults := n.Has("store") && !own.Has("onePasswordItem")
		if own.Has("store") || bothFromDefaults {
			from = c.Store
		}
		c.Auth = fleet.Auth{Shapes: []string{"config"}, Config: &fleet.Reference{Store: from, Key: item.Text() + "/config"}}
		values.fetches = true
	}

	// A default patch is written for ExternalSecrets, and cannot apply to a plain Secret.
	patch := n.Get("externalSecret")
	c.Fetches = values.fetches || patch.Get("spec").Has("data") || patch.Get("spec").Has("dataFrom")
	switch {
	case patch == nil:
	case c.Fetches:
		c.Patch, _ = schema.ExternalSecretV1.ReadPatch(patch).(map[string]any)
	case own.Has("externalSecret"):
		ownPatch := own.Get("externalSecret").Rewrite(expander{cluster: merged, found: found}.scalar)
		c.Patch, _ = schema.ClusterSecret.ReadPatch(ownPatch).(map[string]any)
	}
	c.PatchedLabels = patchedLabels(c)

	if n.Has("active") && len(f.Purposes) == 0 {
		found.Add(finding.ConflictingFields, n.LocateKey("active"), "active cannot be combined with purposes: []").
			Also(f.Source.LocateKey("purposes")).Hint("write argocd-active under labels, or declare purposes")
	}
	return c, n.Has("active")
}

// patchedLabels returns the labels that the patch adds to the cluster's Secret. It cannot change Roster's own.
func patchedLabels(c *fleet.Cluster) map[string]string {
	if c.Patch == nil {
		return nil
	}
	labels := object.Texts(c.Patch, "metadata", "labels")
	if c.Fetches {
		template := object.Get[object.Object](c.Patch, "spec", "target", "template")
		labels, _ = eso.FromLiterals(template, eso.TargetLabels)
		for key, value := range object.Texts(template, "metadata", "labels") {
			labels[key] = fleet.StoredLabelValue
			if literal, isLiteral := eso.Literal(value); isLiteral {
				labels[key] = literal
			}
		}
	}
	for key := range c.SecretLabels() {
		delete(labels, key)
	}
	return labels
}

func isUnmanaged(cluster *source.Node) bool {
	return cluster.Has("managed") && !cluster.Get("managed").Bool()
}

// withoutRegistration drops the defaults that only a registration uses. Stating one of those fields is an error.
func withoutRegistration(merged, own *source.Node, found *finding.List) *source.Node {
	fields := []string{"auth", "onePasswordItem", "externalSecret", "syncOptions", "skipReconcile"}
	for _, key := range fields {
		if own.Has(key) {
			found.Add(finding.ConflictingFields, own.LocateKey(key), "%s cannot be combined with managed: false", key).
				Also(merged.LocateKey("managed")).Hint("remove it: Roster emits no registration for this cluster")
		}
	}
	return merged.Without(fields...)
}

func withoutExtensions(n *source.Node) *source.Node {
	for _, f := range n.Fields {
		if strings.HasPrefix(f.Key, "x-") {
			n = n.Without(f.Key)
		}
	}
	return n
}
