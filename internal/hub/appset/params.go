package appset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func printed(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return fmt.Sprint(value)
}

// flatten visits the leaves of parameters by their dotted keys.
func flatten(prefix string, value any, intoStringMaps bool, leaf func(key, value string)) {
	under := func(key string) string { return strings.TrimPrefix(prefix+"."+key, ".") }
	switch v := value.(type) {
	case map[string]any:
		for key, inner := range v {
			flatten(under(key), inner, intoStringMaps, leaf)
		}
		return
	case []any:
		for i, inner := range v {
			flatten(under(strconv.Itoa(i)), inner, false, leaf)
		}
		return
	case map[string]string:
		if intoStringMaps {
			for key, inner := range v {
				leaf(under(key), inner)
			}
			return
		}
	}
	leaf(prefix, printed(value))
}

// eachKeyAndString also visits the keys of the maps.
func eachKeyAndString(value any, visit func(string)) {
	if text, isString := value.(string); isString {
		visit(text)
		return
	}
	object.EachChild(value, func(key string, child any) {
		visit(key)
		eachKeyAndString(child, visit)
	})
}

// hasTags reports whether any key or string of a document could be a template.
func hasTags(value any) (found bool) {
	eachKeyAndString(value, func(text string) { found = found || strings.Contains(text, "{{") })
	return found
}

// clone copies parameters or a document, keeping their Go types.
func clone(value any) any { return copyWith(value, func(leaf any) any { return leaf }) }

// asDecoded copies a document as the controller would have decoded it from JSON, with floats for numbers.
func asDecoded(value any) any {
	return copyWith(value, func(leaf any) any {
		if whole, ok := leaf.(int64); ok {
			return float64(whole)
		}
		return leaf
	})
}

func copyWith(value any, leaf func(any) any) any {
	copied := func(inner any) any { return copyWith(inner, leaf) }
	switch v := value.(type) {
	case map[string]any:
		return lists.MapValues(v, copied)
	case []any:
		return lists.Map(v, copied)
	case []map[string]any:
		if v == nil { // a flat list without clusters, which toJson prints as null
			return v
		}
		return lists.Map(v, func(item map[string]any) map[string]any { return lists.MapValues(item, copied) })
	case map[string]string:
		return maps.Clone(v)
	}
	return leaf(value)
}
