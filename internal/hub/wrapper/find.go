package wrapper

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

const kind = "ConfigManagementPlugin"

// definition is a plugin's spec.
type definition struct {
	name, text string
	Version    string          `json:"version"`
	Init       command         `json:"init"`
	Generate   command         `json:"generate"`
	Discover   json.RawMessage `json:"discover"`
}

// Find reads the plugins that a repository's files define: as an object, in a ConfigMap, in the argo-cd chart's values,
// or in argocd-cm. A plugin often renders the very source that installs it, so this cannot wait for a render.
func Find(fsys fs.FS, files []string) *Set {
	s := &Set{byName: map[string]Wrapper{}, definitions: map[string][]string{}}
	for _, file := range lists.Filter(files, filetype.IsYAML) {
		data, _ := source.ReadFile(fsys, file) // a render reports it
		mentions := func(word string) bool { return bytes.Contains(data, []byte(word)) }
		if mentions("generate") && (mentions("ManagementPlugin") || mentions("cmp:")) {
			s.search(file, string(data), nil)
		}
	}
	return s
}

func (s *Set) search(file, text string, scripts any) {
	documents, _ := source.Parse(file, []byte(text), new(finding.List))
	for _, document := range documents {
		s.visit(file, "", document.Convert(source.AsKubernetes), scripts)
	}
}

// visit takes for scripts the data of the ConfigMap that the value is in, since a plugin often runs its other keys.
func (s *Set) visit(file, key string, value, scripts any) {
	if object.Get[string](value, "kind") == "ConfigMap" {
		scripts = object.Get[any](value, "data")
	}
	text, isString := value.(string)
	switch {
	case object.Get[string](value, "kind") == kind:
		s.decode(object.Get[string](value, "metadata", "name"), object.Get[any](value, "spec"), scripts)
	case key == "cmp":
		plugins := object.Get[object.Object](value, "plugins")
		for _, name := range slices.Sorted(maps.Keys(plugins)) {
			s.decode(name, plugins[name], nil)
		}
	case isString && key == "configManagementPlugins":
		documents, _ := source.Parse(file, []byte(text), new(finding.List))
		for _, n := range cmp.Or(documents...).Elements() {
			s.decode(n.Get("name").Text(), n.Convert(source.AsKubernetes), nil)
		}
	case isString && strings.Contains(text, kind) && strings.Contains(text, "\n"):
		s.search(file, text, scripts)
	default:
		object.EachChild(value, func(key string, child any) { s.visit(file, key, child, scripts) })
	}
}

func (s *Set) decode(name string, spec, scripts any) {
	d := definition{name: name}
	if object.Into(spec, &d) != nil {
		d = definition{name: name}
	}
	if d.Version != "" { // a source then names it with its version
		d.name += "-" + d.Version
	}
	d.text = string(object.Encode([]any{spec, scripts}))
	s.add(d)
}
