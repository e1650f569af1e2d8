package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// entry is one cluster of the roster, before shared fields are moved into defaults.
type entry struct {
	from    *registration
	name    string
	fields  object.Object
	emitted object.Object // the object that Roster generates from the fields
	found   finding.List
	fill    func(string) string // puts the cluster's own values into the blanks of emitted
}

// toCluster converts a Secret or ExternalSecret to a roster entry. It uses the roster's auth fields if it recognises
// what the templates do. Otherwise it keeps the templates in a patch.
func (s *settings) toCluster(r *registration) *entry {
	if r.isUnmanaged {
		return s.toUnmanaged(r)
	}
	e := &entry{from: r, name: r.name()}
	if problem := r.input.configProblem(s.templates); problem != "" {
		e.found.Add(finding.ImportDifference, r.at, "cluster %s: %s", e.name, problem).
			Hint("correct it before the takeover: one such config can stop every ApplicationSet")
	}
	r.dropSecretAnnotations(&e.found)
	r.scrub(s)
	store := r.secretStore()
	common := s.commonFields(r, store, &e.found)
	if diag.HasErrors(e.found) {
		return e
	}
	was, observed := r.observe(s.templates)
	connection, recognised := was.fields(store)
	isRecognised := observed && recognised && r.templatesOnlyConnection()
	if !isRecognised || !e.try(s, object.Patch(common, connection), true) {
		patched := e.try(s, object.Patch(common, r.placeholderServer(was, store)), false)
		if patched && r.fetches() {
			e.warnAboutPatch(r)
		}
	}
	if e.emitted != nil {
		e.compare(s.templates, r, observed)
	}
	if e.fields["onePasswordItem"] != nil && object.Get[object.Object](e.fields, "server") == nil {
		delete(e.fields, "store") // implied by the item
	}
	return e
}

// try generates from the fields, patches what still differs from the registration, and generates again.
func (e *entry) try(s *settings, fields object.Object, recognised bool) bool {
	r := e.from
	e.fields, e.emitted = fields, nil
	emitted, findings := s.generateOne(fields)
	if emitted != nil {
		now := normalise(emitted, r.at)
		if recognised && !r.sameConnection(now) && !onlyMovesValues(r.connection()) {
			return false
		}
		if patch := r.patchFrom(now, recognised); len(patch) > 0 {
			e.fields = object.Patch(fields, nil)
			e.fields["externalSecret"] = patch
			emitted, findings = s.generateOne(e.fields)
		}
	}
	e.emitted = emitted
	for _, f := range findings {
		// If the recognised form has errors, the caller tries again with a patch.
		finalError := f.Severity == diag.Error && !recognised
		keptWarning := finding.TrackingLabel.Is(f) && emitted != nil
		if finalError || keptWarning {
			e.found = append(e.found, diag.Finding{
				Rule: f.Rule, Severity: f.Severity, Position: r.at,
				Message: "cluster " + e.name + ": " + f.Message, Hint: f.Hint,
			})
		}
	}
	return emitted != nil
}

