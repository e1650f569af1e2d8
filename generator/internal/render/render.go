// Package render builds the objects for a fleet, and checks each against its schema.
package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/schema"
)

// Object is one emitted object.
type Object struct {
	Kind, Namespace, Name string
	Build                 func() object.Object
	Body                  object.Object  // nil for a cluster's object after it is checked
	Cluster               *fleet.Cluster // the cluster that it registers, if any
	Access                *fleet.Access  // the entry that it serves, if any
	Source                diag.Locator   // takes paths within Body

	schema      *schema.Schema
	clusterName string // the name of the one cluster that it is for, if any
}

// Fleet returns the clusters' objects, then those for access, then the ApplicationSets, each sorted by name.
func Fleet(f *fleet.Fleet, found *finding.List) []Object {
	clusters, appSets := slices.Clone(f.Clusters), slices.Clone(f.ApplicationSets)
	slices.SortFunc(clusters, func(a, b *fleet.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(appSets, func(a, b *fleet.ApplicationSet) int { return cmp.Compare(a.Name, b.Name) })
	clusters = slices.DeleteFunc(clusters, func(c *fleet.Cluster) bool { return c.Unmanaged })
	valid := !diag.HasErrors(*found)
	if !valid {
		// Nothing will be emitted. Patches and templates are still checked, so that one run reports every error.
		clusters = slices.DeleteFunc(clusters, func(c *fleet.Cluster) bool { return c.Patch == nil || c.Name == "" })
		appSets = slices.DeleteFunc(appSets, func(s *fleet.ApplicationSet) bool {
			return s.Template == nil || s.Name == ""
		})
	}

	type outcome struct {
		Object
		found finding.List
	}
	var objects []Object
	for _, o := range parallel.Map(clusters, func(c *fleet.Cluster) (o outcome) {
		o.Object = registration(f, c).checked(f, &o.found)
		o.clusterName = c.Name
		// These maps use most of the memory for a large fleet, so each one is rebuilt when it is needed.
		o.Body, o.Build = nil, func() object.Object { return registration(f, c).Body }
		return o
	}) {
		objects, *found = append(objects, o.Object), append(*found, o.found...)
	}
	for _, a := range slices.SortedFunc(slices.Values(f.Access), func(a, b *fleet.Access) int {
		return cmp.Compare(a.Name, b.Name)
	}) {
		if valid {
			objects = append(objects, access(f, a, found)...)
		}
	}
	for _, appSet := range appSets {
		objects = append(objects, applicationSet(f, appSet))
	}
	for _, c := range slices.SortedFunc(slices.Values(f.Charts), func(a, b *fleet.Chart) int {
		return cmp.Compare(a.Name, b.Name)
	}) {
		if f.Repository.URL != "" && c.Name != "" {
			objects = append(objects, chartApplicationSet(f, c))
		}
	}
	for i := len(clusters); i < len(objects); i++ {
		objects[i] = objects[i].checked(f, found)
	}
	return objects
}

func (o Object) checked(f *fleet.Fleet, found *finding.List) Object {
	body := o.Body
	if o.schema == schema.ApplicationSet {
		schema.CheckApplicationSet(body, f.ArgoCD, o.Source, found)
	} else {
		o.schema.Check(body, o.Source, found)
	}
	o.Kind = object.Get[string](body, "kind")
	o.Name = object.Get[string](body, "metadata", "name")
	o.Namespace = object.Get[string](body, "metadata", "namespace")
	o.Build = func() object.Object { return body }
	return o
}

type metadata struct {
	Name        string            `json:"name,omitempty"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// withSyncOptions adds Delete=false unless a Delete option is set, so that deleting Roster's Application
// does not unregister the clusters.
func withSyncOptions(annotations map[string]string, options []string) map[string]string {
	if !slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, "Delete=") }) {
		options = append([]string{argocd.DeleteFalse}, options...)
	}
	all := map[string]string{}
	maps.Copy(all, annotations)
	all[argocd.SyncOptionsAnnotation] = strings.Join(lists.SortedSet(options), ",")
	return all
}

// mappedLocator maps a path in a generated object to the position in the roster that it came from.
type mappedLocator struct {
	in    diag.Locator
	route func(path []string) []string
}

func (r mappedLocator) Locate(path ...string) diag.Position { return r.in.Locate(r.route(path)...) }
func (r mappedLocator) LocateKey(path ...string) diag.Position {
	return r.in.LocateKey(r.route(path)...)
}
