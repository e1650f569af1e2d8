// Package render builds the objects for a fleet, and checks each against its schema.
package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/schema"
)

// Object is one emitted object.
type Object struct {
	Kind, Namespace, Name string
	Build                 func() document.Object
	Body                  document.Object // nil for a cluster's, once it is checked
	Cluster               *fleet.Cluster  // the cluster that it registers, if any
	Access                *fleet.Access   // the entry that it serves, if any
	Source                diag.Locator    // takes paths within Body

	schema  *schema.Schema
	madeFor string // the name of the one cluster that it is for, if any
}

// Prepare compiles the schema that nearly every fleet needs, so that this can overlap with reading the files.
func Prepare() { schema.ExternalSecretV1.Compile() }

// Fleet gives the clusters' objects, then those for access, then the ApplicationSets, each sorted by name.
func Fleet(f *fleet.Fleet, found *finding.List) []Object {
	clusters, sets := slices.Clone(f.Clusters), slices.Clone(f.ApplicationSets)
	slices.SortFunc(clusters, func(a, b *fleet.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(sets, func(a, b *fleet.ApplicationSet) int { return cmp.Compare(a.Name, b.Name) })
	valid := !diag.HasErrors(*found)
	if !valid {
		// Nothing will be emitted. What users wrote in upstream's terms is still checked, to report all in one run.
		clusters = slices.DeleteFunc(clusters, func(c *fleet.Cluster) bool { return c.Patch == nil || c.Name == "" })
		sets = slices.DeleteFunc(sets, func(s *fleet.ApplicationSet) bool { return s.Template == nil || s.Name == "" })
	}

	type outcome struct {
		Object
		found finding.List
	}
	var objects []Object
	for _, o := range parallel.Map(clusters, func(c *fleet.Cluster) (o outcome) {
		o.Object = registration(f, c).checked(&o.found)
		o.madeFor = c.Name
		// The maps of a large fleet outweigh all else, so each is built again when it is asked for.
		o.Body, o.Build = nil, func() document.Object { return registration(f, c).Body }
		return o
	}) {
		objects, *found = append(objects, o.Object), append(*found, o.found...)
	}
	for _, a := range slices.SortedFunc(slices.Values(f.Access), func(a, b *fleet.Access) int { return cmp.Compare(a.Name, b.Name) }) {
		if valid {
			objects = append(objects, access(f, a, found)...)
		}
	}
	for _, set := range sets {
		objects = append(objects, applicationSet(f, set))
	}
	for _, c := range slices.SortedFunc(slices.Values(f.Charts), func(a, b *fleet.Chart) int { return cmp.Compare(a.Name, b.Name) }) {
		if f.Repository.URL != "" && c.Name != "" {
			objects = append(objects, chartSet(f, c))
		}
	}
	for i := len(clusters); i < len(objects); i++ {
		objects[i] = objects[i].checked(found)
	}
	return objects
}

func (o Object) checked(found *finding.List) Object {
	body := o.Body
	o.schema.Check(body, o.Source, found)
	o.Kind, o.Name, o.Namespace = document.Get[string](body, "kind"), document.Get[string](body, "metadata", "name"), document.Get[string](body, "metadata", "namespace")
	o.Build = func() document.Object { return body }
	return o
}

type metadata struct {
	Name        string            `json:"name,omitempty"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

const syncOptionsKey = "argocd.argoproj.io/sync-options"

// withSyncOptions adds Delete=false unless told otherwise, so that deleting Roster's Application leaves the fleet.
func withSyncOptions(annotations map[string]string, options []string) map[string]string {
	if !slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, "Delete=") }) {
		options = append([]string{"Delete=false"}, options...)
	}
	all := map[string]string{}
	maps.Copy(all, annotations)
	all[syncOptionsKey] = strings.Join(slices.Compact(slices.Sorted(slices.Values(options))), ",")
	return all
}

// rerouted locates a path in an emitted object, at the part of the roster that it came from.
type rerouted struct {
	in    diag.Locator
	route func(path []string) []string
}

func (r rerouted) Locate(path ...string) diag.Position    { return r.in.Locate(r.route(path)...) }
func (r rerouted) LocateKey(path ...string) diag.Position { return r.in.LocateKey(r.route(path)...) }
