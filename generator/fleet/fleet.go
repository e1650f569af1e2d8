// Package fleet is the model of a roster after includes are read, defaults are applied and placeholders
// are expanded. It contains references to credentials, but never the credentials themselves.
package fleet

import (
	"slices"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
)

// Labels on every cluster Secret. The last two are left out when the fleet declares no purposes.
const (
	TypeLabel    = "argocd.argoproj.io/secret-type"
	PurposeLabel = "purpose"
	ActiveLabel  = "argocd-active"
)

// DefaultHubName is what reports call a roster's own hub, unless it has hubName.
const DefaultHubName = "main"

// InClusterServer is Argo CD's address for the cluster that it runs in.
const InClusterServer = "https://kubernetes.default.svc"

// Fleet is one roster. Its lists keep the order of the files.
type Fleet struct {
	File                   string // the roster's path in the repository
	Namespace              string
	Purposes               []string
	SingleActive           []string
	ExternalSecretsVersion string
	ControllerReplicas     int // 0 if it is not declared
	Partitions             int // how many Applications share the roster; 0 if it is not declared
	ArgoCD                 Version
	ArgoCDIsStated         bool // if not, ArgoCD is the newest release that Roster is tested against

	Hub string // the name of the hub to generate for, or empty

	Clusters        []*Cluster
	Selectors       []*Selector // the named ones
	ApplicationSets []*ApplicationSet
	Access          []*Access
	Charts          []*Chart

	LabelRules []LabelRule // nil if the roster does not have the key

	Include    []string // glob patterns, relative to the roster's folder
	Repository Repository

	Roots          []Root
	NotDeployed    []string          // glob patterns, relative to the roster's folder
	ArgoCDSettings map[string]string // nil if the roster does not have the key
	SyncDelay      time.Duration     // how far the hub may be behind git
	FieldRules     []FieldRule
	Protect        []string // as written, such as ConfigMap or !example.test/Widget

	Plugins map[string]Plugin // by name

	// HubName is what reports call the hub. Each of OtherHubs only describes a hub, and has none of its own.
	HubName   string
	OtherHubs []*Fleet

	Source diag.Locator
}

// Plugin says which tool a ConfigManagementPlugin wraps.
type Plugin struct {
	RendersAs    string // kustomize, helm or directory
	BuildOptions string // of Kustomize
}

// AllSelectors returns the named selectors and the inline ones.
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

// Cluster returns the cluster with this name, or nil.
func (f *Fleet) Cluster(name string) *Cluster {
	if i := slices.IndexFunc(f.Clusters, func(c *Cluster) bool { return c.Name == name }); i >= 0 {
		return f.Clusters[i]
	}
	return nil
}

// LabelRule declares a label that clusters may have.
type LabelRule struct {
	Key         string // in which * stands for any characters
	Description string
	Values      []string  // nil for any value
	Pattern     string    // a regular expression for the whole value, or ""
	Required    *Selector // the clusters that must have the label, or nil

	Source diag.Locator
}

// Repository is the git repository that contains the roster. URL is empty if the roster does not set it.
type Repository struct {
	URL, Revision, Path string
	Aliases             []string // other URLs of the same repository
}

// Root is a place where the hub's tree of Applications starts. It has a Pattern or a Source.
type Root struct {
	Pattern string         // of files, from the roster's folder
	Source  map[string]any // an Argo CD source in this repository, without repoURL
	// IsListed is set for a pattern of existingApplicationSets. Its files may have a parent that Roster does not see.
	IsListed bool
}

// Key is the roster's key that has the root.
func (r Root) Key() string {
	if r.IsListed {
		return "existingApplicationSets"
	}
	return "roots"
}

// HasTree reports whether a root is applied as a whole, and so may register clusters besides the roster's.
func (f *Fleet) HasTree() bool {
	return slices.ContainsFunc(f.Roots, func(r Root) bool { return !r.IsListed })
}

// Version is a release of Argo CD.
type Version struct{ Major, Minor, Patch int }

// AtLeast reports whether this is the given minor release or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// ApplicationSet is an ApplicationSet that Roster generates.
type ApplicationSet struct {
	Name        string
	Select      *Selector // nil if Spec has its own generators
	Apps        []any     // nil without a matrix
	Template    map[string]any
	Spec        map[string]any
	Labels      map[string]string
	Annotations map[string]string
	SyncOptions []string

	Source diag.Locator
}
