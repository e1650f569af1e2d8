package helm

import (
	"regexp"
	"slices"
	"strings"
)

// capabilities is what a chart sees as .Capabilities. It has the fields of Helm's own type.
type capabilities[Kubernetes, Build any] struct {
	KubeVersion Kubernetes
	APIVersions apiVersions
	HelmVersion Build
}

func newCapabilities[Kubernetes, Build any](kubernetes Kubernetes, apis []string, build Build) *capabilities[Kubernetes, Build] {
	return &capabilities[Kubernetes, Build]{kubernetes, apis, build}
}

// apiVersions notes the APIs that a chart asks for in vain, since a CRD on the cluster may provide them.
type apiVersions []string

// missedAPIs belongs to the render that is running. A worker runs one at a time, and templates copy their context.
var missedAPIs []string

// Has is called by templates.
func (served apiVersions) Has(api string) bool {
	isServed := slices.Contains(served, api)
	group, _, _ := strings.Cut(api, "/")
	if !isServed && strings.Contains(group, ".") && !slices.Contains(missedAPIs, api) {
		missedAPIs = append(missedAPIs, api)
	}
	return isServed
}

var usesAPIVersions = regexp.MustCompile(`\.APIVersions\b(\.Has\b)?`)

// listsAPIs reports a template that uses the list itself, so that any API may make a difference.
func listsAPIs(template []byte) bool {
	return slices.ContainsFunc(usesAPIVersions.FindAllSubmatch(template, -1), func(use [][]byte) bool { return use[1] == nil })
}
