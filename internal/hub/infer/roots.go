package infer

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo"
)

// describe fills in what the roster says of a hub.
func (s *survey) describe(h *Hub) {
	h.Registrations = lists.FlatMap(h.trees, func(t *followed) []Registration { return t.registrations })
	isFirst := h == s.hubs[0]
	roots := lists.Filter(h.trees, func(t *followed) bool {
		isTakenOver := s.TakesOver && isFirst && t.onlyRegisters() && len(t.revision.Projects) == 0
		return !isTakenOver
	})
	slices.SortFunc(roots, func(a, b *followed) int { return cmp.Compare(a.path, b.path) })
	h.Paths, h.Roots = lists.Map(roots, func(t *followed) string { return t.path }), s.rootsField(roots)

	resources := lists.FlatMap(roots, func(t *followed) []*kube.Resource { return t.revision.Roots.Resources })
	h.Namespace = argoCDNamespaceOf(resources)
	if isFirst {
		h.Namespace = cmp.Or(s.Namespace, h.Namespace)
	}
	h.Namespace = cmp.Or(h.Namespace, s.trial.Namespace)
	if h.Namespace == "argocd" {
		h.Namespace = ""
	}
	if len(roots) > 0 {
		h.ArgoCDVersion, h.Settings = s.versionOf(h), s.settingsOf(h)
	}
}

func (h *Hub) filesRead() []string {
	return lists.SortedSet(lists.FlatMap(h.trees, func(t *followed) []string { return t.read }))
}

func (s *survey) rootsField(roots []*followed) (field []any) {
	files := map[string]bool{}
	var sources []any
	for _, t := range roots {
		if t.root.Source == nil {
			files[t.path] = true
		} else {
			sources = append(sources, t.root.Source)
		}
	}
	patterns := lists.Map(slices.Collect(maps.Keys(files)), func(file string) string {
		return s.widestPattern(file, files)
	})
	return append(lists.Map(lists.SortedSet(patterns), func(pattern string) any { return pattern }), sources...)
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
		holdsRoster := isBelow(s.Folder, folder)
		isOther := func(file string) bool { return !roots[file] }
		return folder != "." && !holdsRoster && !slices.ContainsFunc(files, isOther)
	}
	fromRoster := func(name string) string { return source.EscapeGlob(repo.Relative(s.Folder, name)) }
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
