package argocd

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// Source is where an Application's manifests come from.
type Source struct {
	RepoURL        string `json:"repoURL"`
	Path           string `json:"path,omitempty"`
	Chart          string `json:"chart,omitempty"`
	TargetRevision string `json:"targetRevision,omitempty"`
	TagPrefix      string `json:"tagPrefix,omitempty"`
	Ref            string `json:"ref,omitempty"`

	Directory *Directory `json:"directory,omitempty"`
	Helm      *Helm      `json:"helm,omitempty"`
	Kustomize *Kustomize `json:"kustomize,omitempty"`
	Plugin    *Plugin    `json:"plugin,omitempty"`
}

// Normalized drops the blocks that count as empty, as the application controller does. They choose no type.
func (s Source) Normalized() Source {
	if s.Directory != nil && s.Directory.isEmpty() {
		s.Directory = nil
	}
	if s.Helm != nil && s.Helm.isEmpty() {
		s.Helm = nil
	}
	if s.Kustomize != nil && s.Kustomize.isEmpty() {
		s.Kustomize = nil
	}
	return s
}

func (d *Directory) isEmpty() bool {
	entries := len(d.Jsonnet.ExtVars) + len(d.Jsonnet.TLAs) + len(d.Jsonnet.Libs)
	return entries == 0 && d.Include+d.Exclude == "" && !d.Recurse && !d.DisableExtensionFilter
}

func (h *Helm) isEmpty() bool {
	entries := len(h.ValueFiles) + len(h.Parameters) + len(h.FileParameters) + len(h.APIVersions)
	texts := cmp.Or(h.ReleaseName, h.Namespace, h.KubeVersion, h.Version, h.Values)
	flags := cmp.Or(h.IgnoreMissingValueFiles, h.SkipCRDs, h.SkipTests, h.SkipSchemaValidation, h.PassCredentials)
	return entries == 0 && texts == "" && !flags && !h.HasValuesObject()
}

// The flags that only qualify another field, such as forceCommonLabels, do not count.
func (k *Kustomize) isEmpty() bool {
	entries := len(k.Images) + len(k.Replicas) + len(k.Patches) + len(k.Components) + len(k.APIVersions)
	maps := len(k.CommonLabels) + len(k.CommonAnnotations)
	texts := cmp.Or(k.NamePrefix, k.NameSuffix, k.Namespace, k.KubeVersion, k.Version)
	return entries+maps == 0 && texts == "" && !k.IgnoreMissingComponents
}

// HelmFiles returns the values files and the file parameters, as they are written.
func (s Source) HelmFiles() []string {
	if s.Helm == nil {
		return nil
	}
	return slices.Concat(s.Helm.ValueFiles, lists.Map(s.Helm.FileParameters, func(p HelmFileParameter) string { return p.Path }))
}

// HasValuesObject reports whether valuesObject is set. Even an empty one makes Argo CD ignore values.
func (h *Helm) HasValuesObject() bool {
	return len(h.ValuesObject) > 0 && string(h.ValuesObject) != "null"
}

// Directory is the settings of a source of plain manifests.
type Directory struct {
	Recurse bool    `json:"recurse,omitempty"`
	Include string  `json:"include,omitempty"`
	Exclude string  `json:"exclude,omitempty"`
	Jsonnet Jsonnet `json:"jsonnet,omitzero"`

	DisableExtensionFilter bool `json:"disableExtensionFilter,omitempty"`
}

// Jsonnet is the settings for a directory's .jsonnet files.
type Jsonnet struct {
	ExtVars []JsonnetVariable `json:"extVars,omitempty"`
	TLAs    []JsonnetVariable `json:"tlas,omitempty"`
	Libs    []string          `json:"libs,omitempty"`
}

// JsonnetVariable is an external variable or a top-level argument.
type JsonnetVariable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code,omitempty"`
}

