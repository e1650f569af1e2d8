package infer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// longestName keeps the rows of a report readable, since each names its hub.
const longestName = 24

// nameHubs returns the hubs with their names, and with the roster's own first.
func (s *survey) nameHubs() []*Hub {
	hubs := s.hubs
	if s.Earlier != nil && len(s.Earlier.Hubs) > 0 {
		hubs = keepNames(hubs, s.Earlier.Hubs)
	}
	if len(hubs) == 1 {
		hubs[0].Name = cmp.Or(hubs[0].Name, fleet.DefaultHubName)
	}
	isTaken := lists.SetOf(namesOf(hubs))
	if s.Earlier != nil {
		maps.Copy(isTaken, lists.SetOf(namesOf(s.Earlier.Hubs)))
	}
	for _, h := range lists.Filter(hubs, func(h *Hub) bool { return h.Name == "" }) {
		name := distinctiveName(h, s.hubs)
		if len(name) > longestName {
			name = fleet.DefaultHubName
		}
		h.Name = name
		for n := 2; isTaken[h.Name]; n++ {
			h.Name = name + "-" + strconv.Itoa(n)
		}
		isTaken[h.Name] = true
	}
	return hubs
}

func namesOf(hubs []*Hub) []string { return lists.Map(hubs, func(h *Hub) string { return h.Name }) }

func (h *Hub) objectNames() []string {
	return lists.FlatMap(h.trees, func(t *followed) []string { return t.names })
}

// keepNames gives each of the base's names to the hub that is most like the one that had it. The first is the base's
// first, with no roots if it has gone.
func keepNames(hubs, earlier []*Hub) []*Hub {
	likeness := func(h, old *Hub) int {
		names := lists.SetOf(old.objectNames())
		shared := lists.Filter(h.objectNames(), func(name string) bool { return names[name] })
		sameRoots := lists.Filter(h.Paths, func(root string) bool { return slices.Contains(old.Paths, root) })
		return len(sameRoots)*limit.TreeSize + len(shared)
	}
	type match struct {
		hub, old *Hub
		likeness int
	}
	var matches []match
	for _, old := range earlier {
		for _, h := range hubs {
			matches = append(matches, match{h, old, likeness(h, old)})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	successors := map[*Hub]*Hub{}
	for _, m := range matches {
		isOnlyPair := len(matches) == 1
		if (m.likeness > 0 || isOnlyPair) && m.hub.Name == "" && successors[m.old] == nil {
			m.hub.Name, successors[m.old] = m.old.Name, m.hub
		}
	}
	first := cmp.Or(successors[earlier[0]], &Hub{Name: earlier[0].Name, Namespace: earlier[0].Namespace})
	return append([]*Hub{first}, lists.Filter(hubs, func(h *Hub) bool { return h != first })...)
}

var valuesPrefix = lazy.Regexp(`^values[-._]`)

// distinctiveName takes the elements of the path of a hub's first root that tell it from the most similar hub.
func distinctiveName(h *Hub, hubs []*Hub) string {
	elementsOf := func(h *Hub) []string {
		root := h.trees[0].path
		isBeside := func(t *followed) bool { return path.Dir(t.path) == path.Dir(root) }
		sharesFolder := slices.ContainsFunc(hubs, func(other *Hub) bool {
			return other != h && slices.ContainsFunc(other.trees, isBeside)
		})
		switch isFile := h.trees[0].marker == root; {
		case isFile && (sharesFolder || path.Dir(root) == "." || h.trees[0].chart != ""):
			root = strings.TrimSuffix(root, path.Ext(root))
		case isFile:
			root = path.Dir(root)
		}
		return lists.Map(strings.Split(root, "/"), func(element string) string {
			return valuesPrefix().ReplaceAllString(element, "")
		})
	}
	own := elementsOf(h)
	start, end := len(own)-1, 1
	for _, other := range lists.Filter(hubs, func(other *Hub) bool { return other != h }) {
		theirs := elementsOf(other)
		differing := lists.Filter(own, func(element string) bool { return !slices.Contains(theirs, element) })
		if len(theirs) == len(own) && len(differing) > 0 && len(differing) < len(own) {
			start = min(start, slices.Index(own, differing[0]))
			end = max(end, slices.Index(own, differing[len(differing)-1])+1)
		}
	}
	if end <= start {
		start, end = max(0, len(own)-2), len(own)
	}
	return cmp.Or(argocd.NormalizeName(strings.Join(own[start:end], "-")), "hub")
}
