package importer

import (
	"cmp"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// producerOf returns the tree of another candidate that produces this one, or nil.
func (s *survey) producerOf(c *candidate) *followed {
	return lists.Find(s.trees, func(t *followed) bool { return t.marker != c.marker && t.files[c.marker] })
}

// isExcluded reports a file in a folder that a source reads, and that the source leaves out.
func (s *survey) isExcluded(c *candidate) bool {
	readsFolder := func(t *followed) bool { return t.marker != c.marker && t.folders[path.Dir(c.marker)] }
	isLeaf := !slices.ContainsFunc(s.trees, func(t *followed) bool { return t.marker == c.marker && t.producesAny(s.trees) })
	return c.root.Source == nil && path.Dir(c.marker) != "." && isLeaf && slices.ContainsFunc(s.trees, readsFolder)
}

// isOnlyPlaceholder reports a chart that makes nothing but the registration that its default values sketch.
func (t *followed) isOnlyPlaceholder() bool {
	isReal := func(placed kube.Placed) bool { return !normalise(placed.Object(), placed.From).isPlaceholder() }
	return t.hasChartDefaults() && len(t.names) > 0 && len(t.names) == len(t.registrations) && !slices.ContainsFunc(t.registrations, isReal)
}

func (t *followed) producesAny(others []*followed) bool {
	return slices.ContainsFunc(others, func(other *followed) bool { return other != t && t.files[other.marker] })
}

// chooseRoots takes what nothing else produces. Two that make an object of the same name are alternatives, such as
// the overlays for two hubs. If the hub's namespace is known, the trees that have nothing in it come last.
func (s *survey) chooseRoots(hubNamespace string) {
	trees := slices.Clone(s.trees)
	slices.SortStableFunc(trees, func(a, b *followed) int {
		return cmp.Or(s.likelierFirst(a.candidate, b.candidate), cmp.Compare(len(b.names), len(a.names)))
	})
	isElsewhere := func(t *followed) bool {
		return hubNamespace != "" && t.failure == "" && !s.isChosen(t.candidate) && t.isOutside(hubNamespace)
	}
	last := lists.Filter(trees, isElsewhere)
	trees = append(slices.DeleteFunc(trees, isElsewhere), last...)
	// The first round shows which folders are another hub's, and the second leaves all of those out.
	s.otherHubs = map[string]string{}
	skipped := slices.Clip(s.skipped)
	for range 2 {
		s.roots, s.skipped = nil, skipped
		owners := map[string]*followed{}
		for _, t := range trees {
			s.choose(t, owners)
		}
	}
	for _, c := range s.examples {
		if s.producerOf(c) == nil {
			s.skip(c.path, Example, "")
		}
	}
}

// isOutside reports a tree that has Applications or ApplicationSets, and none of them in the namespace.
func (t *followed) isOutside(namespace string) bool {
	used := slices.Concat(
		lists.Map(t.revision.Applications, func(a *hub.Application) string { return a.Namespace }),
		lists.Map(t.revision.ApplicationSets, func(set *hub.ApplicationSet) string { return set.Namespace }),
	)
	return len(used) > 0 && !slices.Contains(used, namespace)
}

// choose makes a tree a root, or records why not. Owners has the root that makes each name.
func (s *survey) choose(t *followed, owners map[string]*followed) {
	taken := slices.IndexFunc(t.names, func(name string) bool { return owners[name] != nil })
	switch {
	case s.producerOf(t.candidate) != nil && !s.isNamed(t.candidate):
	case t.failure != "":
		s.skip(t.path, DoesNotRender, t.failure)
	case t.isOnlyPlaceholder(): // reading the chart has reported it
		t.files = nil
	case s.isExcluded(t.candidate) && !s.isChosen(t.candidate):
		s.skip(t.path, Excluded, "")
	case s.hubInPlaceOf(t.candidate) != "":
		s.skip(t.path, Alternative, s.workspace.Show(s.hubInPlaceOf(t.candidate)))
	case taken >= 0:
		owner := owners[t.names[taken]]
		s.skip(t.path, Alternative, s.workspace.Show(owner.path))
		s.noteOtherHub(t.path, owner.path)
	case s.isForAnotherArgoCD(t):
		s.skip(t.path, Alternative, s.workspace.Show(s.roots[0].path))
	default:
		s.roots = append(s.roots, t)
		for _, name := range t.names {
			owners[name] = t
		}
		for _, variant := range lists.Filter(t.variants, func(c *candidate) bool { return !c.hasChartDefaults() }) {
			s.skip(variant.path, Alternative, s.workspace.Show(t.path))
		}
	}
}

// noteOtherHub is for two alternatives whose paths differ in one folder, as hubs/prod/web.yaml and
// hubs/staging/web.yaml do.
func (s *survey) noteOtherHub(skipped, taken string) {
	for path.Base(skipped) == path.Base(taken) && skipped != taken {
		skipped, taken = path.Dir(skipped), path.Dir(taken)
		if path.Dir(skipped) == path.Dir(taken) && skipped != "." && taken != "." && s.otherHubs[taken] == "" {
			s.otherHubs[skipped] = taken
		}
	}
}

// hubInPlaceOf returns the folder that was taken, if the candidate is in another hub's, or "".
func (s *survey) hubInPlaceOf(c *candidate) string {
	for folder := path.Dir(c.marker); folder != "." && !s.isChosen(c); folder = path.Dir(folder) {
		if taken := s.otherHubs[folder]; taken != "" {
			return taken
		}
	}
	return ""
}

// leavesOut reports whether Argo CD would not see a file with registrations that no tree reads, and records why.
func (s *survey) leavesOut(file string) bool {
	inside, isInside := s.workspace.Within(file)
	c := fileCandidate(inside)
	if !isInside || !s.has(inside) || slices.Contains(s.scope, inside) || s.isChosen(c) {
		return false
	}
	if slices.ContainsFunc(s.skipped, func(skipped Skipped) bool { return skipped.Path == s.workspace.Show(inside) }) {
		return true
	}
	switch hasRoots := len(s.roots) > 0; {
	case hasRoots && s.isExample(c):
		s.skip(inside, Example, "")
	case s.isExcluded(c):
		s.skip(inside, Excluded, "")
	case hasRoots && s.hasKustomization(path.Dir(inside)) && !s.inOverlay[inside]:
		s.skip(inside, NotListed, "")
	case s.hubInPlaceOf(c) != "":
		s.skip(inside, Alternative, s.workspace.Show(s.hubInPlaceOf(c)))
	default:
		return false
	}
	return true
}

// isForAnotherArgoCD reports an overlay, a part of one or a chart whose objects are in another namespace than
// the likeliest root's.
func (s *survey) isForAnotherArgoCD(t *followed) bool {
	isPlainFile := t.root.Source == nil && !t.isPart
	if len(s.roots) == 0 || isPlainFile || s.isChosen(t.candidate) {
		return false
	}
	own, first := namespaceOfRoots([]*followed{t}), namespaceOfRoots(s.roots[:1])
	if own == "" { // registrations are for the Argo CD that runs the ApplicationSets
		own = mostCommon(t.registrations, func(placed kube.Placed) string { return placed.Key.Namespace })
		first = mostCommon(s.roots[0].revision.ApplicationSets, func(set *hub.ApplicationSet) string { return set.Namespace })
	}
	return own != "" && first != "" && own != first
}

// accountsFor reports whether a followed tree reads the file. What that tree renders then counts in its place.
func (s *survey) accountsFor(file string) bool {
	inside, _ := s.workspace.Within(file)
	return slices.ContainsFunc(s.trees, func(t *followed) bool { return t.files[inside] })
}
