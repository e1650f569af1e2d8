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
func (s *survey) templateSpot(unknown hub.Unknown, spec argocd.ApplicationSetSpec, watches func(string) bool) *blindSpot {
	spot := &blindSpot{Unknown: unknown}
	for _, from := range gitGenerators(spec) {
		spot.generated = append(spot.generated, s.patternsHere([]argocd.Source{from})...)
		if unknown.Reason == hub.OtherRepository && s.possibleMirror([]argocd.Source{from}) != "" {
			spot.Remedy = "if that is this repository, add it to repository.aliases; if it is not, run with --fetch"
		}
	}
	patterns := slices.Concat(spot.generated, patternsInPatch(spec))
	for _, template := range templatesOf(spec) {
		sources := template.Spec().AllSources()
		patterns = append(patterns, s.patternsHere(sources)...)
		isBesideArgoCD := watches(template.Destination.Namespace.Text) && mayHideApplications(sources)
		spot.readsAny = spot.readsAny || isBesideArgoCD || settingsMentionApplications(sources)
		runsPlugin := func(from argocd.Source) bool { return from.Plugin != nil && !s.IsWrapper(from.Plugin) }
		spot.isPlugin = spot.isPlugin || slices.ContainsFunc(sources, runsPlugin)
	}
	found := s.files.follow(patterns, spot.isPlugin)
	spot.patterns, spot.readsAny = found.patterns, spot.readsAny || found.mentionsApplications
	spot.selectsClusters = spot.readsAny
	return spot
}

func patternsInPatch(spec argocd.ApplicationSetSpec) []pattern {
	folders, valuesFiles := namedInDeclaration(spec.TemplatePatch)
	return append(folders, valuesFiles...)
}

// gitGenerators returns a source for each pattern of an ApplicationSet's git generators.
func gitGenerators(spec argocd.ApplicationSetSpec) (sources []argocd.Source) {
	for _, g := range lists.Filter(spec.Generators, func(g argocd.Generator) bool { return g.Kind == "git" }) {
		git := argocd.ReadGitGenerator(g.Settings)
		for _, entry := range slices.Concat(git.Directories, git.Files) {
			if !entry.Exclude {
				recursive := &argocd.Directory{Recurse: true}
				sources = append(sources, argocd.Source{RepoURL: git.RepoURL, TargetRevision: git.Revision, Path: entry.Path, Directory: recursive})
			}
		}
	}
	return sources
}

var folderTag = lazy.Regexp(`\{\{\s*(path|\.path\.path)\s*\}\}`)

// templatesOf returns the template of an ApplicationSet, and those of its generators. Where the folder that a git
// generator finds is filled in, there is a copy for each of its patterns.
func templatesOf(spec argocd.ApplicationSetSpec) []*hub.Application {
	written := []object.Object{spec.Template}
	onlyGitGivesPaths := true
	for _, g := range spec.Generators {
		if override := object.Get[object.Object](g.Settings, "template"); override != nil {
			written = append(written, object.Patch(spec.Template, override))
		}
		elements := object.Encode([]any{g.Settings["elements"], g.Settings["elementsYaml"]})
		onlyGitGivesPaths = onlyGitGivesPaths && g.Kind != "plugin" && !strings.Contains(string(elements), "path")
	}
	var folders []string
	for _, from := range gitGenerators(spec) {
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
		generators := gitGenerators(set.Spec)
		named := namedPaths{set: set, generated: patternsOf(generators, s.isHere)}
		for _, template := range templatesOf(set.Spec) {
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
