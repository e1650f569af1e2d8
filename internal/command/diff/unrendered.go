package diff

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

func (c *comparison) guesser(revision *tree.Revision) *tree.Guesser {
	return c.guessers.Get(revision, func() *tree.Guesser { return revision.NewGuesser(c.files().names) })
}

// touchByGuessedFiles finds the Applications that may read an edited file, though their render does not show it.
func (c *comparison) touchByGuessedFiles() {
	if len(c.files().edited) == 0 {
		return
	}
	for _, t := range c.transitions {
		if t.before == nil || t.after == nil || t.after.Opaque {
			continue
		}
		for _, guess := range c.guesser(c.head).OfApplication(t.after) {
			if !slices.ContainsFunc(guess.Prefixes, c.files().editsBelow) {
				continue
			}
			unknown := touchedUnknown(c.head, t.after, hub.ASource, guess.Reason)
			unknown.Detail = guess.Detail
			if guess.Reason == hub.UnsupportedSource {
				unknown.Detail = "a plugin renders it, and the change edits a file that its folder refers to"
			}
			t.touches(unknown)
		}
	}
}

// touchUnrenderedParents is for a change to what cluster generators see. An Application on the hub whose source
// cannot be rendered may hold an ApplicationSet that then deletes Applications.
func (c *comparison) touchUnrenderedParents() {
	if len(c.editedClusterParameters()) == 0 {
		return
	}
	for _, t := range c.transitions {
		if t.before == nil || t.after == nil || t.after.Opaque || !c.head.OnHub(t.after) || !c.head.MayHoldHubObjects(t.after) {
			continue
		}
		if render := c.render(c.head, t.after); render.Unknown != nil && !render.Partial {
			unknown := *render.Unknown
			unknown.Subject = hub.Children
			t.touches(unknown)
		}
	}
}

// editedClusterParameters names the labels, annotations and fields that change on a cluster that stays registered.
func (c *comparison) editedClusterParameters() []string {
	var names []string
	for _, change := range c.clusterChanges {
		if change.Change == Renamed {
			names = append(names, string(NameField))
		}
		for _, d := range change.Details {
			if d.GeneratorsSee() {
				names = append(names, d.parameter())
			}
		}
	}
	return lists.SortedSet(names)
}
