package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
)

// argoValues reads configs.clusterCredentials of the argo-cd Helm chart, in its map form and its older list form.
func (in *input) argoValues(values document.Object, at diag.Position) {
	for _, wrapper := range []string{"argo-cd", "argocd"} {
		if inner := document.Get[document.Object](values, wrapper); inner != nil {
			values = inner
		}
	}
	entries := maps.Clone(document.Get[document.Object](values, "configs", "clusterCredentials"))
	for _, entry := range document.Get[[]any](values, "configs", "clusterCredentials") {
		entries = document.Patch(entries, document.Object{document.Get[string](entry, "name"): entry})
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := document.Get[document.Object](entries, name)
		data := document.Object{"name": name, "server": entry["server"], "project": entry["project"], "shard": entry["shard"]}
		if entry["namespaces"] != nil { // the chart writes clusterResources only beside namespaces
			data["namespaces"], data["clusterResources"] = entry["namespaces"], entry["clusterResources"]
		}
		if entry["config"] != nil {
			data["config"] = scalarText(entry["config"])
		}
		labels := escaped(document.Get[document.Object](entry, "labels"))
		labels[fleet.TypeLabel] = "cluster"
		in.object(document.Object{"kind": "Secret", "stringData": data, "metadata": document.Object{
			"name":        cmp.Or(document.Get[string](values, "nameOverride"), "argocd") + "-cluster-" + name,
			"namespace":   values["namespaceOverride"],
			"labels":      labels,
			"annotations": entry["annotations"],
		}}, at)
	}
	if len(entries) > 0 {
		in.found.Warn("import-difference", at, "the argo-cd chart also labels these Secrets with its release and version, which its values do not show").
			Hint("if a selector uses such a label, import from `kubectl get -o yaml` instead")
	}
}

// scalarText is a value as a Secret would hold it: text as it is, and anything else as JSON.
func scalarText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(encoded.String())
}
