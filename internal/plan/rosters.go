package plan

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// otherRoster is the roster of another hub in the same repository, in one revision. Its own diff judges what it reads.
type otherRoster struct {
	*survey
	isNew bool // the change adds it
}

func (c *coverage) findOtherRosters() (all []otherRoster) {
	for _, s := range []*survey{c.base(), c.head()} {
		for _, file := range s.files.names {
			if c.isRead(file) || c.isDeclaredNotDeployed(File{Path: file}) || !tree.LooksLikeRoster(s.files.fsys, file) || c.isPartOfRoster(file) {
				continue
			}
			revision := s.OtherRoster(c.ctx, file)
			if revision == nil {
				continue
			}
			other, err := newSurvey(c.ctx, revision, s.files)
			c.Fail(err)
			if err == nil {
				all = append(all, otherRoster{other, !c.repositories[0].has(file)})
			}
		}
	}
	return all
}

// otherRosterOf returns the file of another roster that accounts for a file, or "". A change cannot pass its edits by
// adding a roster, so a new one counts only for new files. That it leaves the file out counts if nothing names it.
func (c *coverage) otherRosterOf(file File, isUnnamed bool) string {
	for _, other := range c.otherRosters() {
		if other.isNew && file.Change != Create {
			continue
		}
		spots, err := other.blindSpots()
		c.Fail(err)
		mayRead := slices.ContainsFunc(spots, func(spot *blindSpot) bool { return anyCovers(spot.patterns, file.Path) })
		leavesOut := other.pinnedReaderOf(file.Path) != "" || isUnnamed && file.Change == Create && other.folderLeavingOut(file.Path) != ""
		if mayRead || leavesOut && c.leftOut(file) == nil || other.read[file.Path] || other.isPartOfRoster(file.Path) {
			return other.Fleet.File
		}
	}
	return ""
}

// isFollowedElsewhere reports an object for a spoke's own Argo CD that is in the tree of a hub, or of another roster.
func (c *coverage) isFollowedElsewhere(spot *blindSpot) bool {
	if spot.Reason != hub.OtherArgoCD {
		return false
	}
	follows := func(s *survey) bool {
		isSame := func(node *hub.Node, name string, spec any) bool {
			return node.Name == name && object.Equal(spec, spot.spec)
		}
		hasApplication := slices.ContainsFunc(s.Applications, func(a *hub.Application) bool {
			return isSame(&a.Node, spot.Application, a.Object["spec"])
		})
		return hasApplication || slices.ContainsFunc(s.ApplicationSets, func(set *hub.ApplicationSet) bool {
			return isSame(&set.Node, spot.ApplicationSet, set.Object["spec"])
		})
	}
	return slices.ContainsFunc(c.surveys, follows) || slices.ContainsFunc(c.otherRosters(), func(other otherRoster) bool {
		hasApplication := slices.ContainsFunc(other.Applications, func(a *hub.Application) bool { return a.Name == spot.Application })
		hasSet := slices.ContainsFunc(other.ApplicationSets, func(set *hub.ApplicationSet) bool { return set.Name == spot.ApplicationSet })
		return !other.isNew && (hasApplication || hasSet)
	})
}
