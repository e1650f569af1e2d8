package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Mistyped is a value that does not have the type which its schema names.
type Mistyped struct{ Path, Type string }

// MistypedInApplication holds an Application's spec to the types that an ApplicationSet's template has. It leaves out
// what differs between releases of Argo CD: unknown keys, and required ones.
func MistypedInApplication(application object.Object) []Mistyped {
	return mistyped(ApplicationSet.at([]string{"spec", "template", "spec"}), application["spec"], "spec")
}

func mistyped(s *node, value any, path string) (all []Mistyped) {
	s = resolve(s, func() any { return value })
	if s == nil || value == nil {
		return nil
	}
	if kind := kindOf(value); len(s.Types) > 0 && !slices.Contains(s.Types, kind) {
		return []Mistyped{{path, s.Types[0]}}
	}
	for i, item := range object.Get[[]any](value) {
		all = append(all, mistyped(member(s, ""), item, fmt.Sprintf("%s[%d]", path, i))...)
	}
	fields := object.Get[object.Object](value)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		all = append(all, mistyped(member(s, key), fields[key], path+"."+key)...)
	}
	return all
}
