package argocd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
)

// The ConfigMaps that hold Argo CD's settings.
const (
	ConfigMap       = "argocd-cm"
	ParamsConfigMap = "argocd-cmd-params-cm"
)

// The keys of those ConfigMaps that Roster uses.
const (
	KustomizeBuildOptionsKey = "kustomize.buildOptions"
	TrackingMethodKey        = "application.resourceTrackingMethod"
	InstanceLabelKey         = "application.instanceLabelKey"
	GlobalProjectsKey        = "globalProjects"
	ExclusionsKey            = "resource.exclusions"
	InclusionsKey            = "resource.inclusions"
	InClusterEnabledKey      = "cluster.inClusterEnabled"

	ControllerPolicyKey         = "applicationsetcontroller.policy"
	PolicyOverrideKey           = "applicationsetcontroller.enable.policy.override"
	ApplicationNamespacesKey    = "application.namespaces"
	ApplicationSetNamespacesKey = "applicationsetcontroller.namespaces"
	ProgressiveSyncsKey         = "applicationsetcontroller.enable.progressive.syncs"
	NewFileGlobbingKey          = "applicationsetcontroller.enable.new.git.file.globbing"
)

// SettingsKeys lists the keys for which a near miss in the roster is an error. One that is added here can fail a
// roster that works today.
var SettingsKeys = []string{
	KustomizeBuildOptionsKey, ControllerPolicyKey, PolicyOverrideKey,
	ApplicationNamespacesKey, ApplicationSetNamespacesKey, TrackingMethodKey, GlobalProjectsKey, ProgressiveSyncsKey,
}

// Installation is what a tree shows of Argo CD itself. A field is zero if the tree lacks it.
type Installation struct {
	Config, Params map[string]string // the data of the two ConfigMaps
	Release        fleet.Version     // from the image of the application controller
}

// Settings are how a hub's Argo CD is set up. A key that is missing has Argo CD's default.
type Settings struct {
	InTree Installation
	// KnowsConfig and KnowsParams are false if nothing shows that ConfigMap, so that its defaults are a guess.
	KnowsConfig, KnowsParams bool

	Release      fleet.Version
	KnowsRelease bool

	values                 map[string]string
	exclusions, inclusions []kindFilter
}

// NewSettings takes each key from the ConfigMaps in the tree, and failing that from the roster.
func NewSettings(f *fleet.Fleet, inTree Installation) *Settings {
	isStated := f.ArgoCDSettings != nil
	s := &Settings{
		InTree: inTree, KnowsConfig: isStated || inTree.Config != nil, KnowsParams: isStated || inTree.Params != nil,
		Release: f.ArgoCD, KnowsRelease: f.ArgoCDIsStated, values: map[string]string{},
	}
	if !s.KnowsRelease && inTree.Release != (fleet.Version{}) {
		s.Release, s.KnowsRelease = inTree.Release, true
	}
	for _, values := range []map[string]string{f.ArgoCDSettings, inTree.Config, inTree.Params} {
		maps.Copy(s.values, values)
	}
	s.exclusions = slices.Concat(alwaysExcluded, parseFilters(s.values[ExclusionsKey]))
	s.inclusions = parseFilters(s.values[InclusionsKey])
	return s
}

// Get returns the value of a key, or "".
func (s *Settings) Get(key string) string { return s.values[key] }

// IsTrue reads a boolean as Argo CD does, whatever its letter case.
func (s *Settings) IsTrue(key string) bool { return strings.EqualFold(s.values[key], "true") }

// Equal reports whether two hubs behave alike.
func (s *Settings) Equal(other *Settings) bool {
	return maps.Equal(s.values, other.values) && s.Release == other.Release
}

// RendersLike reports whether sources and generators give the same results under both.
func (s *Settings) RendersLike(other *Settings) bool {
	hasSameBuildOptions := s.KnowsConfig == other.KnowsConfig && s.Get(KustomizeBuildOptionsKey) == other.Get(KustomizeBuildOptionsKey)
	return s.Release == other.Release && hasSameBuildOptions && s.IsTrue(NewFileGlobbingKey) == other.IsTrue(NewFileGlobbingKey)
}