// warnAboutPatch says what a cluster loses when its templates are kept as they were.
func (e *entry) warnAboutPatch(r *registration) {
	var stored []string
	for _, key := range []string{"name", "server"} {
		if text, _ := eso.Literal(r.data()[key]); text == "" {
			stored = append(stored, "its "+key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.labels())) {
		if _, literal := eso.Literal(r.labels()[key]); !literal {
			stored = append(stored, "its label "+key)
		}
	}
	message := "its templates are kept in a patch, without Roster's checks on stored values"
	if len(stored) > 0 {
		message += "; the patch, not the roster, decides " + strings.Join(stored, " and ")
	}
	if _, hasAll := eso.FromLiterals(r.template(), eso.TargetLabels); !hasAll {
		message += "; templateFrom may add labels that Roster cannot see"
	}
	hint := "it works as before; to get the checks and exact previews, set these fields and remove the patch"
	if r.nameIsStored() && r.statedName == "" {
		hint = "state the name with --name " + r.secretName() + "=NAME, or import the live Secret too; " +
			"until then, the roster calls it by its Secret"
	}
	e.found.Add(finding.ImportDifference, r.at, "cluster %s: %s", e.name, message).Hint("%s", hint)
}

// templatesOnlyConnection reports whether only the server and config use the fetched values.
// If so, Roster can rename the fetched keys.
func (r *registration) templatesOnlyConnection() bool {
	data := r.data()
	delete(data, "server")
	delete(data, "config")
	for _, texts := range []map[string]string{data, r.labels(), r.annotations()} {
		if len(literals(texts)) < len(texts) {
			return false
		}
	}
	template := r.template()
	return template["data"] != nil && template["templateFrom"] == nil && template["mergePolicy"] == nil
}

// placeholderServer returns a server field for a cluster whose patch builds the real one.
// The rules need it to tell clusters apart.
func (r *registration) placeholderServer(was behaviour, store fleet.Store) object.Object {
	template := r.data()["server"]
	if literal, ok := eso.Literal(template); ok && (literal != "" || !r.fetches()) {
		return object.Object{"server": strings.TrimSpace(literal)}
	}
	ref := was.origins["server"].ref
	keys, _ := r.fetchedKeys(cmp.Or(template, "{{ .server }}"))
	for _, key := range keysReadBy(cmp.Or(template, ".server")) {
		ref = cmp.Or(ref, keys[key].ref)
	}
	ref = cmp.Or(ref, fleet.Reference{
		Store: cmp.Or(store, fleet.Store{Name: "unused", Kind: "ClusterSecretStore"}),
		Key:   r.secretName(), Property: "server",
	})
	return object.Object{"server": referenceField(ref, store)}
}

// commonFields returns the fields that do not depend on the auth method.
func (s *settings) commonFields(r *registration, store fleet.Store, found *finding.List) object.Object {
	labels, annotations, data := literals(r.labels()), literals(r.annotations()), literals(r.data())
	isPaused := annotations[argocd.SkipReconcileAnnotation] == "true"
	delete(labels, fleet.TypeLabel)
	delete(annotations, argocd.SkipReconcileAnnotation)
	delete(annotations, argocd.SyncOptionsAnnotation)
	delete(annotations, argocd.ManagedByAnnotation)
	options := splitAt(r.stringAt("metadata", "annotations", argocd.SyncOptionsAnnotation), ", ")
	options = lists.Filter(options, func(option string) bool { return option != argocd.DeleteFalse })

	fields := object.Object{
		"labels":           labels,
		"annotations":      annotations,
		"project":          data["project"],
		"shard":            data["shard"],
		"namespaces":       toAnySlice(splitAt(object.Get[string](data, "namespaces"), ", \n")),
		"clusterResources": data["clusterResources"] == "true",
		"skipReconcile":    isPaused,
		"syncOptions":      toAnySlice(options),
	}
	if !neverRefreshes(r) {
		fields["refreshInterval"] = r.stringAt("spec", "refreshInterval")
	}
	if s.PurposeFrom != "" {
		s.checkPurpose(r, labels, found)
		fields["active"] = labels[fleet.ActiveLabel] == "true"
		fields["labels"] = object.Patch(labels, object.Object{fleet.PurposeLabel: nil, fleet.ActiveLabel: nil})
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return object.IsEmpty(value) || value == false })

	// These are written even if they are empty, so that the rules report that.
	fields["name"] = r.name()
	if s.PurposeFrom != "" {
		fields["purpose"] = object.Get[string](labels, s.PurposeFrom)
	}
	if r.secretName() != "cluster-"+r.name() {
		fields["secretName"] = r.secretName()
	}
	if r.objectName() != r.secretName() {
		fields["externalSecretName"] = r.objectName()
	}
	if store.Name != "" {
		fields["store"] = storeField(store)
	}
	return fields
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(separators, c) })
}

// neverRefreshes reports whether the refresh interval is zero. ESO would then never apply a change to the roster.
func neverRefreshes(r *registration) bool {
	interval := scalarText(object.Get[any](r.object, "spec", "refreshInterval"))
	return strings.Trim(interval, "0hms") == ""
}

func literals(templates map[string]string) object.Object {
	texts := object.Object{}
	for key, template := range templates {
		if text, ok := eso.Literal(template); ok {
			texts[key] = text
		}
	}
	return texts
}

func toAnySlice[T any](all []T) []any { return lists.Map(all, func(item T) any { return item }) }

// patchFrom returns the merge patch that turns the generated object back into the imported registration.
// It leaves out the differences that Roster introduces on purpose.
func (r *registration) patchFrom(emitted *registration, recognised bool) object.Object {
	wanted := r.object
	keep := func(path ...string) { wanted = with(wanted, path, object.Get[any](emitted.object, path...)) }
	keep("apiVersion")
	keep("metadata", "name")
	keep("metadata", "namespace")
	keep("metadata", "annotations", argocd.SyncOptionsAnnotation)
	keep("spec", "refreshInterval")
	keep(below(annotationsPath, argocd.SkipReconcileAnnotation)...)
	for key := range emitted.labels() {
		keep(below(labelsPath, key)...)
	}
	for key, template := range r.data() {
		if _, literal := eso.Literal(template); literal && slices.Contains(publicKeys, key) {
			keep(below(dataPath, key)...)
		}
	}
	if recognised {
		keep("spec", "data")
		keep("spec", "dataFrom")
		keep("spec", "secretStoreRef")
		keep(below(dataPath, "server")...)
		keep(below(dataPath, "config")...)
	}
	template := r.template()
	listsAllKeys := template["data"] != nil && template["mergePolicy"] == nil && template["templateFrom"] == nil
	if r.data()["name"] == "" && listsAllKeys {
		keep(below(dataPath, "name")...)
	}
	normal, _ := withoutDefaults(wanted, "").(object.Object)
	patch := mergeDiff(emitted.object, normal)
	if r.fetches() {
		return patch
	}
	// A plain Secret has no template, so its patch uses the Secret's own fields.
	plain := object.Object{
		"metadata":   object.Object{"annotations": literals(object.Texts(patch, annotationsPath...))},
		"stringData": literals(object.Texts(patch, dataPath...)),
	}
	plain, _ = withoutDefaults(plain, "").(object.Object)
	return plain
}

// mergeDiff returns the JSON merge patch that turns one object into the other.
func mergeDiff(from, to object.Object) object.Object {
	patch, _ := jsonpatch.CreateMergePatch(object.Encode(from), object.Encode(to)) // both are JSON objects
	return object.Decode(patch)
}
