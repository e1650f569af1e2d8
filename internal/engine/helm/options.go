package helm

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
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

// withCluster fills in what Argo CD learns from the destination cluster.
func (o Options) withCluster() (Options, error) {
	parsed, err := version.ParseGeneric(o.KubeVersion)
	if err != nil {
		return o, fmt.Errorf("the Kubernetes version %q is not a version such as 1.33.2", o.KubeVersion)
	}
	o.KubeVersion = parsed.String()
	if cluster, err := version.ParseGeneric(o.ClusterVersion); err == nil {
		minor := int(cluster.Minor())
		o.APIVersions = lists.SortedSet(o.APIVersions, builtInAPIs.Get(minor, func() []string { return servedBy(minor) }))
	}
	return o, nil
}

var builtInAPIs parallel.Memo[int, []string]

// servedBy lists the APIs that Kubernetes 1.minor serves by default, as group/version and as group/version/Kind.
func servedBy(minor int) []string {
	served := []string{
		"apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1/CustomResourceDefinition",
		"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService",
	}
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		example := reflect.New(goType).Interface()
		_, isResource := example.(metav1.Object)
		canBeListed := scheme.Scheme.Recognizes(kind.GroupVersion().WithKind(kind.Kind + "List"))
		// Argo CD leaves out what it cannot watch.
		if isResource && canBeListed && kind.Kind != "ComponentStatus" && isServed(kind, example, minor) {
			served = append(served, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
		}
	}
	return served
}

func isServed(kind schema.GroupVersionKind, example any, minor int) bool {
	const betaOffByDefault = 24 // for the beta APIs that are new in this release or a later one
	introduced, removed := 0, minor+1
	if api, ok := example.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, introduced = api.APILifecycleIntroduced()
	}
	if api, ok := example.(interface{ APILifecycleRemoved() (int, int) }); ok {
		_, removed = api.APILifecycleRemoved()
	}
	switch {
	case strings.Contains(kind.Version, "alpha"):
		return false
	case strings.Contains(kind.Version, "beta") && (introduced == 0 || introduced >= betaOffByDefault):
		return false
	}
	return introduced <= minor && minor < removed
}
