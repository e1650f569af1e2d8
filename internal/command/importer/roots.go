package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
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
	var all []fleet.Root
	for _, t := range roots {
		all = append(all, t.root)
	}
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
	failing := len(lists.Filter(revision.Findings, func(f diag.Finding) bool { return lacksBuildOption.MatchString(f.Message) }))
	withPlugin := len(lists.Filter(all, func(r tree.Rendered) bool {
		return r.Unknown != nil && strings.Contains(r.Unknown.Detail, "Kustomize plugin")
	}))
	if failing > withPlugin {
		s.fleet.ArgoCDSettings = guessed
	}
	return err
}

var lacksBuildOption = regexp.MustCompile(`--enable-helm|--load-restrictor|is not in or below`)

func namespaceOfRoots(roots []*followed) string {
	var namespaces []string
	for _, t := range roots {
		for _, resource := range t.revision.Roots.Resources {
			if resource.IsArgoCDObject() {
				namespaces = append(namespaces, resource.Namespace)
			}
		}
	}
	return mostCommon(namespaces, func(namespace string) string { return namespace })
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
	patterns := map[string]bool{}
	for file := range files {
		patterns[s.widestPattern(file, files)] = true
	}
	return append(toAnySlice(slices.Sorted(maps.Keys(patterns))), field...)
}

// widestPattern returns a pattern that matches the file and nothing but roots, so that it covers the next file too.
func (s *survey) widestPattern(file string, roots map[string]bool) string {
	extension := path.Ext(file)
	matches := func(folder string, isDeep bool) []string {
		start, _ := slices.BinarySearch(s.files, folder+"/")
		end, _ := slices.BinarySearch(s.files, folder+"0") // the character after the slash
		return lists.Filter(s.files[start:end], func(other string) bool {
			return path.Ext(other) == extension && (isDeep || path.Dir(other) == folder)
		})
	}
	onlyRoots := func(folder string, files []string) bool {
		holdsRoster := isBelow(s.folder, folder)
		return folder != "." && !holdsRoster && !slices.ContainsFunc(files, func(other string) bool { return !roots[other] })
	}
	fromRoster := func(name string) string { return source.EscapeGlob(relativeTo(s.folder, name)) }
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

func relativeTo(folder, name string) string {
	relative, _ := filepath.Rel(folder, name) // both start at the repository's root
	return filepath.ToSlash(relative)
}

var placeholderText = regexp.MustCompile(`(?i)example\.(com|org|net)|change[-_ ]?me|replace[-_ ]?me|placeholder|^<.*>$|//[<.]|\bxxx|\byour[-_]|\bmy-?cluster\b|^cluster-?name$|^todo$`)

// isPlaceholder reports a registration that a chart's default values give only to show where the real ones go.
func (r *registration) isPlaceholder() bool {
	data := r.data()
	name, hasName := data["name"]
	server, hasServer := data["server"]
	isBlank := strings.HasSuffix(r.secretName(), "-") || r.secretName() == "" || hasName && strings.TrimSpace(name) == "" || hasServer && strings.TrimSpace(server) == ""
	return isBlank || placeholderText.MatchString(name) || placeholderText.MatchString(server)
}
