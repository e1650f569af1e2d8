// Package standby knows a fleet with several hubs: which they are, and which ApplicationSets are unsafe on them.
package standby

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// Hubs are the clusters that may each run an Argo CD on this roster: those with the asking hub's
// purpose, or else the platform clusters.
func Hubs(f *fleet.Fleet) []*fleet.Cluster {
	purpose := "platform"
	if f.Hub != "" {
		if hub := f.Cluster(f.Hub); hub != nil {
			purpose = hub.Purpose
		}
	}
	return slices.DeleteFunc(slices.Clone(f.Clusters), func(c *fleet.Cluster) bool { return c.Purpose != purpose || !slices.Contains(f.SingleActive, purpose) })
}

// CheckSet passes over any other kind of object, and over a fleet without a standby.
func CheckSet(f *fleet.Fleet, object document.Object, where diag.Locator, found *finding.List) {
	if f.Hub == "" || object["kind"] != "ApplicationSet" || len(Hubs(f)) < 2 {
		return
	}
	var finalizer []string
	if !document.Get[bool](object, "spec", "syncPolicy", "preserveResourcesOnDeletion") &&
		len(document.Get[[]any](object, "spec", "template", "metadata", "finalizers")) == 0 {
		finalizer = []string{"spec", "syncPolicy", "preserveResourcesOnDeletion"}
		if document.Get[any](object, finalizer...) == nil {
			finalizer = []string{"metadata", "name"}
		}
	}
	document.Walk(object["spec"], []string{"spec"}, func(path []string, text string) {
		if strings.Contains(text, "resources-finalizer.argocd.argoproj.io") {
			finalizer = path
		}
		aims := slices.Contains(path, "destination") || slices.Contains(path, "elements") && text != "in-cluster"
		if aims && (strings.TrimRight(text, "/") == fleet.InClusterServer || text == "in-cluster") {
			found.Warn("runs-on-every-hub", where.Locate(path...), "the in-cluster address is each hub's own, so a standby deploys this too").
				Hint(`select the active hub and deploy to "{{ .server }}", or mark the line with # roster:ignore runs-on-every-hub`)
		}
	})
	// The ApplicationSet controller ignores skip-reconcile, and the application controller, which would finish the deletion, does not.
	if policy := document.Get[string](object, "spec", "syncPolicy", "applicationsSync"); finalizer != nil && policy != "create-only" && policy != "create-update" {
		found.Warn("standby-finalizer", where.Locate(finalizer...),
			"this set's Applications get the resources finalizer, so a standby stores up their deletions and destroys the workloads at takeover").
			Hint("use preserveResourcesOnDeletion: true, and no finalizer in the template")
	}
}