// Policy returns the policy under which the controller runs an ApplicationSet with the given applicationsSync,
// which is "" if it has none. A controller with a policy of its own ignores it, unless overriding is turned on.
func (s *Settings) Policy(applicationsSync ApplicationsSync) ApplicationsSync {
	own := ApplicationsSync(s.Get(ControllerPolicyKey))
	mayOverride := own == ""
	if s.Get(PolicyOverrideKey) != "" {
		mayOverride = s.IsTrue(PolicyOverrideKey)
	}
	if !mayOverride {
		applicationsSync = ""
	}
	return cmp.Or(applicationsSync, own, Sync)
}

// TrackingLabel returns the label that says which Application an object belongs to, or "" if an annotation does.
func (s *Settings) TrackingLabel() string {
	method := s.Get(TrackingMethodKey)
	if method == "label" || method == "" && !AnnotationTracking.In(s.Release) {
		return cmp.Or(s.Get(InstanceLabelKey), DefaultTrackingLabel)
	}
	return ""
}

// kindFilter is an entry of resource.exclusions or resource.inclusions. An empty list matches everything.
type kindFilter struct {
	APIGroups []string `json:"apiGroups"`
	Kinds     []string `json:"kinds"`
	Clusters  []string `json:"clusters"`
}

var alwaysExcluded = []kindFilter{
	{APIGroups: []string{"events.k8s.io", "metrics.k8s.io"}},
	{APIGroups: []string{""}, Kinds: []string{"Event"}},
	{APIGroups: []string{"coordination.k8s.io"}, Kinds: []string{"Lease"}},
}

func parseFilters(text string) (filters []kindFilter) {
	if yaml.Unmarshal([]byte(text), &filters) != nil {
		return nil // no resource counts as kept by it
	}
	return filters
}

func anyGlobMatches(patterns []string, value string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return matchesGlob(pattern, value) })
}

// Excludes reports whether Argo CD neither applies nor deletes a kind on the cluster with this address.
func (s *Settings) Excludes(group, kind, server string) bool {
	isForCluster := func(f kindFilter) bool { return anyGlobMatches(f.Clusters, server) }
	matches := func(f kindFilter) bool {
		return (len(f.Kinds) == 0 || hasAny(f.Kinds, "*", kind)) && anyGlobMatches(f.APIGroups, group) && isForCluster(f)
	}
	isLeftOut := slices.ContainsFunc(s.inclusions, isForCluster) && !slices.ContainsFunc(s.inclusions, matches)
	return isLeftOut || slices.ContainsFunc(s.exclusions, matches)
}

// ExcludesLike reports whether both leave the same kinds alone.
func (s *Settings) ExcludesLike(other *Settings) bool {
	return s.Get(ExclusionsKey) == other.Get(ExclusionsKey) && s.Get(InclusionsKey) == other.Get(InclusionsKey)
}

// MayWatchMoreThan reports whether Argo CD may manage a kind that it leaves alone under the other settings.
func (s *Settings) MayWatchMoreThan(other *Settings) bool {
	keepsAll := func(old, updated []kindFilter) bool {
		return !slices.ContainsFunc(old, func(f kindFilter) bool { return !slices.ContainsFunc(updated, f.isWithin) })
	}
	includesMore := len(other.inclusions) > 0 && (len(s.inclusions) == 0 || !keepsAll(s.inclusions, other.inclusions))
	return includesMore || !keepsAll(other.exclusions, s.exclusions)
}

// isWithin reports whether the wider filter matches all that this one does.
func (f kindFilter) isWithin(wider kindFilter) bool {
	within := func(items, all []string) bool {
		lacksOne := slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(all, item) })
		return len(all) == 0 || slices.Contains(all, "*") || len(items) > 0 && !lacksOne
	}
	return within(f.APIGroups, wider.APIGroups) && within(f.Kinds, wider.Kinds) && within(f.Clusters, wider.Clusters)
}

// IgnoredDifferences returns the fields that the hub ignores in every object of a kind.
func (s *Settings) IgnoredDifferences(group, kind string) (all []IgnoredFields) {
	for _, name := range []string{"all", strings.TrimPrefix(group+"_"+kind, "_")} {
		var fields IgnoredFields
		if text := s.Get("resource.customizations.ignoreDifferences." + name); text != "" && yaml.Unmarshal([]byte(text), &fields) == nil {
			all = append(all, fields)
		}
	}
	return all
}

// Policies lists the values of the ApplicationSet controller's policy.
var Policies = []ApplicationsSync{Sync, "create-only", "create-update", "create-delete"}
