package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/esotext"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// entry is one cluster of the roster, before anything is lifted into defaults.
type entry struct {
	name    string
	fields  document.Object
	emitted document.Object // what Roster makes of it
	at      diag.Position
	found   finding.List
}

// entry words a registration: by its shape where that is known, and else with its templates kept in a patch.
func (s *settings) entry(r *registration) *entry {
	e := &entry{name: r.name(), at: r.at}
	store := fleet.Store{Name: r.text("spec", "secretStoreRef", "name"), Kind: r.text("spec", "secretStoreRef", "kind")}
	common := s.commonFields(r, store, &e.found)
	if diag.HasErrors(e.found) {
		return e
	}
	was, observed := r.observe(&s.templates)
	connection, recognised := was.fields(store)
	if !observed || !recognised || !r.templatesOnlyConnection() || !e.try(s, r, document.Patch(common, connection), true) {
		if e.try(s, r, document.Patch(common, r.standInServer(was, store)), false) && r.fetches() {
			e.warnOfPatch(r)
		}
	}
	if e.emitted != nil {
		e.compare(&s.templates, r, was, observed)
	}
	if e.fields["onePasswordItem"] != nil && document.Get[document.Object](e.fields, "server") == nil {
		delete(e.fields, "store") // implied by the item
	}
	return e
}

// try generates from the fields, patches what still differs from the registration, and generates again.
func (e *entry) try(s *settings, r *registration, fields document.Object, recognised bool) bool {
	e.fields, e.emitted = fields, nil
	emitted, findings := s.generateOne(fields)
	if emitted != nil {
		now := normalise(emitted, r.at)
		before, after := r.data(), now.data()
		if recognised && !onlyMovesValues(before["server"]+before["config"]) && (before["server"] != after["server"] || before["config"] != after["config"]) {
			return false
		}
		if patch := r.patchFrom(now, recognised); len(patch) > 0 {
			e.fields = document.Patch(fields, nil)
			e.fields["externalSecret"] = patch
			emitted, findings = s.generateOne(e.fields)
		}
	}
	e.emitted = emitted
	for _, f := range findings {
		if f.Severity == diag.Error && !recognised || f.Rule == "tracking-label" && emitted != nil {
			e.found = append(e.found, diag.Finding{Rule: f.Rule, Severity: f.Severity, Position: r.at, Message: "cluster " + e.name + ": " + f.Message, Hint: f.Hint})
		}
	}
	return emitted != nil
}

