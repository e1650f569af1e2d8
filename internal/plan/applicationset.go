package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// unknownOf says why the hub may have Applications of an ApplicationSet that Roster does not, or returns nil.
func (s *survey) unknownOf(set *hub.ApplicationSet) *hub.Unknown {
	for _, u := range s.Unknown {
		if u.ApplicationSet == set.Name && !u.IsSampled && (u.DecidesMembership() || u.Reason == hub.NewerRelease) {
			return &u
		}
	}
	switch {
	case set.Failed:
		return &hub.Unknown{Subject: hub.ASource, Reason: hub.ApplicationSetFailed, ApplicationSet: set.Name}
	case set.SelectsNoCluster:
		return &hub.Unknown{Subject: hub.ASource, Reason: hub.SelectsNoCluster, ApplicationSet: set.Name}
	}
	return nil
}

// templateSpot covers what an ApplicationSet's git generators and templates could match.
func (s *survey) templateSpot(unknown hub.Unknown, set object.Object, watches func(string) bool) *blindSpot {
	spot := &blindSpot{Unknown: unknown, spec: set["spec"]}
	for _, from := range gitGenerators(set) {
		spot.generated = append(spot.generated, s.patternsHere([]argocd.Source{from})...)
		if unknown.Reason == hub.OtherRepository && s.possibleMirror([]argocd.Source{from}) != "" {
			spot.Remedy = "if that is this repository, add it to repository.aliases; if it is not, run with --fetch"
		}
	}
	patterns := slices.Concat(spot.generated, patternsInPatch(set))
	for _, template := range templatesOf(set) {
		sources := template.Spec().AllSources()
		patterns = append(patterns, s.patternsHere(sources)...)
		isBesideArgoCD := watches(template.Destination.Namespace.Text) && mayHideApplications(sources)
		spot.readsAny = spot.readsAny || isBesideArgoCD || settingsMentionApplications(sources)
		spot.isPlugin = spot.isPlugin || slices.ContainsFunc(sources, func(from argocd.Source) bool { return from.Plugin != nil && !s.IsWrapper(from.Plugin) })
	}
	found := s.files.follow(patterns, spot.isPlugin)
	spot.patterns, spot.readsAny = found.patterns, spot.readsAny || found.mentionsApplications
	spot.selectsClusters = spot.readsAny
	return spot
}

func patternsInPatch(set object.Object) []pattern {
	folders, valuesFiles := namedInDeclaration(object.Get[string](set, "spec", "templatePatch"))
	return append(folders, valuesFiles...)
}

// walkGenerators visits the settings of each generator, at any depth.
func walkGenerators(holder any, visit func(kind string, settings object.Object)) {
	for _, generator := range object.Get[[]any](holder, "generators") {
		for kind, settings := range object.Get[object.Object](generator) {
			visit(kind, object.Get[object.Object](settings))
			walkGenerators(settings, visit)
		}
	}
}

// gitGenerators returns a source for each pattern of an ApplicationSet's git generators.
func gitGenerators(set object.Object) (sources []argocd.Source) {
	walkGenerators(set["spec"], func(kind string, settings object.Object) {
		for _, entry := range slices.Concat(object.Get[[]any](settings, "directories"), object.Get[[]any](settings, "files")) {
			if kind == "git" && !object.Get[bool](entry, "exclude") {
				sources = append(sources, argocd.Source{
					RepoURL: object.Get[string](settings, "repoURL"), TargetRevision: object.Get[string](settings, "revision"),
					Path: object.Get[string](entry, "path"), Directory: &argocd.Directory{Recurse: true},
				})
			}
		}
	})
	return sources
}

var folderTag = lazy.Regexp(`\{\{\s*(path|\.path\.path)\s*\}\}`)

