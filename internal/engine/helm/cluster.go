package helm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/argocd-roster/roster/internal/core/parallel"
)

// withCluster fills in what Argo CD learns from the destination cluster.
func (o Options) withCluster() (Options, error) {
	parsed, err := version.ParseGeneric(o.KubeVersion)
	if err != nil {
		return o, fmt.Errorf("the Kubernetes version %q is not a version such as 1.33.2", o.KubeVersion)
	}
	o.KubeVersion = parsed.String()
	if cluster, err := version.ParseGeneric(o.ClusterVersion); err == nil {
		minor := int(cluster.Minor())
		served := slices.Concat(o.APIVersions, builtInAPIs.Get(minor, func() []string { return servedBy(minor) }))
		slices.Sort(served)
		o.APIVersions = slices.Compact(served)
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
