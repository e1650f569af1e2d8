package appset

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// merge takes its rows from the first child. Later children override those with the same keys, and add none.
func (r *run) merge(c call) ([]row, error) {
	children, keys := object.Get[[]any](c.settings, "generators"), object.Get[[]any](c.settings, "mergeKeys")
	if len(children) < 2 || len(keys) == 0 {
		return nil, failAt(c.path, "a merge takes two or more generators, and at least one of mergeKeys")
	}
	base, err := r.keyedChild(c, 0, keys)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(children); i++ {
		overrides, err := r.keyedChild(c, i, keys)
		if err != nil {
			return nil, err
		}
		if err := r.override(base, overrides, c); err != nil {
			return nil, err
		}
	}
	return base.rows, nil
}

// keyedRows are the rows of one child.
type keyedRows struct {
	rows  []row
	byKey map[mergeKey]*row // without the unknown ones
}

// mergeKey is the values of a row's mergeKeys, as a JSON list.
type mergeKey struct {
	values  string
	unknown bool
}

// override applies one later child to the rows, in place.
func (r *run) override(first, later keyedRows, c call) error {
	mayBeOverridden := r.undecidedByMerge(first, later, c)
	for key, base := range first.byKey {
		if base.isUnknown {
			continue
		}
		other := later.byKey[key]
		if other == nil {
			base.isUnknown = mayBeOverridden(key)
			continue
		}
		*base = base.withPlaceholders(other.placeholders...)
		if !r.dialect.goTemplate {
			base.params = maps.Collect(maps.All(base.params))
			maps.Copy(base.params, other.params)
			continue
		}
		merged, err := overridden(base.params, other.params)
		if err != nil {
			return &failure{path: c.path, err: err}
		}
		base.params = merged
	}
	return nil
}

// undecidedByMerge tells, for a row that no override matches, whether one may apply to it after all: an
// unknown one, or an unused one whose key could equal a stored value.
func (r *run) undecidedByMerge(first, later keyedRows, c call) func(mergeKey) bool {
	hasUnknownRow := slices.ContainsFunc(later.rows, func(o row) bool { return o.isUnknown })
	var unusedKnown, unusedUnknown bool
	for key := range later.byKey {
		if first.byKey[key] == nil {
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
			r.noteUndecided(hub.AMerge, below(c.path, "mergeKeys"), nil)
		}
		return hasUnknownRow || mayMatch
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

func (r *run) keyedChild(c call, index int, keys []any) (keyedRows, error) {
	rows, err := r.child(c, index, nil)
	if err != nil {
		return keyedRows{}, err
	}
	rows = withoutSamples(rows)
	byKey := make(map[mergeKey]*row, len(rows))
	for i, each := range rows {
		if each.isUnknown {
			continue
		}
		values := lists.Map(keys, func(key any) any { return each.params[printed(key)] })
		encoded := object.Encode(values)
		key := mergeKey{values: string(encoded), unknown: !each.placeholders.Value(string(encoded)).IsKnown()}
		if byKey[key] != nil {
			return keyedRows{}, failAt(below(c.path, "mergeKeys"),
				"two rows of one generator have %s for the merge keys, which are looked up at the top level only", encoded)
		}
		byKey[key] = &rows[i]
	}
	return keyedRows{rows, byKey}, nil
}
