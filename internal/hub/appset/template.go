package appset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

var (
	templatePath = []string{"spec", "template"}
	patchPath    = []string{"spec", "templatePatch"}
)

// applicationTemplate makes an Application from a row.
type applicationTemplate struct {
	*run
	origin     hub.Origin
	raw        object.Object
	body       piece
	patch      *piece
	texts      []text // every string of body and patch that has tags
	finalizers []any  // those that the controller adds
}

// piece is a part of a template. One without tags is built once, and shared by every Application.
type piece struct {
	kind     pieceKind
	path     []string
	constant any
	text     int // an index into applicationTemplate.texts
	items    []piece
	keys     []piece // of a map, whose values are items
}

type pieceKind int

const (
	constantPiece pieceKind = iota
	textPiece
	listPiece
	mapPiece
)

// addApplications renders the template for each row. Override is the generator's own template.
func (r *run) addApplications(rows []row, override object.Object) {
	t := r.compile(override)
	r.hideRowsOfUnknownName(rows)
	applications, errs := make([]*hub.Application, len(rows)), make([]error, len(rows))
	err := r.renderRows(rows, t.texts, templatePath, func(i int, outcomes []outcome) {
		applications[i], errs[i] = t.application(rows[i], outcomes)
	})
	if err != nil {
		r.fail(err)
		return
	}
	for i, application := range applications {
		if errs[i] != nil {
			r.fail(errs[i])
		} else {
			r.applications = append(r.applications, application)
		}
	}
}

func (r *run) compile(override object.Object) *applicationTemplate {
	raw := typed(filled(override, object.Get[object.Object](r.spec, "template")), r.version)
	raw = object.Patch(raw, object.Object{
		"apiVersion": argocd.APIVersion,
		"kind":       argocd.KindApplication,
		"metadata":   object.Object{"namespace": r.set.Namespace},
	})
	origin := hub.Origin{Kind: hub.FromTemplate, Locator: hub.Within(r.set.Origin.Locator, templatePath...)}
	t := &applicationTemplate{run: r, raw: raw, origin: origin}
	preserves := object.Get[bool](r.spec, "syncPolicy", "preserveResourcesOnDeletion")
	if object.Get[any](raw, "metadata", "finalizers") == nil && !preserves {
		t.finalizers = []any{argocd.ResourcesFinalizer}
		raw = object.Patch(raw, object.At(t.finalizers, "metadata", "finalizers"))
	}
	t.body = t.piece(raw, templatePath)
	if patch, ok := r.spec["templatePatch"].(string); ok && r.has(argocd.TemplatePatch) {
		compiled := t.piece(patch, patchPath)
		t.patch = &compiled
	}
	return t
}

func (t *applicationTemplate) piece(value any, path []string) piece {
	if !hasTags(value) {
		return piece{constant: value}
	}
	p := piece{path: path}
	switch v := value.(type) {
	case string:
		p.kind, p.text = textPiece, len(t.texts)
		t.texts = append(t.texts, t.dialect.text(v))
	case []any:
		p.kind = listPiece
		for i, item := range v {
			p.items = append(p.items, t.piece(item, below(path, strconv.Itoa(i))))
		}
	case object.Object:
		p.kind = mapPiece
		for _, key := range sortedKeys(v) {
			p.keys = append(p.keys, t.piece(key, below(path, key)))
			p.items = append(p.items, t.piece(v[key], below(path, key)))
		}
	}
	return p
}

// filled returns a generator's template, with the ApplicationSet's wherever that is empty. Lists do not combine.
func filled(own, from object.Object) object.Object {
	out := maps.Collect(maps.All(own))
	for key, value := range from {
		inner, isMap := out[key].(object.Object)
		if other, both := value.(object.Object); isMap && both && key != "valuesObject" {
			out[key] = filled(inner, other)
		} else if isZero(out[key]) { // even a pointer to false, which the merge library looks through
			out[key] = value
		}
	}
	return out
}

// assembly puts one row's rendered strings together.
type assembly struct {
	*run
	from         row
	outcomes     []outcome
	err          error
	unknownPatch *hub.Unknown
	emptied      bool // whether a string came out empty, which the controller's types then leave out
}

