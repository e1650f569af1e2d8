package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// In a matrix the first generator wins silently, and that is the cluster generator.
var clusterParameters = []string{"name", "nameNormalized", "server", "project", "metadata"}

// Argo CD hands these to Go's template engine, which panics on any other.
var templateOptions = []string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}

func sets(f *fleet.Fleet, found *finding.List) {
	seen := firsts[string, fleet.ApplicationSet]{}
	for _, set := range f.ApplicationSets {
		if at := set.Source.Locate("name"); at != set.Source.Locate() {
			objectName("an ApplicationSet", set.Name, at, found)
			if first := seen.claim(set.Name, set); first != nil {
				found.Error("duplicate-set-name", at, "two ApplicationSets are named %q", set.Name).
					Also(first.Source.Locate("name")).Hint("rename one")
			}
		}
		labels(set.Labels, place{set.Source, []string{"labels"}}, found)
		annotations(set.Annotations, place{set.Source, []string{"annotations"}}, found)
		syncOptions(set.SyncOptions, set.Source, found)
		shadowedParameters(set, found)
		finalizers(set, found)
		for i, option := range document.Get[[]any](set.Spec, "goTemplateOptions") {
			if text, _ := option.(string); !slices.Contains(templateOptions, text) {
				found.Error("schema", set.Source.Locate("spec", "goTemplateOptions", strconv.Itoa(i)), "unknown template option %q", text).
					Suggest(text, "Known", templateOptions)
			}
		}
	}
}

func shadowedParameters(set *fleet.ApplicationSet, found *finding.List) {
	for i, app := range set.Apps {
		for key := range maps.Keys(document.Get[document.Object](app)) {
			if root, _, _ := strings.Cut(key, "."); slices.Contains(clusterParameters, key) || root == "metadata" {
				found.Error("shadowed-parameter", set.Source.LocateKey("apps", strconv.Itoa(i), key), "the cluster's own %q would override this key", key).
					Hint("rename it, for instance to app%s", strings.ToUpper(key[:1])+key[1:])
			}
		}
	}
}

func finalizers(set *fleet.ApplicationSet, found *finding.List) {
	const finalizer, hint = "resources-finalizer.argocd.argoproj.io", "remove it, or mark the line with # roster:ignore resources-finalizer"
	for i, name := range document.Get[[]any](set.Template, "metadata", "finalizers") {
		if text, _ := name.(string); strings.HasPrefix(text, finalizer) {
			found.Warn("resources-finalizer", set.Source.Locate("template", "metadata", "finalizers", strconv.Itoa(i)),
				"with this finalizer, a cluster that stops matching loses its workloads").Hint(hint)
		}
	}
	if strings.Contains(document.Get[string](set.Spec, "templatePatch"), finalizer) {
		found.Warn("resources-finalizer", set.Source.LocateKey("spec", "templatePatch"),
			"with the finalizer in this patch, a cluster that stops matching loses its workloads").Hint(hint)
	}
}
