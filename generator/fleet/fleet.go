// Package fleet is the resolved model of a roster: includes read, defaults applied, placeholders
// expanded. It holds references to credentials, never credentials.
package fleet

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
)

// Labels on every cluster Secret. The last two are left out when the fleet declares no purposes.
const (
	TypeLabel    = "argocd.argoproj.io/secret-type"
	PurposeLabel = "purpose"
	ActiveLabel  = "argocd-active"
)

// InClusterServer is Argo CD's address for the cluster that it runs in.
const InClusterServer = "https://kubernetes.default.svc"

// Fleet is one roster. Its lists keep the order of the files.
type Fleet struct {
	File                   string // the roster's path in the repository
	Namespace              string
	Purposes               []string
	SingleActive           []string
	ExternalSecretsVersion string
	ControllerReplicas     int // 0 where it is not declared
	ArgoCD                 Version

	Hub string // the cluster that is asking, or empty

	Clusters        []*Cluster
	Selectors       []*Selector // the named ones
	ApplicationSets []*ApplicationSet
	Access          []*Access
	Charts          []*Chart

	ExistingApplicationSets []string // glob patterns, from the roster's folder
	Repository              Repository

	Source diag.Locator
}

// AllSelectors are the named selectors and those written in place.
func (f *Fleet) AllSelectors() []*Selector {
	all := slices.Clone(f.Selectors)
	add := func(s *Selector) {
		if s != nil && s.Name == "" {
			all = append(all, s)
		}
	}
	for _, set := range f.ApplicationSets {
		add(set.Select)
	}
	for _, access := range f.Access {
		add(access.Select)
	}
	for _, chart := range f.Charts {
		add(chart.Select)
	}
	return all
}

// Cluster finds a cluster by name, or gives nil.
func (f *Fleet) Cluster(name string) *Cluster {
	if i := slices.IndexFunc(f.Clusters, func(c *Cluster) bool { return c.Name == name }); i >= 0 {
		return f.Clusters[i]
	}
	return nil
}

// Repository is where the roster lives. URL is empty where the roster does not say.
type Repository struct{ URL, Revision, Path string }

// Version is a release of Argo CD.
type Version struct{ Major, Minor, Patch int }

// AtLeast reports whether this is the given minor release or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// ApplicationSet is a set that Roster emits.
type ApplicationSet struct {
	Name        string
	Select      *Selector // nil where Spec brings its own generators
	Apps        []any     // nil without a matrix
	Template    map[string]any
	Spec        map[string]any
	Labels      map[string]string
	Annotations map[string]string
	SyncOptions []string

	Source diag.Locator
}
