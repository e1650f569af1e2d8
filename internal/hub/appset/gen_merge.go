package appset

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

func init() { generators["merge"] = (*run).merge }

// merge takes its rows from the first child. Later children override those with the same keys, and add none.
func (r *run) merge(c call) ([]row, error) {
	children, keys := document.Get[[]any](c.settings, "generators"), document.Get[[]any](c.settings, "mergeKeys")
	if len(children) < 2 || len(keys) == 0 {
		return nil, failAt(c.path, "a merge takes two or more generators, and at least one of mergeKeys")
	}
	rows, err := r.child(c, 0, nil)
	if err != nil {
		return nil, err
	}
	index, err := indexRows(rows, keys, c)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(children); i++ {
		overrides, err := r.child(c, i, nil)
		if err != nil {
			return nil, err
		}
		byKey, err := indexRows(overrides, keys, c)
		if err != nil {
			return nil, err
		}
		undecided := r.undecidedByMerge(index, byKey, overrides, c)
		for key, at := range index {
			r.steps.Next()
			other, matched := byKey[key]
			switch base := &rows[at]; {
			case base.opaque:
			case !matched:
				base.opaque = undecided(key)
			case r.dialect.goTemplate:
				if base.params, err = overridden(base.params, overrides[other].params); err != nil {
					return nil, &failure{path: c.path, err: err}
				}
			default:
				base.params = maps.Collect(maps.All(base.params))
				maps.Copy(base.params, overrides[other].params)
			}
		}
	}
	return rows, nil
}

// undecidedByMerge tells for an unmatched row whether an override may yet apply to it: one that is
// opaque, or one left over whose key could equal a stored value.
func (r *run) undecidedByMerge(index, byKey map[string]int, overrides []row, c call) func(key string) bool {
	opaque := slices.ContainsFunc(overrides, func(o row) bool { return o.opaque })
	var leftOver, leftOverStored bool
	for key := range byKey {
		if _, matched := index[key]; !matched {
			leftOver, leftOverStored = leftOver || !unknown.In(key), leftOverStored || unknown.In(key)
		}
	}
	return func(key string) bool {
		stored := unknown.In(key) && leftOver || !unknown.In(key) && leftOverStored && !r.isClusterKey(key)
		if stored {
			r.note(unknownKey{what: "which rows merge", why: "a merge key is held in the secret store", at: r.set.at(below(c.path, "mergeKeys")...), membership: true}, nil)
		}
		return opaque || stored
	}
}

// isClusterKey reports a key that is one registered cluster's server, and so cannot be another's.
func (r *run) isClusterKey(key string) bool {
	var values []string
	if json.Unmarshal([]byte(key), &values) != nil || len(values) != 1 {
		return false
	}
	cluster, _ := r.Registry.Find(values[0], "")
	return cluster != nil
}

func indexRows(rows []row, keys []any, c call) (map[string]int, error) {
	index := make(map[string]int, len(rows))
	for i, each := range rows {
		if each.opaque {
			continue
		}
		values := make([]any, len(keys))
		for k, key := range keys {
			values[k] = each.params[printed(key)]
		}
		encoded, _ := json.Marshal(values) // parameters were decoded from JSON or YAML
		if _, repeated := index[string(encoded)]; repeated {
			return nil, failAt(below(c.path, "mergeKeys"), "two rows of one generator have %s for the merge keys, which are looked up at the top level only", encoded)
		}
		index[string(encoded)] = i
	}
	return index, nil
}
