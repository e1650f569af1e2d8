package appset

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// merge takes its rows from the first child. Later children override those with the same keys, and add none.
func (r *run) merge(c call) ([]row, error) {
	children, keys := object.Get[[]any](c.settings, "generators"), object.Get[[]any](c.settings, "mergeKeys")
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
		if err := r.override(rows, index, overrides, byKey, c); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// mergeKey is the values of a row's mergeKeys, as a JSON list.
type mergeKey struct {
	values  string
	unknown bool
}

// override applies one later child to the rows, in place.
func (r *run) override(rows []row, index map[mergeKey]int, overrides []row, byKey map[mergeKey]int, c call) error {
	mayBeOverridden := r.undecidedByMerge(index, byKey, overrides, c)
	for key, at := range index {
		base := &rows[at]
		other, matched := byKey[key]
		if base.opaque {
			continue
		}
		if !matched {
			base.opaque = mayBeOverridden(key)
			continue
		}
		*base = base.withPlaceholders(overrides[other].placeholders...)
		if !r.dialect.goTemplate {
			base.params = maps.Collect(maps.All(base.params))
			maps.Copy(base.params, overrides[other].params)
			continue
		}
		merged, err := overridden(base.params, overrides[other].params)
		if err != nil {
			return &failure{path: c.path, err: err}
		}
		base.params = merged
	}
	return nil
}

// undecidedByMerge tells, for a row that no override matches, whether one may apply to it after all: an
// opaque one, or an unused one whose key could equal a stored value.
func (r *run) undecidedByMerge(index, byKey map[mergeKey]int, overrides []row, c call) func(mergeKey) bool {
	opaque := slices.ContainsFunc(overrides, func(o row) bool { return o.opaque })
	var unusedKnown, unusedUnknown bool
	for key := range byKey {
		if _, matched := index[key]; !matched {
			unusedKnown = unusedKnown || !key.unknown
			unusedUnknown = unusedUnknown || key.unknown
		}
	}
	return func(key mergeKey) bool {
		mayMatch := unusedKnown
		if !key.unknown {
			mayMatch = unusedUnknown && !r.isClusterKey(key)
		}
		if mayMatch {
			r.noteUnknown(unknownKey{subject: hub.AMerge, reason: hub.StoredValue, at: r.set.Locate(below(c.path, "mergeKeys")...)}, nil)
		}
		return opaque || mayMatch
	}
}

// isClusterKey reports a key that is one registered cluster's server, and so cannot be another's.
func (r *run) isClusterKey(key mergeKey) bool {
	var values []string
	if json.Unmarshal([]byte(key.values), &values) != nil || len(values) != 1 {
		return false
	}
	cluster, _ := r.Registry.Find(hub.Destination{Server: hub.Known(values[0])})
	return cluster != nil
}

func indexRows(rows []row, keys []any, c call) (map[mergeKey]int, error) {
	index := make(map[mergeKey]int, len(rows))
	for i, each := range rows {
		if each.opaque {
			continue
		}
		values := make([]any, len(keys))
		for k, key := range keys {
			values[k] = each.params[printed(key)]
		}
		encoded, _ := json.Marshal(values) // parameters were decoded from JSON or YAML
		key := mergeKey{values: string(encoded), unknown: !each.placeholders.Value(string(encoded)).IsKnown()}
		if _, repeated := index[key]; repeated {
			return nil, failAt(below(c.path, "mergeKeys"), "two rows of one generator have %s for the merge keys, which are looked up at the top level only", encoded)
		}
		index[key] = i
	}
	return index, nil
}
