package argocd

import (
	"maps"
	"slices"
	"strconv"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// ApplicationSetSpec is the part of an ApplicationSet's spec that Roster reasons about.
type ApplicationSetSpec struct {
	Written              object.Object `json:"-"` // the whole of it
	TopGenerators        []any         `json:"-"` // as they are written
	Generators           []Generator   `json:"-"` // at any depth, each before those within it
	Template             object.Object `json:"-"`
	TemplatePatch        string        `json:"templatePatch"`
	GoTemplate           bool          `json:"goTemplate"`
	GoTemplateOptions    []string      `json:"goTemplateOptions"`
	ApplyNestedSelectors bool          `json:"applyNestedSelectors"`

	SyncPolicy struct {
		ApplicationsSync            ApplicationsSync `json:"applicationsSync"` // Settings.Policy says whether the controller honours it
		PreserveResourcesOnDeletion bool             `json:"preserveResourcesOnDeletion"`
	} `json:"syncPolicy"`
	Strategy struct {
		Type        string `json:"type"`
		RollingSync struct {
			Steps []RolloutStep `json:"steps"`
		} `json:"rollingSync"`
	} `json:"strategy"`

	IgnoreApplicationDifferences []IgnoredFields `json:"ignoreApplicationDifferences"`
	PreservedFields              struct {
		Annotations []string `json:"annotations"`
	} `json:"preservedFields"`
}

// ReadApplicationSetSpec takes the spec as it is written. A field of the wrong type reads as absent.
func ReadApplicationSetSpec(written any) ApplicationSetSpec {
	fields := object.Get[object.Object](written)
	spec := ApplicationSetSpec{
		Written: fields, Template: object.Get[object.Object](fields, "template"),
		TopGenerators: object.Get[[]any](fields, "generators"), Generators: GeneratorsIn(fields),
	}
	object.Read(object.Patch(fields, object.Object{"generators": nil, "template": nil}), &spec)
	return spec
}

// IsRolling reports the strategy under which the controller syncs the Applications itself, step by step.
func (s ApplicationSetSpec) IsRolling() bool { return s.Strategy.Type == "RollingSync" }

// HasGenerator reports a generator of a kind, at any depth.
func (s ApplicationSetSpec) HasGenerator(kind string) bool {
	return slices.ContainsFunc(s.Generators, func(g Generator) bool { return g.Kind == kind })
}

// NameTemplate is the template's metadata.name.
func (s ApplicationSetSpec) NameTemplate() string {
	return object.Get[string](s.Template, "metadata", "name")
}

// Generator is one key of an entry of generators: a generator, or the entry's post selector.
type Generator struct {
	Kind     string // such as clusters, or PostSelector
	Settings object.Object
	Path     []string // from the spec to the settings
}

// PostSelector is the key that filters the rows of the generator beside it.
const PostSelector = "selector"

// GeneratorsIn returns the generators of an ApplicationSet's spec, at any depth.
func GeneratorsIn(spec object.Object) []Generator { return generatorsBelow(spec, nil) }

func generatorsBelow(holder object.Object, path []string) (all []Generator) {
	for i, item := range object.Get[[]any](holder, "generators") {
		entry := object.Get[object.Object](item)
		for _, kind := range slices.Sorted(maps.Keys(entry)) {
			if settings, isSet := entry[kind].(object.Object); isSet {
				g := Generator{kind, settings, slices.Concat(path, []string{"generators", strconv.Itoa(i), kind})}
				all = append(append(all, g), generatorsBelow(settings, g.Path)...)
			}
		}
	}
	return all
}

// GitGenerator is the settings of a git or an oci generator.
type GitGenerator struct {
	RepoURL, Revision, PathParamPrefix string
	Directories, Files                 []GitPattern
}

// GitPattern is an entry of directories or files.
type GitPattern struct {
	Path                   string
	Exclude, StatesExclude bool
}

// ReadGitGenerator uses no JSON, since a matrix may read the settings again for each Application.
func ReadGitGenerator(settings object.Object) GitGenerator {
	patternOf := func(entry any) GitPattern {
		exclude := object.Get[any](entry, "exclude")
		return GitPattern{Path: object.Get[string](entry, "path"), Exclude: exclude == true, StatesExclude: exclude != nil}
	}
	return GitGenerator{
		RepoURL:         object.Get[string](settings, "repoURL"),
		Revision:        object.Get[string](settings, "revision"),
		PathParamPrefix: object.Get[string](settings, "pathParamPrefix"),
		Directories:     lists.Map(object.Get[[]any](settings, "directories"), patternOf),
		Files:           lists.Map(object.Get[[]any](settings, "files"), patternOf),
	}
}
