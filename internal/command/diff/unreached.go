package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// unreachedEdits finds the files that make Argo CD's own objects, and that the tree does not reach. Something that
// Roster does not know of may apply them. The change touches those that it edits, and those that may select a
// cluster by what it edits.
func (c *comparison) unreachedEdits() []hub.Unknown {
	files := c.files()
	var suspects []string
	if len(files.edited) > 0 {
		for _, revision := range c.revisions() {
			suspects = append(suspects, tree.MakingHubObjects(revision.Repository.FS, files.names, files.edited)...)
		}
	}
	if parameters := c.editedClusterParameters(); len(parameters) > 0 {
		suspects = append(suspects, tree.MaySelectBy(files.head, c.head.OutsideRoster(files.names), parameters)...)
	}
	for _, revision := range c.revisions() {
		if len(suspects) == 0 {
			return nil
		}
		reached, err := revision.ReachedFiles(c.ctx)
		if err != nil {
			c.fail(err)
		}
		suspects = slices.DeleteFunc(suspects, func(name string) bool { return reached[name] })
	}
	var all []hub.Unknown
	for _, name := range lists.SortedSet(suspects) {
		all = append(all, hub.Unknown{Subject: hub.AFile, Name: name, File: name, Reason: hub.NotReached, Touched: true})
	}
	return all
}
