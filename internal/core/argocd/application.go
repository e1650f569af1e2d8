package argocd

import (
	"strconv"
)

// PluginName is the name under which Roster is installed as a ConfigManagementPlugin.
const PluginName = "roster"

// ApplicationSpec is the part of an Application's spec that Roster reasons about.
type ApplicationSpec struct {
	Project    string     `json:"project"`
	Source     *Source    `json:"source"`
	Sources    []Source   `json:"sources"`
	Hydrator   *Hydrator  `json:"sourceHydrator"`
	SyncPolicy SyncPolicy `json:"syncPolicy"`

	IgnoreDifferences []IgnoredFields `json:"ignoreDifferences"`
}

// Hydrator makes Argo CD render the dry source into a branch, and sync that.
type Hydrator struct {
	DrySource Source `json:"drySource"`
}

// AllSources returns the sources whose manifests end up on the cluster. The hydrator wins over sources,
// which wins over source.
func (s ApplicationSpec) AllSources() []Source {
	switch {
	case s.Hydrator != nil:
		return []Source{s.Hydrator.DrySource}
	case len(s.Sources) > 0 || s.Source == nil:
		return s.Sources
	}
	return []Source{*s.Source}
}

// SourcePath is where the source with this index in AllSources is written in an Application.
func (s ApplicationSpec) SourcePath(index int) []string {
	switch {
	case s.Hydrator != nil:
		return []string{"spec", "sourceHydrator", "drySource"}
	case len(s.Sources) > 0:
		return []string{"spec", "sources", strconv.Itoa(index)}
	}
	return []string{"spec", "source"}
}

// SyncPolicy says when and how Argo CD syncs an Application.
type SyncPolicy struct {
	Automated        *Automated         `json:"automated"`
	SyncOptions      []string           `json:"syncOptions"`
	ManagedNamespace *NamespaceMetadata `json:"managedNamespaceMetadata"`
}

// Automated is the settings of automated sync.
type Automated struct {
	Enabled    *bool `json:"enabled"`
	Prune      bool  `json:"prune"`
	AllowEmpty bool  `json:"allowEmpty"`
}

// NamespaceMetadata is what an Application puts on the Namespace of its destination.
type NamespaceMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Operation is a sync that is requested on the Application itself.
type Operation struct {
	Sync *struct {
		Prune        bool                                       `json:"prune"`
		SyncOptions  []string                                   `json:"syncOptions"`
		SyncStrategy struct{ Apply, Hook struct{ Force bool } } `json:"syncStrategy"`
	} `json:"sync"`
}

// InstanceName is an Application's name in the tracking label, and as the repo server gets it.
func InstanceName(name, namespace, argoCDNamespace string) string {
	if namespace == "" || namespace == argoCDNamespace {
		return name
	}
	return namespace + "_" + name
}

// IgnoredFields is an entry of ignoreDifferences, or of an ApplicationSet's ignoreApplicationDifferences.
type IgnoredFields struct {
	Group             string   `json:"group"`
	Kind              string   `json:"kind"`
	Name              string   `json:"name"`
	Namespace         string   `json:"namespace"`
	JSONPointers      []string `json:"jsonPointers"`
	JQPathExpressions []string `json:"jqPathExpressions"`
}

// IsFor reports whether an entry of ignoreDifferences applies to a resource.
func (f IgnoredFields) IsFor(group, kind, namespace, name string) bool {
	return matchesGlob(f.Group, group) && matchesGlob(f.Kind, kind) &&
		(f.Name == "" || f.Name == name) && (f.Namespace == "" || f.Namespace == namespace)
}
