package gotmpl

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// value is the parts of a template's data that an expression may hold.
type value []origin

type origin struct {
	path  []string
	exact bool // the expression is the data at the path. Otherwise it holds that data somewhere.
}

func (v value) copied() value {
	return lists.Map(v, func(o origin) origin { return origin{path: o.path} })
}

// argument is one argument of a function. The node is nil for the result of the command before it.
type argument struct {
	node  parse.Node
	value value
}

func (a argument) matches(pattern *regexp.Regexp) bool {
	literal, ok := a.node.(*parse.StringNode)
	return ok && pattern.MatchString(literal.Text)
}

func union(args []argument) value {
	return lists.FlatMap(args, func(arg argument) []origin { return arg.value })
}

// spend counts work against the analyzer's bound, and reports whether to go on.
func (a *analyzer) spend(v value) bool {
	a.steps++
	for _, o := range v {
		a.steps += 1 + len(o.path)
	}
	return !a.gaveUp()
}

// child reads the keys from a value. Where the path to the result cannot be named, the template depends on which
// keys exist.
func (a *analyzer) child(parent value, keys ...string) value {
	if !a.spend(parent) {
		return nil
	}
	if len(keys) == 0 {
		return parent
	}
	hasUnnamedKey := slices.ContainsFunc(keys, func(key string) bool { return !IsNamedKey(key) })
	children := slices.Clone(parent)
	for i, o := range children {
		if o.exact {
			children[i].path = slices.Concat(o.path, keys)
			a.addField(children[i].path)
		}
		if !o.exact || hasUnnamedKey {
			a.use(children[i:i+1], Use{Exists: true})
		}
	}
	return children
}

func (a *analyzer) addField(path []string) {
	if key := strings.Join(path, "\n"); !a.read[key] {
		a.read[key] = true
		a.result.Fields = append(a.result.Fields, path)
	}
}

func (a *analyzer) assign(variable *parse.VariableNode, v value) {
	name := variable.Ident[0]
	for _, o := range v {
		if !a.spend(a.variables[name]) {
			return
		}
		same := func(known origin) bool { return known.exact == o.exact && slices.Equal(known.path, o.path) }
		if !slices.ContainsFunc(a.variables[name], same) {
			a.variables[name], a.changed = append(a.variables[name], o), true
		}
	}
}

// test records a use that asks only whether a value is empty, or which keys it has.
func (a *analyzer) test(v value) { a.use(v, Use{Compare: true}) }

// transform records a use whose result may depend on every byte of a value.
func (a *analyzer) transform(v value) { a.use(v, Use{Deep: true}) }

type useKey struct {
	path                  string
	deep, compare, exists bool
}

func (a *analyzer) use(v value, how Use) {
	if !a.spend(v) {
		return
	}
	for _, o := range v {
		use := Use{Path: o.path, Deep: how.Deep || !o.exact, Compare: how.Compare && o.exact, Exists: how.Exists}
		key := useKey{strings.Join(use.Path, "\n"), use.Deep, use.Compare, use.Exists}
		if !a.seen[key] {
			a.seen[key], a.result.Uses = true, append(a.result.Uses, use)
		}
	}
}
