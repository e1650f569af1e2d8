package appset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
)

// interpolation renders a matrix's second child, keys and values alike, with a row of the first.
type interpolation struct {
	*run
	child *call
	outer row
	known bool
	err   error
}

// interpolate renders the child's settings in place. They are not known if the generator would have to act
// on an unknown value.
func (r *run) interpolate(child *call, outer row) (known bool, err error) {
	if !hasTags(child.settings) || len(outer.params) == 0 && !outer.opaque {
		return true, nil
	}
	in := interpolation{run: r, child: child, outer: outer, known: true}
	child.settings, _ = in.value(child.settings, child.path).(object.Object)
	return in.known, in.err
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
	case in.outer.opaque:
		in.known = in.known && passesOn // the rows will be opaque, so only their number matters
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
	return strings.Contains(err.Error(), "map has no entry for key") || strings.Contains(err.Error(), "can't evaluate field")
}
