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
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// argoValues reads configs.clusterCredentials of the argo-cd Helm chart, in its map form and its older list form.
func (in *input) argoValues(values object.Object, at diag.Position) {
	for _, wrapper := range []string{"argo-cd", "argocd"} {
		if inner := object.Get[object.Object](values, wrapper); inner != nil {
			values = inner
		}
	}
	entries := maps.Clone(object.Get[object.Object](values, "configs", "clusterCredentials"))
	for _, entry := range object.Get[[]any](values, "configs", "clusterCredentials") {
		entries = object.Patch(entries, object.Object{object.Get[string](entry, "name"): entry})
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := object.Get[object.Object](entries, name)
		data := object.Object{"name": name, "server": entry["server"], "project": entry["project"], "shard": entry["shard"]}
		if entry["namespaces"] != nil { // the chart writes clusterResources only together with namespaces
			data["namespaces"], data["clusterResources"] = entry["namespaces"], entry["clusterResources"]
		}
		if entry["config"] != nil {
			data["config"] = scalarText(entry["config"])
		}
		labels := escaped(object.Get[object.Object](entry, "labels"))
		labels[fleet.TypeLabel] = "cluster"
		in.object(object.Object{"kind": "Secret", "stringData": data, "metadata": object.Object{
			"name":        cmp.Or(object.Get[string](values, "nameOverride"), "argocd") + "-cluster-" + name,
			"namespace":   values["namespaceOverride"],
			"labels":      labels,
			"annotations": entry["annotations"],
		}}, at)
	}
	if len(entries) > 0 {
		in.found.Add(finding.ImportDifference, at,
			"the argo-cd chart also labels these Secrets with its release and version, which its values do not show").
			Hint("if a selector uses such a label, import from `kubectl get -o yaml` instead")
	}
}

// scalarText formats a value for a Secret. A string is unchanged, and anything else becomes JSON.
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
