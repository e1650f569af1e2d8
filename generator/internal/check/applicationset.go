package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// In a matrix, a parameter of the first generator silently overrides one of the second. The cluster generator is first.
var clusterParameters = []string{"name", "nameNormalized", "server", "project", "metadata"}

func applicationSets(f *fleet.Fleet, found *finding.List) {
	seen := firstUses[string, fleet.ApplicationSet]{}
	for _, appSet := range f.ApplicationSets {
		if at := appSet.Source.Locate("name"); at != appSet.Source.Locate() {
			objectName("an ApplicationSet", appSet.Name, at, found)
			if first := seen.claim(appSet.Name, appSet); first != nil {
				found.Add(finding.DuplicateSetName, at, "two ApplicationSets are named %q", appSet.Name).
					Also(first.Source.Locate("name")).Hint("rename one")
			}
		}
		labels(appSet.Labels, place{appSet.Source, []string{"labels"}}, found)
		annotations(appSet.Annotations, place{appSet.Source, []string{"annotations"}}, found)
		syncOptions(appSet.SyncOptions, appSet.Source, found)
		shadowedParameters(appSet, found)
		finalizers(appSet, found)
		for i, option := range object.Get[[]any](appSet.Spec, "goTemplateOptions") {
			if text, _ := option.(string); !slices.Contains(argocd.GoTemplateOptions, text) {
				found.Add(finding.Schema, appSet.Source.Locate("spec", "goTemplateOptions", strconv.Itoa(i)),
					"unknown template option %q", text).
					Suggest(text, "Known", argocd.GoTemplateOptions)
			}
		}
	}
}

func shadowedParameters(appSet *fleet.ApplicationSet, found *finding.List) {
	for i, app := range appSet.Apps {
		for key := range maps.Keys(object.Get[object.Object](app)) {
			if root, _, _ := strings.Cut(key, "."); slices.Contains(clusterParameters, key) || root == "metadata" {
				found.Add(finding.ShadowedParameter, appSet.Source.LocateKey("apps", strconv.Itoa(i), key),
					"the cluster's parameter %q would override this key", key).
					Hint("rename it, for instance to app%s", strings.ToUpper(key[:1])+key[1:])
			}
		}
	}
}

func finalizers(appSet *fleet.ApplicationSet, found *finding.List) {
	const finalizer, hint = argocd.ResourcesFinalizer, "remove it, or mark the line with # roster:ignore resources-finalizer"
	for i, name := range object.Get[[]any](appSet.Template, "metadata", "finalizers") {
		if text, _ := name.(string); strings.HasPrefix(text, finalizer) {
			found.Add(finding.ResourcesFinalizer,
				appSet.Source.Locate("template", "metadata", "finalizers", strconv.Itoa(i)),
				"with this finalizer, a cluster that stops matching loses its workloads").Hint(hint)
		}
	}
	if strings.Contains(object.Get[string](appSet.Spec, "templatePatch"), finalizer) {
		found.Add(finding.ResourcesFinalizer, appSet.Source.LocateKey("spec", "templatePatch"),
			"with the finalizer in this patch, a cluster that stops matching loses its workloads").Hint(hint)
	}
}