// templatesOf returns the template of an ApplicationSet, and those of its generators. Where the folder that a git
// generator finds is filled in, there is a copy for each of its patterns.
func templatesOf(set object.Object) []*hub.Application {
	written := []object.Object{object.Get[object.Object](set, "spec", "template")}
	onlyGitGivesPaths := true
	walkGenerators(set["spec"], func(kind string, settings object.Object) {
		if override := object.Get[object.Object](settings, "template"); override != nil {
			written = append(written, object.Patch(written[0], override))
		}
		elements := object.Encode([]any{settings["elements"], settings["elementsYaml"]})
		onlyGitGivesPaths = onlyGitGivesPaths && kind != "plugin" && !strings.Contains(string(elements), "path")
	})
	var folders []string
	for _, from := range gitGenerators(set) {
		if path.Ext(from.Path) != "" { // it finds files
			from.Path = path.Dir(from.Path)
		}
		folders = append(folders, from.Path)
	}
	if len(folders) > 0 && onlyGitGivesPaths {
		written = lists.FlatMap(written, func(template object.Object) []object.Object {
			return lists.Map(folders, func(folder string) object.Object { return withFolder(template, folder) })
		})
	}
	return lists.Map(written, func(template object.Object) *hub.Application {
		return hub.NewApplication(template, "", hub.Origin{}, nil)
	})
}

func withFolder(template object.Object, folder string) object.Object {
	quoted := object.Encode(folder)
	return object.Decode(folderTag().ReplaceAllLiteral(object.Encode(template), quoted[1:len(quoted)-1]))
}

// picker is an ApplicationSet whose template could name a file for another row of its generators.
type picker struct {
	*hub.ApplicationSet
	isValues bool // the file would be a values file, and not a part of a source's folder
	isExact  bool // no parameter would have to hold a slash
}

// namedPaths is what an ApplicationSet could name, for any rows.
type namedPaths struct {
	set         *hub.ApplicationSet
	valuesFiles []pattern
	sources     []pattern // only if clusters, and no git generator, fill them in
	generated   []pattern // of its git generators
}

func (s *survey) findNamedPaths() (all []namedPaths) {
	isTemplated := func(p pattern) bool { return p.hasWildcard() && !p.isVague() }
	for _, set := range s.ApplicationSets {
		generators := gitGenerators(set.Object)
		named := namedPaths{set: set, generated: patternsOf(generators, s.isHere)}
		for _, template := range templatesOf(set.Object) {
			sources := template.Spec().AllSources()
			named.valuesFiles = append(named.valuesFiles, lists.Filter(valuesFilesOf(sources, s.mayBeHere), isTemplated)...)
			if len(set.Selections) > 0 && len(generators) == 0 {
				named.sources = append(named.sources, lists.Filter(patternsOf(sources, s.mayBeHere), isTemplated)...)
			}
		}
		all = append(all, named)
	}
	return all
}

// pickerOf prefers one that takes the file as values. Its ApplicationSet is nil if there is none.
func (s *survey) pickerOf(file string) (found picker) {
	for _, named := range s.namedPaths() {
		if anyCovers(named.valuesFiles, file) {
			return picker{named.set, true, anyMatches(named.valuesFiles, []string{file})}
		}
		if anyCovers(named.sources, file) {
			found = picker{ApplicationSet: named.set}
		}
	}
	return found
}

// listerOf returns an ApplicationSet with a git generator that matches one of some folders, or nil.
func (s *survey) listerOf(folders []string) *hub.ApplicationSet {
	return lists.Find(s.namedPaths(), func(named namedPaths) bool { return anyMatches(named.generated, folders) }).set
}

// knowsEveryRow is false for a cluster generator where the roster registers no cluster. Its list is then only a
// description, and the hub may have more.
func (s *survey) knowsEveryRow(set *hub.ApplicationSet) bool {
	isRegistered := func(c *hub.Cluster) bool { return c.Origin.Kind == hub.FromRoster }
	return len(set.Selections) == 0 || slices.ContainsFunc(s.Registry.Clusters, isRegistered)
}
