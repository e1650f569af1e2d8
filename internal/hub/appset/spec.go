package appset

import (
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// These types are not decoded from JSON, since a matrix may read a generator's settings again for each Application.
// A field of another type stays empty, and the schema check reports it.

// spec is an ApplicationSet's spec.
type spec struct {
	written object.Object // the whole of it

	generators           []any
	template             object.Object
	templatePatch        string
	goTemplate           bool
	goTemplateOptions    []string
	applyNestedSelectors bool
	preservesResources   bool
}

func specOf(applicationSet object.Object) spec {
	written := object.Get[object.Object](applicationSet, "spec")
	return spec{
		written:              written,
		generators:           object.Get[[]any](written, "generators"),
		template:             object.Get[object.Object](written, "template"),
		templatePatch:        object.Get[string](written, "templatePatch"),
		goTemplate:           written["goTemplate"] == true,
		goTemplateOptions:    object.Strings(written, "goTemplateOptions"),
		applyNestedSelectors: written["applyNestedSelectors"] == true,
		preservesResources:   object.Get[bool](written, "syncPolicy", "preserveResourcesOnDeletion"),
	}
}

// gitSettings are those of a git or an oci generator.
type gitSettings struct {
	repoURL, revision, pathParamPrefix string
	directories, files                 []pathEntry
}

// pathEntry is an entry of directories or files.
type pathEntry struct {
	pattern                string
	exclude, statesExclude bool
}

func gitSettingsOf(settings object.Object) gitSettings {
	entryOf := func(value any) pathEntry {
		pattern, exclude := object.Get[string](value, "path"), object.Get[any](value, "exclude")
		return pathEntry{pattern: pattern, exclude: exclude == true, statesExclude: exclude != nil}
	}
	return gitSettings{
		repoURL:         object.Get[string](settings, "repoURL"),
		revision:        object.Get[string](settings, "revision"),
		pathParamPrefix: object.Get[string](settings, "pathParamPrefix"),
		directories:     lists.Map(object.Get[[]any](settings, "directories"), entryOf),
		files:           lists.Map(object.Get[[]any](settings, "files"), entryOf),
	}
}
