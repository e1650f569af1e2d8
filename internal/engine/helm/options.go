package helm

import (
	"cmp"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
)

// Version is a release of Helm that Argo CD ships. It picks the engine, and is what a chart sees in .Capabilities.
type Version string

// The releases.
const (
	Version3  Version = "v3.19.4"
	Version42 Version = "v4.2.0"
	Version43 Version = "v4.3.0"
)

// Options are the flags of `helm template`, other than the values.
type Options struct {
	Helm            Version
	Name, Namespace string
	KubeVersion     string
	APIVersions     []string // in addition to Helm's own list
	ClusterVersion  string   // if set, the APIs that a cluster of this version serves are added too

	SkipCRDs, SkipTests, SkipHooks, SkipSchemaValidation bool

	Seed gotmpl.Seed
}

// defaultKubeVersion is what a chart sees where none is given: the release that Roster is tested against.
const defaultKubeVersion = "1.34.0"

// Capabilities are what a source, a charts entry or a cluster states about Kubernetes. Either field may be empty.
type Capabilities struct {
	KubeVersion string
	APIVersions []string
}

// OptionsFor returns the engine and the capabilities that a release of Argo CD renders with. The chart's own
// settings win over those of its destination cluster.
func OptionsFor(argoCD fleet.Version, own, cluster Capabilities) Options {
	cluster.KubeVersion = WithPatchNumber(cluster.KubeVersion)
	options := Options{
		Helm: VersionIn(argoCD), KubeVersion: cmp.Or(own.KubeVersion, cluster.KubeVersion, defaultKubeVersion), APIVersions: own.APIVersions,
	}
	if len(own.APIVersions) == 0 {
		options.APIVersions, options.ClusterVersion = cluster.APIVersions, cmp.Or(cluster.KubeVersion, options.KubeVersion)
	}
	return options
}

// VersionIn returns the Helm that a release of Argo CD ships.
func VersionIn(argoCD fleet.Version) Version {
	switch {
	case argocd.Helm43.In(argoCD):
		return Version43
	case argocd.Helm4.In(argoCD):
		return Version42
	}
	return Version3
}

// WithPatchNumber completes a cluster's version, since a live cluster always reports a patch number.
func WithPatchNumber(version string) string {
	if strings.Count(version, ".") == 1 {
		return version + ".0"
	}
	return version
}
