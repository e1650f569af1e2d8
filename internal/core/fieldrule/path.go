// Package fieldrule reads the paths of field rules, and finds their values in an object.
package fieldrule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Path is a parsed path, such as spec.volumes[id].size or metadata.annotations."example.test/mode".
type Path []step

type step struct {
	key    string
	isList bool
	idKey  string // the field that tells the list's items apart, or ""
}

var stepSyntax = regexp.MustCompile(`^\.(?:"([^"]+)"|([^".\[\]\s]+))(\[([A-Za-z_][\w-]*)?\])?`)

// ParsePath reports whether the text is a path.
func ParsePath(text string) (path Path, isValid bool) {
	for rest := "." + text; rest != ""; {
		parts := stepSyntax.FindStringSubmatch(rest)
		if parts == nil {
			return nil, false
		}
		path = append(path, step{key: parts[1] + parts[2], isList: parts[3] != "", idKey: parts[4]})
		rest = rest[len(parts[0]):]
	}
	return path, true
}

// Match is one place that a path leads to.
type Match struct {
	// ID is equal for the same list item in two versions of an object. It starts with the ID of any item above.
	ID    string
	Field string // the path with indexes
	Value any    // nil if the field is absent
}

// In returns one match for each item of the lists on the way, or one if there are no lists.
func (p Path) In(obj object.Object) []Match {
	matches := []Match{{Value: obj}}
	for _, each := range p {
		var next []Match
		for _, m := range matches {
			next = append(next, each.from(m)...)
		}
		matches = next
	}
	if p.IsSet() {
		matches = lists.Filter(matches, func(m Match) bool { return m.Value != nil })
		for i, m := range matches {
			matches[i].ID += Text(m.Value) + "\n"
		}
	}
	return matches
}

// IsSet reports a path whose last list is written as list[]. Each value then stands for itself.
func (p Path) IsSet() bool {
	for _, each := range slices.Backward(p) {
		if each.isList {
			return each.idKey == ""
		}
	}
	return false
}

// EndsInItems reports a path that leads to things which come and go, and not to a field of each.
func (p Path) EndsInItems() bool { return p.IsSet() || len(p) > 0 && p[len(p)-1].isList }

func (s step) from(parent Match) (matches []Match) {
	m := Match{parent.ID, strings.TrimPrefix(parent.Field+"."+s.key, "."), object.Get[any](parent.Value, s.key)}
	if strings.ContainsAny(s.key, "./") {
		m.Field = parent.Field + "[" + s.key + "]"
	}
	if !s.isList {
		return []Match{m}
	}
	for i, value := range object.Get[[]any](m.Value) {
		item := Match{m.ID, fmt.Sprintf("%s[%d]", m.Field, i), value}
		if s.idKey != "" {
			item.ID += fmt.Sprintf("%s %s\n", s.idKey, Text(object.Get[any](value, s.idKey)))
		}
		matches = append(matches, item)
	}
	return matches
}

// Text returns a value as a rule compares it: "" if it is absent, and JSON for anything but a string.
func Text(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	return string(object.Encode(value))
}

// Pattern compiles a regular expression that a whole value must match.
func Pattern(text string) (*regexp.Regexp, error) { return regexp.Compile(`^(?s:` + text + `)$`) }
