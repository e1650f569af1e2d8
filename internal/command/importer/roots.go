package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo"
)

// described is what a survey adds to the roster.
type described struct {
	fields    object.Object // roots, and the settings that they need
	namespace string
	revision  *tree.Revision // of all roots together, or nil if there are none
}

// describe follows the chosen roots together, with the clusters that the roster will have.
func (s *survey) describe(clusters []*registration) (described, error) {
	roots := lists.Filter(s.roots, func(t *followed) bool {
		onlyRegisters := len(t.names) == len(t.registrations) && len(t.registrations) > 0 && len(t.revision.Projects) == 0
		return s.PreviewOnly || !onlyRegisters // the roster takes those over
	})
	if len(roots) == 0 {
		return described{}, nil
	}
	if s.rosterIsOutside {
		return described{}, fmt.Errorf("%s is outside the repository, so its roots could not be reached from there", s.OutputFile)
	}
	slices.SortFunc(roots, func(a, b *followed) int { return cmp.Compare(a.path, b.path) })
	s.fleet.Namespace = cmp.Or(s.Namespace, namespaceOfRoots(roots), s.fleet.Namespace)
	s.useClusters(clusters)
	all := lists.Map(roots, func(t *followed) fleet.Root { return t.root })
	if err := s.dropUnneededSettings(all); err != nil {
		return described{}, err
	}
	revision, err := s.evaluate(all...)
	if err != nil {
		return described{}, err
	}
	d := described{fields: object.Object{"roots": s.rootsField(roots)}, namespace: s.fleet.Namespace, revision: revision}
	if needsNewerArgoCD(revision) {
		d.fields["argocdVersion"] = argocd.NewestKnown
		s.fleet.ArgoCD = generate([]byte("argocdVersion: " + argocd.NewestKnown)).Fleet.ArgoCD
		d.revision, err = s.evaluate(all...)
	}
	if url := s.fleet.Repository.URL; url != "" {
		d.fields["repository"] = object.Object{"url": url}
	}
	if settings := s.settingsField(revision); len(settings) > 0 {
		d.fields["argocdSettings"] = settings
	}
	if err != nil {
		return d, err
	}
	patterns, err := s.notDeployed(d.revision)
	if len(patterns) > 0 {
		d.fields["notDeployed"] = toAnySlice(patterns)
	}
	return d, err
}

// dropUnneededSettings leaves the hub's settings unstated, unless something in the tree fails without the guessed
// options. Stating one setting makes Roster take all others to be the defaults.
func (s *survey) dropUnneededSettings(roots []fleet.Root) error {
	guessed := s.fleet.ArgoCDSettings
	if guessed == nil {
		return nil
	}
	s.fleet.ArgoCDSettings = nil
	revision, err := s.evaluate(roots...)
	if err != nil {
		return err
	}
	all, err := revision.CheckSources(s.ctx)
	// With the settings stated, every source with a Kustomize plugin would be said to fail.
	failing := len(lists.Filter(revision.Findings, func(f diag.Finding) bool { return lacksBuildOption().MatchString(f.Message) }))
	withPlugin := len(lists.Filter(all, func(r tree.Rendered) bool {
		return r.Unknown != nil && strings.Contains(r.Unknown.Detail, "Kustomize plugin")
	}))
	if failing > withPlugin {
		s.fleet.ArgoCDSettings = guessed
	}
	return err
}

var lacksBuildOption = lazy.Regexp(`--enable-helm|--load-restrictor|is not in or below`)

func namespaceOfRoots(roots []*followed) string {
	resources := lists.FlatMap(roots, func(t *followed) []*kube.Resource { return t.revision.Roots.Resources })
	return mostCommon(lists.Filter(resources, (*kube.Resource).IsArgoCDObject), func(r *kube.Resource) string { return r.Namespace })
}

// settingsField states the hub's settings only if Kustomize needs them. Every other key then has Argo CD's default,
// so it adds those that the tree's own ConfigMaps set.
func (s *survey) settingsField(revision *tree.Revision) object.Object {
	if s.fleet.ArgoCDSettings == nil {
		return nil
	}
	settings := object.Object{}
	for _, key := range argocd.SettingsKeys {
		if value := revision.Settings.Get(key); value != "" {
			settings[key] = value
		}
	}
	// Nothing shows that the hub honours applicationsSync, and diff must not rely on that by a guess.
	for _, set := range revision.ApplicationSets {
		if object.Get[any](set.Object, "spec", "syncPolicy", "applicationsSync") != nil && settings[argocd.ControllerPolicyKey] == nil {
			settings[argocd.ControllerPolicyKey] = "sync"
		}
	}
	return settings
}

func (s *survey) rootsField(roots []*followed) (field []any) {
	files := map[string]bool{}
	for _, t := range roots {
		if t.root.Source == nil {
			files[t.path] = true
		} else {
			field = append(field, t.root.Source)
		}
	}
	patterns := lists.Map(slices.Collect(maps.Keys(files)), func(file string) string { return s.widestPattern(file, files) })
	return append(toAnySlice(lists.SortedSet(patterns)), field...)
}

