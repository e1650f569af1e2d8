package admit

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// Release is the minor number of a cluster's Kubernetes version, or 0 if the roster does not state it.
type Release int

const (
	oldestAssumed Release = 25 // for a cluster whose version is not stated
	newestKnown   Release = 37 // the release of k8s.io/api
)

// ParseRelease reads a kubeVersion, which may be "".
func ParseRelease(kubeVersion string) Release {
	parsed, err := version.ParseGeneric(kubeVersion)
	if err != nil {
		return 0
	}
	return Release(parsed.Minor())
}

// removedFromLibrary has the release that removed each API which client-go's scheme lacks.
var removedFromLibrary = map[string]Release{
	"apiextensions.k8s.io/v1beta1 CustomResourceDefinition": 22,
	"apiregistration.k8s.io/v1beta1 APIService":             22,
	"autoscaling/v2beta1 HorizontalPodAutoscaler":           25,
	"autoscaling/v2beta2 HorizontalPodAutoscaler":           26,
	"extensions/v1beta1 PodSecurityPolicy":                  16,
	"policy/v1beta1 PodSecurityPolicy":                      25,
}

func kindOf(r *kube.Resource) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind}
}

// newBuiltIn returns an empty object of a resource's type, or nil if client-go does not have it.
func newBuiltIn(r *kube.Resource) runtime.Object {
	if kindOf(r) == apiextensionsv1.SchemeGroupVersion.WithKind(kube.CustomResourceDefinition.Kind) {
		return &apiextensionsv1.CustomResourceDefinition{}
	}
	example, _ := scheme.Scheme.New(kindOf(r))
	return example
}

func checkServed(request Request) []kube.Problem {
	r, kind := request.New, kindOf(request.New)
	api := kind.GroupVersion().String()
	refuse := func(field kube.Field, hint, format string, args ...any) []kube.Problem {
		return []kube.Problem{{Rule: finding.APINotServed, Field: field, Detail: fmt.Sprintf(format, args...), Hint: hint}}
	}
	if crd := request.CRD; crd != nil && len(crd.Serves) > 0 && !slices.Contains(crd.Serves, r.Version) {
		hint := "move the resource to " + strings.Join(crd.Serves, " or ") + " first"
		return refuse("apiVersion", hint, "the CRD %s does not serve %s", crd.Name, api)
	}
	introduced, removed := lifecycleOf(r)
	versions := stableAPIs()[r.Kind]
	switch {
	case removed > 0 && removed <= cmp.Or(request.Release, oldestAssumed):
		hint := "Kubernetes has no replacement for it"
		if len(versions) > 0 {
			hint = "move it to " + strings.Join(versions, " or ")
		}
		if request.Release == 0 {
			hint += "; if the cluster is older, state its kubeVersion in the roster"
		}
		problems := refuse("apiVersion", hint, "Kubernetes 1.%d removed %s from %s", removed, r.Kind, api)
		problems[0].AssumesRelease = request.Release == 0
		return problems
	case request.Release > 0 && introduced > request.Release:
		const hint = "use an older API version, or correct the cluster's kubeVersion"
		return refuse("apiVersion", hint, "%s in %s needs Kubernetes 1.%d", r.Kind, api, introduced)
	case removed > 0 || newBuiltIn(r) != nil || !scheme.Scheme.IsGroupRegistered(r.Group) || request.Release > newestKnown:
		return nil
	case strings.Contains(r.Version, "alpha"): // the library drops alpha APIs while older clusters still have them
		return nil
	case len(versions) > 0:
		return refuse("apiVersion", "write "+strings.Join(versions, " or "), "Kubernetes has no %s in %s", r.Kind, api)
	}
	kinds := lists.Filter(lists.KeysOfBoth(stableAPIs(), nil), func(kind string) bool { return slices.Contains(stableAPIs()[kind], api) })
	return refuse("kind", finding.Suggestion(r.Kind, "Its kinds", kinds), "Kubernetes has no %s in %s", r.Kind, api)
}

// lifecycleOf returns 0 for a release that is not known.
func lifecycleOf(r *kube.Resource) (introduced, removed Release) {
	removed = removedFromLibrary[kindOf(r).GroupVersion().String()+" "+r.Kind]
	example := newBuiltIn(r)
	if api, ok := example.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, minor := api.APILifecycleIntroduced()
		introduced = Release(minor)
	}
	if api, ok := example.(interface{ APILifecycleRemoved() (int, int) }); ok {
		_, minor := api.APILifecycleRemoved()
		removed = Release(minor)
	}
	return introduced, removed
}

// stableAPIs has the API versions of each built-in kind, apart from alpha and beta ones.
var stableAPIs = sync.OnceValue(func() map[string][]string {
	apis := map[string][]string{"CustomResourceDefinition": {"apiextensions.k8s.io/v1"}, "APIService": {"apiregistration.k8s.io/v1"}}
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		_, isResource := reflect.New(goType).Interface().(metav1.Object)
		if isResource && !strings.Contains(kind.Version, "alpha") && !strings.Contains(kind.Version, "beta") {
			apis[kind.Kind] = lists.SortedSet(apis[kind.Kind], []string{kind.GroupVersion().String()})
		}
	}
	return apis
})
