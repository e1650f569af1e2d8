package tree

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
	"github.com/argocd-roster/roster/internal/kube"
)

// checkSyncOptions warns of mistyped sync options in Applications and templates, and on the rendered resources that
// come from this repository's files.
func (r *Revision) checkSyncOptions(all []Rendered) {
	var options mismatch.SyncOptions
	checkAnnotation := func(node *hub.Node) {
		options.CheckAnnotation(node.SyncOptions, func() diag.Position {
			return node.Locate("metadata", "annotations", argocd.SyncOptionsAnnotation)
		})
	}
	for _, set := range r.ApplicationSets {
		options.CheckPolicy(set.Spec.Template, hub.Within(set.Origin.Locator, "spec", "template"), func(string) bool { return true })
		checkAnnotation(&set.Node)
	}
	for _, a := range r.Applications {
		options.CheckPolicy(a.Object, a.Origin.Locator, func(option string) bool { return a.Placeholders.Value(option).IsKnown() })
		checkAnnotation(&a.Node)
	}

	const annotation = kube.Field("metadata.annotations[" + argocd.SyncOptionsAnnotation + "]")
	isChecked := map[*kube.Resource]bool{} // Applications share their renders
	for _, rendered := range all {
		for _, resource := range rendered.Resources {
			if len(resource.SyncOptions) == 0 || resource.From.File == "" || isChecked[resource] {
				continue
			}
			isChecked[resource] = true
			options.CheckAnnotation(resource.SyncOptions, func() diag.Position { return r.LocateField(resource, annotation, resource.From) })
		}
	}
	r.found = append(r.found, options.Findings()...)
}
