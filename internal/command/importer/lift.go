package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
)

// lift moves what most clusters share into defaults, with placeholders where they differ only by name or label.
func lift(flat []document.Object) (defaults document.Object, clusters []document.Object) {
	clusters = slices.Clone(flat)
	for _, unit := range units(flat) {
		var heirs []int // the clusters that would inherit it
		counts, forms := map[string]int{}, map[string]any{}
		best := ""
		for i, c := range flat {
			if !inherits(c, unit) {
				continue
			}
			heirs = append(heirs, i)
			for key, form := range patterns(c, unit) {
				forms[key] = form
				counts[key]++
			}
		}
		// Of equally common forms, the one with the fewest placeholders.
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			if counts[key] > counts[best] || counts[key] == counts[best] && strings.Count(key, "${") < strings.Count(best, "${") {
				best = key
			}
		}
		// Patches merge, and a label handed to the next new cluster could select it, so those must be unanimous.
		unanimous := slices.Contains([]string{"externalSecret", "labels", "annotations"}, unit[0])
		if counts[best] < 2 || counts[best]*2 <= len(heirs) || unanimous && counts[best] < len(heirs) {
			continue
		}
		defaults = with(defaults, unit, forms[best])
		for _, i := range heirs {
			if _, follows := patterns(flat[i], unit)[best]; follows {
				clusters[i] = with(clusters[i], unit, nil)
			} else if document.Get[any](flat[i], unit...) == nil {
				clusters[i] = with(clusters[i], []string{"unset"}, append(document.Get[[]any](clusters[i], "unset"), strings.Join(unit, ".")))
			}
		}
	}
	return defaults, clusters
}

// units are the paths that a default can supply, each of which a cluster replaces whole.
func units(clusters []document.Object) [][]string {
	seen := map[string][]string{}
	for _, c := range clusters {
		for key, value := range c {
			switch key {
			case "name", "purpose", "active", "inCluster", "onePasswordItem", "skipReconcile": // best read on the cluster itself
			case "labels", "annotations", "tls":
				for inner := range document.Get[document.Object](value) {
					seen[key+"."+inner] = []string{key, inner}
				}
			default:
				seen[key] = []string{key}
			}
		}
	}
	var all [][]string
	for _, key := range slices.Sorted(maps.Keys(seen)) {
		all = append(all, seen[key])
	}
	return all
}

// inherits reports whether a default for the unit would make any difference to the cluster.
func inherits(c document.Object, unit []string) bool {
	item, fetches := c["onePasswordItem"] != nil, c["onePasswordItem"] != nil || c["store"] != nil
	switch unit[0] {
	case "server":
		return c["inCluster"] == nil
	case "auth":
		return c["inCluster"] == nil && !item
	case "tls", "proxyUrl", "disableCompression":
		return (c["inCluster"] == nil || unit[0] == "disableCompression") && !item && document.Get[any](c, "auth", "config") == nil
	case "store":
		return c["store"] != nil && !item
	case "refreshInterval", "externalSecretName", "externalSecret":
		return fetches
	}
	return true
}

// patterns are the ways to write a cluster's value, by their JSON.
func patterns(c document.Object, unit []string) map[string]any {
	value := document.Get[any](c, unit...)
	if value == nil {
		return nil
	}
	named := generalise(value, document.Get[string](c, "name"), "${name}")
	forms := []any{value, named}
	if unit[0] != "labels" {
		forms = append(forms, generalise(named, document.Get[string](c, "purpose"), "${purpose}"))
		for key, label := range document.Texts(c, "labels") {
			forms = append(forms, generalise(named, label, "${labels."+key+"}"))
		}
	}
	byJSON := map[string]any{}
	for _, form := range forms {
		byJSON[scalarText(form)] = form
	}
	return byJSON
}

// generalise puts a placeholder for a word, where it stands by itself and outside other placeholders.
func generalise(value any, word, placeholder string) any {
	inWord := func(text string, i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9' || strings.IndexByte("${}", text[i]) >= 0)
	}
	return mapTexts(value, func(text string) string {
		for end := len(text); word != ""; {
			i := strings.LastIndex(text[:end], word)
			if i < 0 {
				break
			}
			if end = i; !inWord(text, i-1) && !inWord(text, i+len(word)) {
				text = text[:i] + placeholder + text[i+len(word):]
			}
		}
		return text
	})
}

// with replaces the value at a path whole, or removes it along with a map that this leaves empty.
func with(fields document.Object, path []string, value any) document.Object {
	out := document.Object{}
	maps.Copy(out, fields)
	if len(path) > 1 {
		inner := with(document.Get[document.Object](fields, path[0]), path[1:], value)
		if value = inner; len(inner) == 0 {
			value = nil
		}
	}
	if out[path[0]] = value; value == nil {
		delete(out, path[0])
	}
	return out
}
