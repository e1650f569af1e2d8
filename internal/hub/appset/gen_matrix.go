package appset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dario.cat/mergo"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

func (r *run) matrix(c call) ([]row, error) {
	children := object.Get[[]any](c.settings, "generators")
	if len(children) != 2 {
		return nil, failAt(below(c.path, "generators"),
			"a matrix takes exactly two generators, and this has %d", len(children))
	}
	firsts, err := r.child(c, 0, nil)
	if err != nil {
		return nil, err
	}
	varies := hasTags(children[1])
	if varies {
		firsts = lists.Map(firsts, func(first row) row { return r.withUnknownParameters(first, children[1]) })
	}
	var rows, seconds []row
	for i, first := range firsts {
		if varies || i == 0 {
			seconds, err = r.child(c, 1, &first)
			if err != nil {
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
	out := row{
		cluster:   cmp.Or(first.cluster, second.cluster),
		isUnknown: first.isUnknown || second.isUnknown,
		sampleOf:  cmp.Or(first.sampleOf, second.sampleOf),
	}
	if out.isUnknown {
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
	out.params = lists.MapValues(first.params, func(value any) any { return printed(value) })
	for _, key := range sortedKeys(second.params) {
		value := printed(second.params[key])
		earlier, shared := out.params[key].(string)
		if shared && earlier != value && out.placeholders.Value(earlier+value).IsKnown() {
			return out, fmt.Errorf("without goTemplate, both generators of a matrix must agree on %s, and they give %q and %q",
				key, earlier, value)
		}
		out.params[key] = value
	}
	return out, nil
}

// overridden merges with the controller's own library, which has many edge cases. It changes neither map.
func overridden(under, over map[string]any) (merged map[string]any, err error) {
	defer func() {
		if recover() != nil { // the library puts a value of any type into a map of strings
			err = errors.New("a map from a list or a file cannot override a generator's own values, " +
				"labels or annotations: the controller would crash; use a key of another name")
		}
	}()
	merged, _ = clone(under).(map[string]any)
	err = mergo.Merge(&merged, clone(over), mergo.WithOverride)
	return merged, err
}

// interpolation renders a matrix's second child, keys and values alike, with a row of the first.
type interpolation struct {
	*run
	child call
	outer row
	known bool
	err   error
}

// interpolate returns the child with its settings rendered. They are not known if the generator would have to act
// on an unknown value.
func (r *run) interpolate(child call, outer row) (_ call, known bool, err error) {
	hasNoParameters := len(outer.params) == 0 && !outer.isUnknown
	if hasNoParameters || !hasTags(child.settings) {
		return child, true, nil
	}
	in := interpolation{run: r, child: child, outer: outer, known: true}
	in.child.settings, _ = in.value(child.settings, child.path).(object.Object)
	return in.child, in.known, in.err
}

func (in *interpolation) value(value any, path []string) any {
	switch v := value.(type) {
	case string:
		return in.text(v, path)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = in.value(item, below(path, strconv.Itoa(i)))
		}
		return items
	case object.Object:
		fields := make(object.Object, len(v))
		for _, key := range sortedKeys(v) {
			fields[in.text(key, below(path, key))] = in.value(v[key], below(path, key))
		}
		return fields
	}
	return value
}

func (in *interpolation) text(template string, path []string) string {
	if !strings.Contains(template, "{{") || in.err != nil {
		return template
	}
	inChild := path[len(in.child.path):]
	inElements := slices.Contains(inChild, "elements")
	inValues := path[len(path)-2] == "values" && !inElements && !slices.Contains(inChild, "matchExpressions")
	// Values and elements only pass a placeholder on. Anywhere else, the generator would have to act on it.
	passesOn := inValues || inElements
	mayUseOwnParameters := inValues && in.has(argocd.MatrixValuesAreOwn)

	dialect := in.dialect
	switch {
	case mayUseOwnParameters && !in.has(argocd.MatrixValuesTryFirst):
		return template
	case in.outer.isUnknown:
		in.known = in.known && passesOn // the rows will be unknown, so only their number matters
		return ""
	case mayUseOwnParameters:
		dialect = dialect.strict()
	}
	out, err := in.renderOne(in.outer, dialect.text(template), path)
	switch {
	case err != nil:
		in.err = err
	case out.err != nil && mayUseOwnParameters && lacksParameter(out.err):
		return template
	case out.err != nil:
		in.err = &failure{path: path, inTemplate: true, cluster: in.outer.cluster, err: out.err}
	case !out.IsKnown():
		in.known = in.known && passesOn
		in.child.placeholders = slices.Concat(in.outer.withPlaceholders(out.Unknown).placeholders, in.child.placeholders)
	}
	return out.Text
}

// lacksParameter tells the two errors apart from all others by their text, as the controller does.
func lacksParameter(err error) bool {
	return strings.Contains(err.Error(), "map has no entry for key") ||
		strings.Contains(err.Error(), "can't evaluate field")
}
