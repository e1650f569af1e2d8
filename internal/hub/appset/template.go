package appset

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// piece is a part of a template. One without tags is built once, and shared by every Application.
type piece struct {
	path     []string
	constant any
	text     text
	items    []piece
	fields   []field
	isMap    bool
}

type field struct {
	key   text
	value piece
}

func (d *dialect) piece(value any, path []string) piece {
	p := piece{path: path}
	if !hasTags(value) {
		p.constant = value
		return p
	}
	switch v := value.(type) {
	case string:
		p.text = d.text(v)
	case []any:
		for i, item := range v {
			p.items = append(p.items, d.piece(item, below(path, strconv.Itoa(i))))
		}
	case document.Object:
		p.isMap = true
		for _, key := range sortedKeys(v) {
			p.fields = append(p.fields, field{d.text(key), d.piece(v[key], below(path, key))})
		}
	}
	return p
}

// rendering is one row going through a template.
type rendering struct {
	*run
	from    row
	err     error
	emptied bool // whether a text came out empty, which the controller's types then leave out
}

func (r *rendering) value(p *piece) any {
	switch {
	case p.text != nil:
		return r.text(p.text, p.path)
	case p.items != nil:
		items := make([]any, len(p.items))
		for i := range p.items {
			items[i] = r.value(&p.items[i])
		}
		return items
	case p.isMap:
		fields := make(document.Object, len(p.fields)+1)
		for i := range p.fields {
			f := &p.fields[i]
			fields[r.text(f.key, f.value.path)] = r.value(&f.value)
		}
		return fields
	}
	return p.constant
}

func (r *rendering) text(t text, path []string) string {
	out, err := r.bounded(t.render(r.from.params))
	if err != nil && r.err == nil {
		r.err = &failure{path: path, template: true, cluster: r.from.cluster, err: err}
	}
	if r.emptied = r.emptied || out == ""; unknown.In(out) {
		what, why := strings.Join(path[2:], "."), "it depends on a value in the secret store"
		if strings.Contains(out, "-result-of-") {
			why = "it depends on the clock or on chance"
		}
		if what == "" {
			what = path[1]
		}
		r.note(unknownKey{what: what, why: why, at: r.set.at(path...), membership: what == "metadata.name"}, r.from.cluster)
	}
	return out
}

// applicationTemplate makes an Application from a row.
type applicationTemplate struct {
	*run
	raw        document.Object
	body       piece
	patch      text
	finalizers []any // those that the controller adds
}

func (r *run) compile(override document.Object) *applicationTemplate {
	raw := typed(filled(override, document.Get[document.Object](r.spec, "template")), r.version)
	raw = document.Patch(raw, document.Object{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": document.Object{"namespace": r.set.Namespace}})
	t := &applicationTemplate{run: r, raw: raw}
	if document.Get[any](raw, "metadata", "finalizers") == nil && !document.Get[bool](r.spec, "syncPolicy", "preserveResourcesOnDeletion") {
		t.finalizers = []any{resourcesFinalizer}
		raw = document.Patch(raw, document.At(t.finalizers, "metadata", "finalizers"))
	}
	t.body = r.dialect.piece(raw, []string{"spec", "template"})
	if patch, ok := r.spec["templatePatch"].(string); ok && r.version.AtLeast(2, 10) {
		t.patch = r.dialect.text(patch)
	}
	return t
}

// filled gives a generator's template, with the set's own wherever that is empty. Lists do not combine.
func filled(own, from document.Object) document.Object {
	out := maps.Collect(maps.All(own))
	for key, value := range from {
		inner, isMap := out[key].(document.Object)
		if other, both := value.(document.Object); isMap && both && key != "valuesObject" {
			out[key] = filled(inner, other)
		} else if isZero(out[key]) { // even a pointer to false, which the merge library looks through
			out[key] = value
		}
	}
	return out
}

func (t *applicationTemplate) application(from row) (*Application, error) {
	if from.opaque {
		return t.opaque(from), nil
	}
	r := rendering{run: t.run, from: from}
	// Without parameters the controller takes the template as it stands, and adds no finalizer.
	object := t.raw
	if len(from.params) > 0 {
		object, _ = r.value(&t.body).(document.Object)
	}
	if t.patch != nil && r.err == nil {
		path := []string{"spec", "templatePatch"}
		if patch := r.text(t.patch, path); r.err == nil && (patch == "" || patch != unknown.First(patch)) {
			var err error
			if object, err = t.patched(object, patch); err != nil {
				r.err = &failure{path: path, template: true, cluster: from.cluster, err: err}
			}
			r.emptied = true
		} else if r.err == nil && strings.Contains(printed(t.spec["templatePatch"]), resourcesFinalizer) {
			object = document.Patch(object, document.At([]any{resourcesFinalizer}, "metadata", "finalizers")) // it may apply, so assume the worst
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	if r.emptied {
		object = typed(object, t.version)
	}
	object = normalised(object)
	return &Application{Name: document.Get[string](object, "metadata", "name"), Object: object, Set: t.set, Cluster: from.cluster}, nil
}

func (t *applicationTemplate) opaque(from row) *Application {
	finalizers := slices.Concat(document.Get[[]any](t.raw, "metadata", "finalizers"), t.finalizers)
	if strings.Contains(printed(t.spec["templatePatch"]), resourcesFinalizer) {
		finalizers = []any{resourcesFinalizer}
	}
	return &Application{Name: t.opaqueName(from.cluster), Object: document.At(finalizers, "metadata", "finalizers"), Set: t.set, Cluster: from.cluster, Opaque: true}
}
