package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
)

func applicationSet(n *source.Node, f *fleet.Fleet, found *finding.List) *fleet.ApplicationSet {
	appSet := &fleet.ApplicationSet{
		Name:        n.Get("name").Text(),
		Labels:      n.Get("labels").TextMap(),
		Annotations: n.Get("annotations").TextMap(),
		SyncOptions: n.Get("syncOptions").Texts(),
		Source:      n,
	}
	appSet.Template, _ = schema.ApplicationSet.Read(n.Get("template"), "spec", "template").(map[string]any)
	appSet.Spec, _ = schema.ApplicationSet.Read(n.Get("spec"), "spec").(map[string]any)

	// Without goTemplate, the list generator accepts only strings.
	read := source.AsTyped
	if appSet.Spec["goTemplate"] == false {
		read = source.AsText
	}
	appSet.Apps, _ = n.Get("apps").Convert(read).([]any)

	if !n.Get("spec").Has("generators") {
		appSet.Select = selection("applicationSets", n, f, found)
	}
	for key, inSpec := range map[string]string{"select": "generators", "apps": "generators", "template": "template"} {
		if n.Has(key) && n.Get("spec").Has(inSpec) {
			found.Add(finding.ConflictingFields, n.LocateKey(key), "%s cannot be combined with spec.%s", key, inSpec).
				Also(n.LocateKey("spec", inSpec)).Hint("remove one of them: the second would replace the first")
		}
	}
	return appSet
}