// warnOfPatch says what a cluster loses when its templates are kept as they were.
func (e *entry) warnOfPatch(r *registration) {
	var stored []string
	for _, key := range []string{"name", "server"} {
		if text, _ := esotext.Literal(r.data()[key]); text == "" {
			stored = append(stored, "its "+key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.labels())) {
		if _, literal := esotext.Literal(r.labels()[key]); !literal {
			stored = append(stored, "its label "+key)
		}
	}
	message := "its templates are kept in a patch, without Roster's checks on stored values"
	if len(stored) > 0 {
		message += "; the patch, not the roster, decides " + strings.Join(stored, " and ")
	}
	e.found.Warn("import-difference", r.at, "cluster %s: %s", e.name, message).
		Hint("it works as before; to gain the checks and exact previews, state these fields and remove the patch")
}

// templatesOnlyConnection reports whether the fetched values serve the server and config alone, so that Roster may rename them.
func (r *registration) templatesOnlyConnection() bool {
	data := r.data()
	delete(data, "server")
	delete(data, "config")
	for _, texts := range []map[string]string{data, r.labels(), document.Texts(r.object, annotationsPath...)} {
		for _, template := range texts {
			if _, literal := esotext.Literal(template); !literal {
				return false
			}
		}
	}
	template := document.Get[document.Object](r.object, templatePath...)
	return template["data"] != nil && template["templateFrom"] == nil && template["mergePolicy"] == nil
}

// standInServer gives the server field for a cluster whose patch builds the real one. It tells the rules which cluster this is.
func (r *registration) standInServer(was behaviour, store fleet.Store) document.Object {
	template := r.data()["server"]
	if literal, ok := esotext.Literal(template); ok && (literal != "" || !r.fetches()) {
		return document.Object{"server": strings.TrimSpace(literal)}
	}
	ref := was.origins["server"].ref
	keys, _ := r.fetchedKeys(cmp.Or(template, "{{ .server }}"))
	for _, match := range word.FindAllStringSubmatch(cmp.Or(template, ".server"), -1) {
		ref = cmp.Or(ref, keys[match[1]+match[2]].ref)
	}
	ref = cmp.Or(ref, fleet.Reference{Store: cmp.Or(store, fleet.Store{Name: "unused", Kind: "ClusterSecretStore"}), Key: r.secretName(), Property: "server"})
	return document.Object{"server": referenceField(ref, store)}
}

// commonFields are those that do not depend on the shape of the login.
func (s *settings) commonFields(r *registration, store fleet.Store, found *finding.List) document.Object {
	name, data := r.name(), literals(r.data())
	fields := document.Object{"name": name}
	set := func(key string, value any, unless bool) {
		if !unless {
			fields[key] = value
		}
	}
	labels, annotations := literals(r.labels()), literals(document.Texts(r.object, annotationsPath...))
	delete(labels, fleet.TypeLabel)
	maps.Copy(fields, s.purposeFields(r, labels, found))
	const skipKey = "argocd.argoproj.io/skip-reconcile"
	set("skipReconcile", true, annotations[skipKey] != "true")
	for _, key := range []string{skipKey, syncOptionsKey, "managed-by"} {
		delete(annotations, key)
	}
	set("labels", labels, len(labels) == 0)
	set("annotations", annotations, len(annotations) == 0)
	set("secretName", r.secretName(), r.secretName() == "cluster-"+name)
	set("externalSecretName", r.text("metadata", "name"), r.text("metadata", "name") == r.secretName())
	set("store", storeField(store), store.Name == "")
	set("refreshInterval", r.text("spec", "refreshInterval"), r.text("spec", "refreshInterval") == "" || frozen(r))
	set("clusterResources", true, data["clusterResources"] != "true")
	for _, key := range []string{"project", "shard"} {
		set(key, data[key], document.Get[string](data, key) == "")
	}
	namespaces := strings.FieldsFunc(document.Get[string](data, "namespaces"), func(c rune) bool { return c == ',' || c == ' ' || c == '\n' })
	set("namespaces", anys(namespaces), len(namespaces) == 0)
	options := slices.DeleteFunc(r.syncOptions(), func(option string) bool { return option == "Delete=false" })
	set("syncOptions", anys(options), len(options) == 0)
	return fields
}

func (r *registration) syncOptions() []string {
	return strings.FieldsFunc(r.text("metadata", "annotations", syncOptionsKey), func(c rune) bool { return c == ',' || c == ' ' })
}

// frozen reports a refresh interval of zero, under which ESO would never apply a change to the roster.
func frozen(r *registration) bool {
	interval := scalarText(document.Get[any](r.object, "spec", "refreshInterval"))
	return strings.Trim(interval, "0hms") == ""
}

func literals(templates map[string]string) document.Object {
	texts := document.Object{}
	for key, template := range templates {
		if text, ok := esotext.Literal(template); ok {
			texts[key] = text
		}
	}
	return texts
}

func anys(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// patchFrom is the merge patch that turns what Roster emits back into the registration, but for what Roster does on purpose.
func (r *registration) patchFrom(emitted *registration, recognised bool) document.Object {
	wanted := &registration{object: r.object}
	keep := func(path ...string) {
		wanted.set(nil, path...)
		wanted.set(document.Get[any](emitted.object, path...), path...)
	}
	inData := func(key string) []string { return append(slices.Clone(dataPath), key) }
	keep("apiVersion")
	keep("metadata", "name")
	keep("metadata", "namespace")
	keep("metadata", "annotations", syncOptionsKey)
	keep("spec", "refreshInterval")
	keep(append(slices.Clone(annotationsPath), "argocd.argoproj.io/skip-reconcile")...)
	for key := range emitted.labels() {
		keep(append(slices.Clone(labelsPath), key)...)
	}
	for key, template := range r.data() {
		if _, literal := esotext.Literal(template); literal && slices.Contains(publicKeys, key) {
			keep(inData(key)...)
		}
	}
	if recognised {
		for _, path := range [][]string{{"spec", "data"}, {"spec", "dataFrom"}, {"spec", "secretStoreRef"}, inData("server"), inData("config")} {
			keep(path...)
		}
	}
	if template := document.Get[document.Object](r.object, templatePath...); r.data()["name"] == "" && template["data"] != nil && template["mergePolicy"] == nil &&
		template["templateFrom"] == nil {
		keep(inData("name")...)
	}
	normal, _ := withoutDefaults(wanted.object, "").(document.Object)
	patch := mergeDiff(emitted.object, normal)
	if r.fetches() {
		return patch
	}
	// A plain Secret is patched in its own terms.
	plain := document.Object{
		"metadata":   document.Object{"annotations": literals(document.Texts(patch, annotationsPath...))},
		"stringData": literals(document.Texts(patch, dataPath...)),
	}
	plain, _ = withoutDefaults(plain, "").(document.Object)
	return plain
}

func mergeDiff(from, to document.Object) document.Object {
	patch := document.Object{}
	for key := range from {
		if to[key] == nil {
			patch[key] = nil
		}
	}
	for key, value := range to {
		inner, isMap := value.(document.Object)
		if old, wasMap := from[key].(document.Object); isMap && wasMap {
			if changes := mergeDiff(old, inner); len(changes) > 0 {
				patch[key] = changes
			}
		} else if !document.Equal(from[key], value) {
			patch[key] = value
		}
	}
	return patch
}
