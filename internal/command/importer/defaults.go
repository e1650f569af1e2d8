package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// extractDefaults moves what most clusters share into defaults, with placeholders where they differ only by name or
// label.
func extractDefaults(flat []object.Object) (defaults object.Object, clusters []object.Object) {
	clusters = slices.Clone(flat)
	for _, unit := range inheritablePaths(flat) {
		var inheritors []int // the clusters that would inherit it
		counts, forms := map[string]int{}, map[string]any{}
		formsOf := make([]map[string]any, len(flat))
		best := ""
		for i, c := range flat {
			if !inherits(c, unit) {
				continue
			}
			inheritors = append(inheritors, i)
			formsOf[i] = patterns(c, unit)
			for key, form := range formsOf[i] {
				forms[key] = form
				counts[key]++
			}
		}
		// Of equally common forms, the one with the fewest placeholders.
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			isSimpler := counts[key] == counts[best] && strings.Count(key, "${") < strings.Count(best, "${")
			if counts[key] > counts[best] || isSimpler {
				best = key
			}
		}
		// Patches are merged, and an inherited label could select a new cluster, so every cluster must share these.
		unanimous := slices.Contains([]string{"externalSecret", "labels", "annotations"}, unit[0])
		majority := counts[best] >= 2 && counts[best]*2 > len(inheritors)
		if !majority || (unanimous && counts[best] < len(inheritors)) {
			continue
		}
		defaults = with(defaults, unit, forms[best])
		for _, i := range inheritors {
			if _, follows := formsOf[i][best]; follows {
				clusters[i] = with(clusters[i], unit, nil)
			} else if object.Get[any](flat[i], unit...) == nil {
				clusters[i] = with(clusters[i], []string{"unset"},
					append(object.Get[[]any](clusters[i], "unset"), strings.Join(unit, ".")))
			}
		}
	}
	return defaults, clusters
}

// inheritablePaths returns the field paths that a default can supply. A cluster overrides each of them as a whole.
func inheritablePaths(clusters []object.Object) [][]string {
	seen := map[string][]string{}
	for _, c := range clusters {
		for key, value := range c {
			switch key {
			case "name", "purpose", "active", "inCluster", "onePasswordItem", "skipReconcile": // clearer on each cluster
			case "labels", "annotations", "tls":
				for inner := range object.Get[object.Object](value) {
					if key != "tls" || inner != "insecure" { // a cluster that is added later must not inherit that
						seen[key+"."+inner] = []string{key, inner}
					}
				}
			default:
				seen[key] = []string{key}
			}
		}
	}
	return lists.SortedValues(seen)
}

// inherits reports whether a default for the unit would make any difference to the cluster.
func inherits(c object.Object, unit []string) bool {
	item := c["onePasswordItem"] != nil
	switch unit[0] {
	case "server":
		return c["inCluster"] == nil
	case "auth":
		return c["inCluster"] == nil && !item
	case "tls", "proxyUrl", "disableCompression":
		applies := c["inCluster"] == nil || unit[0] == "disableCompression"
		configIsStored := item || object.Get[any](c, "auth", "config") != nil
		return applies && !configIsStored
	case "store":
		return c["store"] != nil && !item
	case "refreshInterval", "externalSecretName", "externalSecret":
		return item || c["store"] != nil
	}
	return true
}

// patterns returns the ways to write a cluster's value with and without placeholders, keyed by their JSON.
func patterns(c object.Object, unit []string) map[string]any {
	value := object.Get[any](c, unit...)
	if value == nil {
		return nil
	}
	text := scalarText(value)
	byJSON := map[string]any{text: value}
	add := func(from any, word, placeholder string) any {
		if word == "" || !strings.Contains(text, word) {
			return from
		}
		form := object.MapStrings(from, func(text string) string {
			return argocd.ReplaceName(text, word, placeholder, "${}")
		})
		byJSON[scalarText(form)] = form
		return form
	}
	named := add(value, object.Get[string](c, "name"), "${name}")
	if unit[0] != "labels" {
		add(named, object.Get[string](c, "purpose"), "${purpose}")
		for key, label := range object.Texts(c, "labels") {
			add(named, label, "${labels."+key+"}")
		}
	}
	return byJSON
}

// with replaces the value at a path whole, or removes it along with a map that this leaves empty.
func with(fields object.Object, path []string, value any) object.Object {
	out := object.Patch(fields, nil)
	if len(path) > 1 {
		inner := with(object.Get[object.Object](fields, path[0]), path[1:], value)
		value = inner
		if len(inner) == 0 {
			value = nil
		}
	}
	out[path[0]] = value
	if value == nil {
		delete(out, path[0])
	}
	return out
}
