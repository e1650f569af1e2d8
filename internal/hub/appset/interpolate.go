package appset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// interpolation renders a matrix's second child, keys and values alike, with a row of the first.
type interpolation struct {
	*run
	outer row
	root  int // where the child starts in a path
	known bool
	err   error
}

func (r *run) interpolate(c call, outer row) (settings document.Object, known bool, err error) {
	if !hasTags(c.settings) || len(outer.params) == 0 && !outer.opaque {
		return c.settings, true, nil
	}
	in := interpolation{run: r, outer: outer, root: len(c.path), known: true}
	settings, _ = in.value(c.settings, c.path).(document.Object)
	return settings, in.known, in.err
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
	case document.Object:
		fields := make(document.Object, len(v))
		for _, key := range sortedKeys(v) {
			fields[in.text(key, below(path, key))] = in.value(v[key], below(path, key))
		}
		return fields
	}
	return value
}

func (in *interpolation) text(template string, path []string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	inElements := slices.Contains(path[in.root:], "elements")
	inValues := path[len(path)-2] == "values" && !inElements && !slices.Contains(path[in.root:], "matchExpressions")
	// From 3.4, values are left for the generator's own parameters; from 3.4.4 only if the first child's do not suffice.
	lenient, dialect := inValues && in.version.AtLeast(3, 4), in.dialect
	switch {
	case lenient && !in.version.AtLeast(3, 5) && in.version.Patch < 4:
		return template
	case in.outer.opaque:
		in.known = in.known && (inValues || inElements) // the rows will be opaque, so only their number matters
		return ""
	case lenient:
		dialect = dialect.strict()
	}
	rendered, err := in.bounded(dialect.text(template).render(in.outer.params))
	if err != nil && lenient {
		return template
	}
	if err != nil && in.err == nil {
		in.err = &failure{path: path, template: true, cluster: in.outer.cluster, err: err}
	}
	// Values and elements merely hand a marker on. Anywhere else, the generator would have to act on it.
	in.known = in.known && (inValues || inElements || !unknown.In(rendered))
	return rendered
}