// widestPattern returns a pattern that matches the file and nothing but roots, so that it covers the next file too.
func (s *survey) widestPattern(file string, roots map[string]bool) string {
	extension := path.Ext(file)
	matches := func(folder string, isDeep bool) []string {
		return lists.Filter(repo.WithPrefix(s.files, folder+"/"), func(other string) bool {
			return path.Ext(other) == extension && (isDeep || path.Dir(other) == folder)
		})
	}
	onlyRoots := func(folder string, files []string) bool {
		holdsRoster := isBelow(s.folder, folder)
		return folder != "." && !holdsRoster && !slices.ContainsFunc(files, func(other string) bool { return !roots[other] })
	}
	fromRoster := func(name string) string { return source.EscapeGlob(repo.Relative(s.folder, name)) }
	pattern, covered := fromRoster(file), 0
	if siblings := matches(path.Dir(file), false); onlyRoots(path.Dir(file), siblings) {
		pattern, covered = fromRoster(path.Dir(file))+"/*"+extension, len(siblings)
	}
	for folder := path.Dir(file); onlyRoots(folder, matches(folder, true)); folder = path.Dir(folder) {
		if count := len(matches(folder, true)); count > covered {
			pattern, covered = fromRoster(folder)+"/**/*"+extension, count
		}
	}
	return pattern
}

var (
	inExamplesOrTests = lazy.Regexp(`(?i)^(?:.*?/)??(?:examples?|samples?|docs?|tests?|testdata)/`)
	environmentName   = lazy.Regexp(`(?i)^(prod(uction)?|stag(e|ing)|dev(elopment)?|qa|uat|live)$`)
	holdsObject       = lazy.Regexp(`\bapiVersion\b`)
)

// notDeployed returns a pattern for each folder of examples or tests that holds anything which Argo CD could use. It
// leaves out a folder that an Application may well deploy.
func (s *survey) notDeployed(revision *tree.Revision) ([]string, error) {
	produced, _, err := revision.Produced(s.ctx)
	if err != nil {
		return nil, err
	}
	inUse := lists.SortedSet(produced, revision.RootFiles, s.namedOutsideExamples())
	isExample := map[string]bool{}
	var patterns []string
	for _, file := range lists.Filter(s.files, s.isInScope) {
		folder := inExamplesOrTests().FindString(file)
		if folder == "" || isExample[folder] || !s.isUsable(file) {
			continue
		}
		isExample[folder] = true
		if len(repo.WithPrefix(inUse, folder)) == 0 && !s.isEnvironment(folder) && !s.holdsTestsOfChart(folder) {
			patterns = append(patterns, source.EscapeGlob(repo.Relative(s.folder, folder))+"/**")
		}
	}
	return patterns, nil
}

func (s *survey) isUsable(file string) bool {
	mayBeManifest := filetype.IsYAML(file) || path.Ext(file) == ".json"
	isValues := filetype.IsYAML(file) && strings.Contains(file, "values")
	return argocd.IsKustomization(file) || filetype.IsJsonnet(file) || isValues || mayBeManifest && holdsObject().MatchString(s.read(file))
}

// namedOutsideExamples returns the folders that Applications name, and the files that their kustomizations read,
// unless those Applications are examples themselves. The tree may not reach them, as on another hub.
func (s *survey) namedOutsideExamples() (named []string) {
	for file, text := range s.texts {
		if inExamplesOrTests().MatchString(file) || !declaresApplication().MatchString(text) {
			continue
		}
		for _, match := range sourcePath().FindAllStringSubmatch(text, -1) {
			folder := path.Clean(match[1])
			named = append(named, folder+"/")
			for _, name := range argocd.KustomizationNames {
				named = append(named, s.overlays[path.Join(folder, name)]...)
			}
		}
	}
	return named
}

var sourcePath = lazy.Regexp(`\bpath["']?:\s*["']?([\w./-]+)`)

// isEnvironment reports a folder such as overlays/test, which stands beside overlays/prod.
func (s *survey) isEnvironment(folder string) bool {
	parent, name := path.Split(strings.TrimSuffix(folder, "/"))
	return strings.EqualFold(name, "test") && slices.ContainsFunc(repo.WithPrefix(s.files, parent), func(file string) bool {
		sibling, _, isFolder := strings.Cut(strings.TrimPrefix(file, parent), "/")
		return isFolder && environmentName().MatchString(sibling)
	})
}

// holdsTestsOfChart reports a folder that a diff accounts for along with its chart.
func (s *survey) holdsTestsOfChart(folder string) bool {
	chart, isTests := strings.CutSuffix(folder, "tests/")
	return isTests && s.has(strings.TrimSuffix(chart, "templates/")+"Chart.yaml")
}
