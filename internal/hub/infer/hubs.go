package infer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// chooseHubs takes the trees that nothing else produces, and puts them on as few hubs as they fit on.
func (s *survey) chooseHubs() {
	roots := lists.Filter(s.trees, s.isRoot)
	slices.SortStableFunc(roots, s.firstHubFirst)
	rivals := rivalFolders(roots)
	hasRival := func(t *followed) bool {
		return slices.ContainsFunc(roots, func(other *followed) bool { return other != t && conflict(t, other, rivals) })
	}
	// Those with a rival go first, so that each of the others can join the hub that is closest to it.
	goesFirst, _ := lists.GroupBy(roots, func(t *followed) bool { return hasRival(t) && !t.isSupport() })
	for _, t := range slices.Concat(goesFirst[true], goesFirst[false]) {
		s.place(t, rivals)
	}
}

// isRoot records why not, unless the reason is that another tree produces it.
func (s *survey) isRoot(t *followed) bool {
	switch {
	case s.isProduced(t.candidate) && !s.isNamed(t.candidate):
	case t.failure != "" && !s.wasRoot(t.path):
		s.skip(t.path, DoesNotRender, t.failure)
	case t.isOnlyPlaceholder(): // import reports it when it reads the chart
		t.files = nil
	case s.isExcluded(t.candidate) && !s.isChosen(t.candidate):
		s.skip(t.path, Excluded, "")
	default:
		return true
	}
	return false
}

// isExcluded reports a file in a folder that a source reads, and that the source leaves out.
func (s *survey) isExcluded(c *candidate) bool {
	readsFolder := func(t *followed) bool {
		return t.marker != c.marker && t.folders[path.Dir(c.marker)] && !t.elsewhere[c.marker]
	}
	isParent := func(t *followed) bool {
		isChild := func(other *followed) bool { return other != t && t.files[other.marker] }
		return t.marker == c.marker && slices.ContainsFunc(s.trees, isChild)
	}
	isFileInFolder := c.root.Source == nil && path.Dir(c.marker) != "."
	return isFileInFolder && !slices.ContainsFunc(s.trees, isParent) && slices.ContainsFunc(s.trees, readsFolder)
}

// isSupport reports a tree of only registrations and projects, which by itself is no sign of a hub.
func (t *followed) isSupport() bool {
	return len(t.names) == len(t.registrations) && t.revision.Roots.Unknown == nil && t.failure == ""
}

// firstHubFirst prefers what the user asks for, what the live hub has, production, and then the largest tree.
func (s *survey) firstHubFirst(a, b *followed) int {
	isFalse := func(condition bool) int { return map[bool]int{false: 1}[condition] }
	isOutside := func(t *followed) bool { return s.Namespace != "" && t.namespace != "" && t.namespace != s.Namespace }
	onLiveHub := func(t *followed) int {
		isLive := func(a *hub.Application) bool { return slices.Contains(s.Applications, a.Name) }
		return len(lists.Filter(t.revision.Applications, isLive))
	}
	return cmp.Or(
		cmp.Compare(isFalse(s.isChosen(a.candidate)), isFalse(s.isChosen(b.candidate))),
		cmp.Compare(isFalse(!isOutside(a)), isFalse(!isOutside(b))),
		cmp.Compare(onLiveHub(b), onLiveHub(a)),
		s.likelierFirst(a.candidate, b.candidate),
		cmp.Compare(len(b.names), len(a.names)),
	)
}

func (t *followed) sharesNameWith(other *followed) bool {
	return slices.ContainsFunc(t.names, func(name string) bool { return other.hasName[name] })
}

// rivalFolders pairs the folders in which two roots with a common object differ, as hubs/prod/web.yaml and
// hubs/staging/web.yaml do.
func rivalFolders(roots []*followed) map[[2]string]bool {
	rivals := map[[2]string]bool{}
	for _, a := range roots {
		for _, b := range roots {
			one, other := divergingFolders(a.path, b.path)
			if one != "" && strings.TrimPrefix(a.path, one) == strings.TrimPrefix(b.path, other) && a.sharesNameWith(b) {
				rivals[[2]string{one, other}] = true
			}
		}
	}
	return rivals
}

