package appset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"dario.cat/mergo"

	"github.com/argocd-roster/roster/internal/core/object"
)

func (r *run) matrix(c call) ([]row, error) {
	children := object.Get[[]any](c.settings, "generators")
	if len(children) != 2 {
		return nil, failAt(below(c.path, "generators"), "a matrix takes exactly two generators, and this has %d", len(children))
	}
	firsts, err := r.child(c, 0, nil)
	if err != nil {
		return nil, err
	}
	varies := hasTags(children[1])
	var rows, seconds []row
	for i, first := range firsts {
		if varies || i == 0 {
			if seconds, err = r.child(c, 1, &first); err != nil {
				return nil, err
			}
		}
		expected := len(rows) + len(seconds)
		if !varies {
			expected = len(firsts) * len(seconds)
		}
		if err := withinLimit(expected, c.path); err != nil {
			return nil, err
		}
		rows = slices.Grow(rows, expected-len(rows))
		for _, second := range seconds {
			combined, err := r.combine(first, second)
			if err != nil {
				return nil, &failure{path: c.path, err: err}
			}
			rows = append(rows, combined)
		}
	}
	return rows, nil
}

// combine lets the first row win in the Go dialect, and refuses a difference in the old one.
func (r *run) combine(first, second row) (row, error) {
	out := row{cluster: cmp.Or(first.cluster, second.cluster), opaque: first.opaque || second.opaque}
	if out.opaque {
		return out, nil
	}
	out.placeholders = first.withPlaceholders(second.placeholders...).placeholders
	out.params = make(map[string]any, len(first.params)+len(second.params))
	if r.dialect.goTemplate {
		maps.Copy(out.params, second.params)
		maps.Copy(out.params, first.params)
		if len(out.params) == len(first.params)+len(second.params) { // no key is shared
			return out, nil
		}
		var err error
		out.params, err = overridden(second.params, first.params)
		return out, err
	}
	for key, value := range first.params {
		out.params[key] = printed(value)
	}
	for _, key := range sortedKeys(second.params) {
		value := printed(second.params[key])
		earlier, shared := out.params[key].(string)
		if shared && earlier != value && out.placeholders.Value(earlier+value).IsKnown() {
			return out, fmt.Errorf("without goTemplate, both generators of a matrix must agree on %s, and they give %q and %q", key, earlier, value)
		}
		out.params[key] = value
	}
	return out, nil
}

// overridden merges with the controller's own library, which has many edge cases. It changes neither map.
func overridden(under, over map[string]any) (merged map[string]any, err error) {
	defer func() {
		if recover() != nil { // the library puts a value of any type into a map of strings
			err = errors.New("a map from a list or a file cannot override a generator's own values, labels or annotations: the controller would crash; use a key of another name")
		}
	}()
	merged, _ = clone(under).(map[string]any)
	err = mergo.Merge(&merged, clone(over), mergo.WithOverride)
	return merged, err
}