// Helm is the settings of a Helm source.
type Helm struct {
	ReleaseName             string              `json:"releaseName,omitempty"`
	Namespace               string              `json:"namespace,omitempty"`
	ValueFiles              []string            `json:"valueFiles,omitempty"`
	IgnoreMissingValueFiles bool                `json:"ignoreMissingValueFiles,omitempty"`
	Values                  string              `json:"values,omitempty"`
	ValuesObject            json.RawMessage     `json:"valuesObject,omitempty"`
	Parameters              []HelmParameter     `json:"parameters,omitempty"`
	FileParameters          []HelmFileParameter `json:"fileParameters,omitempty"`
	KubeVersion             string              `json:"kubeVersion,omitempty"`
	APIVersions             []string            `json:"apiVersions,omitempty"`
	SkipCRDs                bool                `json:"skipCrds,omitempty"`
	SkipTests               bool                `json:"skipTests,omitempty"`
	SkipSchemaValidation    bool                `json:"skipSchemaValidation,omitempty"`
	PassCredentials         bool                `json:"passCredentials,omitempty"`
	Version                 string              `json:"version,omitempty"`
}

// HelmParameter is Helm's --set, or --set-string.
type HelmParameter struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	ForceString bool   `json:"forceString,omitempty"`
}

// HelmFileParameter is Helm's --set-file.
type HelmFileParameter struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Kustomize is the settings of a Kustomize source. They edit the kustomization in the source's path.
type Kustomize struct {
	NamePrefix                string             `json:"namePrefix,omitempty"`
	NameSuffix                string             `json:"nameSuffix,omitempty"`
	Namespace                 string             `json:"namespace,omitempty"`
	Images                    []string           `json:"images,omitempty"`
	Replicas                  []KustomizeReplica `json:"replicas,omitempty"`
	CommonLabels              map[string]string  `json:"commonLabels,omitempty"`
	ForceCommonLabels         bool               `json:"forceCommonLabels,omitempty"`
	LabelWithoutSelector      bool               `json:"labelWithoutSelector,omitempty"`
	LabelIncludeTemplates     bool               `json:"labelIncludeTemplates,omitempty"`
	CommonAnnotations         map[string]string  `json:"commonAnnotations,omitempty"`
	ForceCommonAnnotations    bool               `json:"forceCommonAnnotations,omitempty"`
	CommonAnnotationsEnvsubst bool               `json:"commonAnnotationsEnvsubst,omitempty"`
	Patches                   []json.RawMessage  `json:"patches,omitempty"`
	Components                []string           `json:"components,omitempty"`
	IgnoreMissingComponents   bool               `json:"ignoreMissingComponents,omitempty"`
	KubeVersion               string             `json:"kubeVersion,omitempty"`
	APIVersions               []string           `json:"apiVersions,omitempty"`
	Version                   string             `json:"version,omitempty"`
}

// KustomizeReplica sets the replica count of one workload. The count is a number, or a string that holds one.
type KustomizeReplica struct {
	Name  string      `json:"name"`
	Count json.Number `json:"count"`
}

// Plugin names a ConfigManagementPlugin, and passes it parameters.
type Plugin struct {
	Name       string            `json:"name"`
	Parameters []PluginParameter `json:"parameters"`
	Env        []PluginVariable  `json:"env,omitempty"`
}

// PluginVariable is an environment variable of a plugin.
type PluginVariable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// PluginParameter is a parameter of a plugin: a string, an array or a map.
type PluginParameter struct {
	Name   string            `json:"name"`
	String string            `json:"string"`
	Array  []string          `json:"array,omitempty"`
	Map    map[string]string `json:"map,omitempty"`
}

// Parameter returns the value of a parameter, or "" if it is absent. The plugin may be nil.
func (p *Plugin) Parameter(name string) string {
	if p == nil {
		return ""
	}
	return lists.Find(p.Parameters, func(each PluginParameter) bool { return each.Name == name }).String
}

// ApplicationsChart is the chart of Argo CD's authors that makes Applications and ApplicationSets from its values.
const ApplicationsChart = "argocd-apps"