// divergingFolders returns both paths up to the first element in which they differ, or "" if one holds the other.
func divergingFolders(a, b string) (inA, inB string) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(as), len(bs)) {
		if as[i] != bs[i] {
			return path.Join(as[:i+1]...), path.Join(bs[:i+1]...)
		}
	}
	return "", ""
}

// conflict reports two roots that cannot be on one hub. Plain files may put Applications in any namespace that it
// watches, and an overlay or a chart is taken to be for the Argo CD in its namespace.
func conflict(a, b *followed, rivals map[[2]string]bool) bool {
	one, other := divergingFolders(a.path, b.path)
	isSource := func(t *followed) bool { return t.root.Source != nil || t.isPart }
	inOtherNamespaces := a.namespace != "" && b.namespace != "" && a.namespace != b.namespace
	isSyncedToSpoke := a.elsewhere[b.marker] || b.elsewhere[a.marker]
	areForOtherArgoCDs := inOtherNamespaces && isSource(a) && isSource(b)
	return a.sharesNameWith(b) || rivals[[2]string{one, other}] || isSyncedToSpoke || areForOtherArgoCDs
}

// place puts a root on the hub that it fits on, and whose roots are closest to it.
func (s *survey) place(t *followed, rivals map[[2]string]bool) {
	var closest *Hub
	var rival *followed
	best := -1
	for _, h := range s.hubs {
		conflicting := lists.Find(h.trees, func(other *followed) bool {
			bothAreChosen := s.isChosen(t.candidate) && s.isChosen(other.candidate)
			return t.sharesNameWith(other) || !bothAreChosen && conflict(t, other, rivals)
		})
		rival = cmp.Or(rival, conflicting)
		shared := slices.Max(lists.Map(h.trees, func(other *followed) int {
			folder, _ := divergingFolders(t.path, other.path)
			return strings.Count(cmp.Or(folder, t.path), "/")
		}))
		if conflicting == nil && shared > best {
			closest, best = h, shared
		}
	}
	switch {
	case closest != nil:
		closest.trees = append(closest.trees, t)
	case rival != nil && t.isSupport():
		s.skip(t.path, Alternative, rival.path)
	default:
		s.hubs = append(s.hubs, &Hub{trees: []*followed{t}})
	}
}

// LeavesOut reports whether the first hub would not see a file with registrations that no tree reads. It records why.
func (r *Result) LeavesOut(file string) bool {
	s, c := r.survey, fileCandidate(file)
	if !s.has(file) || slices.Contains(s.scope, file) || s.isChosen(c) {
		return false
	}
	if slices.ContainsFunc(r.Skipped, func(skipped Skipped) bool { return skipped.Path == file }) {
		return true
	}
	skip := func(reason SkipReason, detail string) bool {
		r.Skipped = append(r.Skipped, Skipped{file, reason, detail})
		return true
	}
	switch hasRoots, rival := len(s.hubs) > 0, s.rivalInFirstHub(file); {
	case hasRoots && s.isExample(c):
		return skip(Example, "")
	case s.isExcluded(c):
		return skip(Excluded, "")
	case hasRoots && s.isUnlisted(file) && !s.inOverlay[file]:
		return skip(NotListed, "")
	case rival != "":
		return skip(Alternative, rival)
	}
	return false
}

// rivalInFirstHub returns the first hub's folder that takes the place of the one which holds a file, or "".
func (s *survey) rivalInFirstHub(file string) string {
	if len(s.hubs) == 0 {
		return ""
	}
	rivals := rivalFolders(lists.FlatMap(s.hubs, func(h *Hub) []*followed { return h.trees }))
	for _, t := range s.hubs[0].trees {
		if own, other := divergingFolders(t.path, file); rivals[[2]string{own, other}] {
			return own
		}
	}
	return ""
}
