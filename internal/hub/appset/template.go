package appset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

var (
	templatePath = []string{"spec", "template"}
	patchPath    = []string{"spec", "templatePatch"}
)

// applicationTemplate generates an Application from a row.
type applicationTemplate struct {
	*run
	origin     hub.Origin
	raw        object.Object
	body       piece[any]
	patch      piece[string] // or nil
	texts      []text        // every string of body and patch that has tags
	finalizers []any         // those that the controller adds
}

// piece builds a part of a template for one row.
type piece[T any] func(*assembly) T

// addApplications renders the template for each row. Override is the generator's own template.
func (r *run) addApplications(rows []row, override object.Object) {
	t := r.compile(override)
	r.hideRowsOfUnknownName(rows)
	for i, each := range rows {
		if each.sampleOf != "" {
			rows[i] = r.withUnknownParameters(each, []any{t.raw, r.spec.TemplatePatch})
		}
	}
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
	raw := typed(filled(override, r.spec.Template), r.Fleet.ArgoCD)
	raw = object.Patch(raw, object.Object{
		"apiVersion": argocd.APIVersion,
		"kind":       argocd.KindApplication,
		"metadata":   object.Object{"namespace": r.appSet.Namespace},
	})
	origin := hub.Origin{Kind: hub.FromTemplate, Locator: hub.Within(r.appSet.Origin.Locator, templatePath...)}
	t := &applicationTemplate{run: r, raw: raw, origin: origin}
	if object.Get[any](raw, "metadata", "finalizers") == nil && !r.spec.SyncPolicy.PreserveResourcesOnDeletion {
		t.finalizers = []any{argocd.ResourcesFinalizer}
		raw = object.Patch(raw, object.At(t.finalizers, "metadata", "finalizers"))
	}
	t.body = t.piece(raw, templatePath)
	if _, hasPatch := r.spec.Written["templatePatch"].(string); hasPatch && r.has(argocd.TemplatePatch) {
		t.patch = t.textPiece(r.spec.TemplatePatch, patchPath)
	}
	return t
}

// piece compiles a part of a template. One without tags is shared by every Application.
func (t *applicationTemplate) piece(value any, path []string) piece[any] {
	if !hasTags(value) {
		return func(*assembly) any { return value }
	}
	switch v := value.(type) {
	case []any:
		return t.listPiece(v, path)
	case object.Object:
		return t.mapPiece(v, path)
	}
	text := t.textPiece(printed(value), path)
	return func(a *assembly) any { return text(a) }
}

func (t *applicationTemplate) listPiece(list []any, path []string) piece[any] {
	var pieces []piece[any]
	for i, item := range list {
		pieces = append(pieces, t.piece(item, below(path, strconv.Itoa(i))))
	}
	return func(a *assembly) any { return lists.Map(pieces, func(item piece[any]) any { return item(a) }) }
}

func (t *applicationTemplate) mapPiece(written object.Object, path []string) piece[any] {
	var keys []piece[string]
	var values []piece[any]
	for _, key := range sortedKeys(written) {
		keys = append(keys, t.textPiece(key, below(path, key)))
		values = append(values, t.piece(written[key], below(path, key)))
	}
	return func(a *assembly) any {
		fields := make(object.Object, len(keys)+1)
		for i, key := range keys {
			fields[key(a)] = values[i](a)
		}
		return fields
	}
}

func (t *applicationTemplate) textPiece(source string, path []string) piece[string] {
	if !hasTags(source) {
		return func(*assembly) string { return source }
	}
	index := len(t.texts)
	t.texts = append(t.texts, t.dialect.text(source))
	parameters := sync.OnceValue(func() [][]string { return t.parametersRead(source) })
	top := path[:min(len(path), 4)]
	onlyDescribes := slices.Contains(top, "labels") || slices.Contains(top, "info")
	return func(a *assembly) string {
		if a.outcomes[index].isComputed && !onlyDescribes {
			params := object.Decode(object.Encode(a.from.params)) // a row may hold maps of several types
			values := lists.Map(parameters(), func(keys []string) any { return object.Lookup(params, keys) })
			a.computed = append(a.computed, string(object.Encode([]any{path, source, values})))
		}
		return a.text(a.outcomes[index], path)
	}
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
	computed     []string
	emptied      bool // whether a string came out empty, which the controller's types then leave out
}

// text returns a rendered string, and notes what it means for the Application.
func (a *assembly) text(out outcome, path []string) string {
	if out.err != nil && a.err == nil {
		a.err = templateFailure(a.from, path, out.err)
	}
	if out.Text == "" && out.err == nil {
		a.emptied = true
		a.noteEmptied(path, a.from.cluster)
	}
	if u := out.Unknown; u != nil {
		if !slices.Contains(a.from.placeholders, u) {
			a.from = a.from.withPlaceholders(u)
		}
		if u.Reason == hub.NeedsNetwork {
			return out.Text // its generator is reported
		}
		reason := hub.StoredValue
		if u.Reason == hub.UnstableFunction || u.Reason == hub.NewerRelease {
			reason = u.Reason
		}
		field := cmp.Or(strings.Join(path[2:], "."), path[1])
		key := unknownKey{subject: hub.AField, name: field, reason: reason, at: a.appSet.Locate(path...)}
		a.noteUnknown(key, a.from.cluster)
	}
	return out.Text
}

func (t *applicationTemplate) application(from row, outcomes []outcome) (*hub.Application, error) {
	if from.isUnknown {
		return t.placeholder(from), nil
	}
	a := assembly{run: t.run, from: from, outcomes: outcomes}
	// Without parameters the controller takes the template as it is, and adds no finalizer.
	obj := t.raw
	if len(from.params) > 0 || from.sampleOf != "" {
		obj, _ = t.body(&a).(object.Object)
	}
	if t.patch != nil && a.err == nil {
		obj = t.applyPatch(&a, obj)
	}
	if a.err != nil && from.sampleOf != "" { // a placeholder may be what makes the template fail
		return t.placeholder(from), nil
	}
	if a.err != nil {
		return nil, a.err
	}
	if a.emptied {
		obj = typed(obj, t.Fleet.ArgoCD)
	}
	application := t.child(normalised(obj), a.from)
	application.UnknownPatch, application.IsSample = a.unknownPatch, from.sampleOf != ""
	application.Computed = a.computed
	return application, nil
}

func (t *applicationTemplate) applyPatch(a *assembly, obj object.Object) object.Object {
	patch := t.patch(a)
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
	return strings.Contains(t.spec.TemplatePatch, argocd.ResourcesFinalizer)
}

func (t *applicationTemplate) child(obj object.Object, from row) *hub.Application {
	application := hub.NewApplication(obj, t.appSet.Namespace, t.origin, from.placeholders)
	application.Parent, application.ApplicationSet, application.GeneratedFor = &t.appSet.Node, t.appSet, from.cluster
	return application
}

// placeholder returns the Application that stands for all those of an unknown row.
func (t *applicationTemplate) placeholder(from row) *hub.Application {
	finalizers := slices.Concat(object.Get[[]any](t.raw, "metadata", "finalizers"), t.finalizers)
	if t.patchMayAddFinalizer() {
		finalizers = []any{argocd.ResourcesFinalizer}
	}
	owner := t.appSet.Name
	if from.cluster != nil {
		owner += "-on-" + from.cluster.Name.Text
	}
	application := t.child(object.At(finalizers, "metadata", "finalizers"), from)
	application.Kind = argocd.KindApplication
	application.Name = hub.NewPlaceholder(hub.UnknownSettings, "applications", owner).Placeholder
	application.IsPlaceholder = true
	return application
}