func (a *assembly) value(p *piece) any {
	switch p.kind {
	case textPiece:
		return a.text(p)
	case listPiece:
		items := make([]any, len(p.items))
		for i := range p.items {
			items[i] = a.value(&p.items[i])
		}
		return items
	case mapPiece:
		fields := make(object.Object, len(p.items)+1)
		for i := range p.items {
			fields[a.text(&p.keys[i])] = a.value(&p.items[i])
		}
		return fields
	}
	return p.constant
}

func (a *assembly) text(p *piece) string {
	if p.kind == constantPiece {
		return printed(p.constant)
	}
	out := a.outcomes[p.text]
	if out.err != nil && a.err == nil {
		a.err = &failure{path: p.path, inTemplate: true, cluster: a.from.cluster, err: out.err}
	}
	if out.Text == "" && out.err == nil {
		a.emptied = true
		a.noteEmptied(p.path, a.from.cluster)
	}
	if u := out.Unknown; u != nil {
		if !slices.Contains(a.from.placeholders, u) {
			a.from = a.from.withPlaceholders(u)
		}
		reason := hub.StoredValue
		if u.Reason == hub.UnstableFunction || u.Reason == hub.NewerRelease {
			reason = u.Reason
		}
		field := cmp.Or(strings.Join(p.path[2:], "."), p.path[1])
		a.noteUnknown(unknownKey{subject: hub.AField, name: field, reason: reason, at: a.set.Locate(p.path...)}, a.from.cluster)
	}
	return out.Text
}

func (t *applicationTemplate) application(from row, outcomes []outcome) (*hub.Application, error) {
	if from.opaque {
		return t.opaque(from), nil
	}
	a := assembly{run: t.run, from: from, outcomes: outcomes}
	// Without parameters the controller takes the template as it is, and adds no finalizer.
	obj := t.raw
	if len(from.params) > 0 {
		obj, _ = a.value(&t.body).(object.Object)
	}
	if t.patch != nil && a.err == nil {
		obj = t.applyPatch(&a, obj)
	}
	if a.err != nil {
		return nil, a.err
	}
	if a.emptied {
		obj = typed(obj, t.version)
	}
	application := t.child(normalised(obj), a.from)
	application.UnknownPatch = a.unknownPatch
	return application, nil
}

func (t *applicationTemplate) applyPatch(a *assembly, obj object.Object) object.Object {
	patch := a.text(t.patch)
	if a.err != nil {
		return nil
	}
	if u := a.from.placeholders.Value(patch).Unknown; u != nil && patch == u.Placeholder { // nothing of it is known
		a.unknownPatch = u
		if t.patchMayAddFinalizer() {
			return object.Patch(obj, object.At([]any{argocd.ResourcesFinalizer}, "metadata", "finalizers"))
		}
		return obj
	}
	patched, err := t.patched(obj, patch)
	if err != nil {
		a.err = &failure{path: patchPath, inTemplate: true, cluster: a.from.cluster, err: err}
	}
	a.emptied = true
	return patched
}

func (t *applicationTemplate) patchMayAddFinalizer() bool {
	return strings.Contains(object.Get[string](t.spec, "templatePatch"), argocd.ResourcesFinalizer)
}

func (t *applicationTemplate) child(obj object.Object, from row) *hub.Application {
	application := hub.NewApplication(obj, t.set.Namespace, t.origin, from.placeholders)
	application.Parent, application.ApplicationSet, application.GeneratedFor = &t.set.Node, t.set, from.cluster
	return application
}

func (t *applicationTemplate) opaque(from row) *hub.Application {
	finalizers := slices.Concat(object.Get[[]any](t.raw, "metadata", "finalizers"), t.finalizers)
	if t.patchMayAddFinalizer() {
		finalizers = []any{argocd.ResourcesFinalizer}
	}
	owner := t.set.Name
	if from.cluster != nil {
		owner += "-on-" + from.cluster.Name.Text
	}
	application := t.child(object.At(finalizers, "metadata", "finalizers"), from)
	application.Kind = argocd.KindApplication
	application.Name = hub.NewPlaceholder(hub.UnknownSettings, "applications", owner).Placeholder
	application.Opaque = true
	return application
}
