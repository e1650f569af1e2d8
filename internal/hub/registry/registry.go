// Package registry is the fleet as Argo CD will see it: the cluster Secrets that the emitted objects
// turn into. Reading the objects rather than the roster takes every patch into account.
package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/esotext"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// Cluster is one cluster Secret. What only the store knows is a marker of package unknown.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string

	SecretName string
	Manifest   generator.Manifest
}

// Entry is the cluster's name in the roster, which is known even where the Secret's comes from the store.
func (c *Cluster) Entry() string { return c.Manifest.Cluster.Name }

// Address is equal for two registrations of one server, as far as can be told offline.
type Address struct {
	Server string
	Stored fleet.Kubeconfig
}

// Address tells the server by its text, or by where it is stored.
func (c *Cluster) Address() Address {
	switch entry := c.Manifest.Cluster; {
	case !unknown.In(c.Server):
		return Address{Server: strings.TrimRight(c.Server, "/")}
	case entry.Server.Ref != nil:
		return Address{Stored: fleet.Kubeconfig{Reference: *entry.Server.Ref}}
	case entry.Auth.Kubeconfig != nil:
		return Address{Stored: *entry.Auth.Kubeconfig}
	}
	return Address{Server: c.Server}
}

// HasSyncOption reports whether an object carries the option, such as Prune=false.
func HasSyncOption(object document.Object, option string) bool {
	options := document.Get[string](object, "metadata", "annotations", "argocd.argoproj.io/sync-options")
	return slices.Contains(strings.Split(strings.ReplaceAll(options, " ", ""), ","), option)
}

// Registry is all the cluster Secrets of a hub.
type Registry struct {
	Clusters []*Cluster // by Secret name, as the API server lists them

	byName, byServer map[string]*Cluster
	hidesNames       bool
	hidesServers     bool
}

// FromManifests reads the registrations among the manifests.
func FromManifests(manifests []generator.Manifest) *Registry {
	return New(parallel.Map(slices.DeleteFunc(slices.Clone(manifests), func(m generator.Manifest) bool { return m.Cluster == nil }), fromManifest))
}

// New indexes clusters.
func New(clusters []*Cluster) *Registry {
	slices.SortFunc(clusters, func(a, b *Cluster) int { return cmp.Compare(a.SecretName, b.SecretName) })
	r := &Registry{Clusters: clusters, byName: make(map[string]*Cluster, len(clusters)), byServer: make(map[string]*Cluster, len(clusters))}
	for _, c := range clusters {
		r.byName[c.Name], r.byServer[strings.TrimRight(c.Server, "/")] = c, c
		r.hidesNames, r.hidesServers = r.hidesNames || unknown.In(c.Name), r.hidesServers || unknown.In(c.Server)
	}
	return r
}

func fromManifest(m generator.Manifest) *Cluster {
	c, object := &Cluster{SecretName: m.Cluster.SecretName, Manifest: m}, m.Object()
	if m.Kind == "Secret" {
		data := document.Texts(object, "stringData")
		c.Name, c.Server, c.Project = data["name"], data["server"], data["project"]
		c.Labels, c.Annotations = document.Texts(object, "metadata", "labels"), document.Texts(object, "metadata", "annotations")
		return c
	}
	template := document.Get[document.Object](object, "spec", "target", "template")
	evaluate := func(what, text string) string {
		if literal, ok := esotext.Literal(text); ok {
			return literal
		}
		return unknown.Of(what, c.Entry())
	}
	field := func(key string) string {
		if text, given := document.Get[any](template, "data", key).(string); given {
			return evaluate(key, text)
		}
		if template["data"] == nil || template["templateFrom"] != nil || template["mergePolicy"] == "Merge" {
			return unknown.Of(key, c.Entry()) // fetched keys pass through
		}
		return ""
	}
	c.Name, c.Server, c.Project = field("name"), field("server"), field("project")
	c.Labels, c.Annotations = document.Texts(template, "metadata", "labels"), document.Texts(template, "metadata", "annotations")
	for kind, texts := range map[string]map[string]string{"label": c.Labels, "annotation": c.Annotations} {
		for key, text := range texts {
			if strings.Contains(text, "{{") {
				texts[key] = evaluate(kind+"-"+key, text)
			}
		}
	}
	c.Labels[ESOPrefix+"managed"] = "true"
	c.Annotations[ESOPrefix+"data-hash"] = unknown.Of("data-hash", c.Entry())
	if document.Get[string](object, "spec", "target", "creationPolicy") == "Owner" {
		c.Labels[ESOPrefix+"created-by"] = unknown.Of("owner-hash", c.Entry())
	}
	return c
}

// ESOPrefix starts the labels and annotations that External Secrets Operator adds.
const ESOPrefix = "reconcile.external-secrets.io/"

// Local is the cluster that Argo CD knows without a Secret, unless a Secret has its address.
var Local = &Cluster{Name: "in-cluster", Server: fleet.InClusterServer}

// HasLocal reports whether Local is in force.
func (r *Registry) HasLocal() bool { return r.byServer[Local.Server] == nil }

// Find resolves an Application's destination. It is not certain where the store may hold the answer.
func (r *Registry) Find(server, name string) (c *Cluster, certain bool) {
	if server != "" {
		server = strings.TrimRight(server, "/")
		if c = r.byServer[server]; c == nil && server == Local.Server {
			c = Local
		}
		return c, c != nil || !r.hidesServers && !unknown.In(server)
	}
	// Argo CD keeps the name in-cluster even when a Secret gives that address another.
	if c = r.byName[name]; c == nil && name == Local.Name {
		c = cmp.Or(r.byServer[Local.Server], Local)
	}
	return c, c != nil || !r.hidesNames && !unknown.In(name)
}
