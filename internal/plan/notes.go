package plan

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
)

func (c *comparison) notes(p *Plan) []Note {
	notes := slices.Concat(c.clusterNotes(p.Clusters), secondCopyNote(c.secondCopies()), c.randomSecrets())
	if cached := lists.Filter(c.trace.Applications, c.staysCached); len(cached) > 0 {
		names := lists.Map(cached, func(a *reconcile.Application) string { return a.Name })
		notes = append(notes, Note{Kind: OutsideGeneratePaths, Subject: lists.FirstFew(lists.SortedSet(names))})
	}
	if c.Live == nil && c.trace.AddsSafeguard && p.Verdict() != Destructive {
		notes = append(notes, Note{Kind: WaitForHub})
	}
	return notes
}

func (c *comparison) clusterNotes(changes []*Cluster) (notes []Note) {
	for _, change := range changes {
		if change.before == nil || change.after == nil || change.before.Entry == nil || change.after.Entry == nil {
			continue
		}
		before, after := change.before.Entry, change.after.Entry
		if before.Active && !after.Active && slices.Contains(c.head.Fleet.SingleActive, before.Purpose) {
			notes = append(notes, Note{Kind: NoLongerActive, Subject: before.Name})
		}
		if !before.Unmanaged && after.Unmanaged && change.replaced {
			notes = append(notes, Note{Kind: RegistrationPruned, Subject: before.Name})
		}
	}
	return notes
}

// randomSecrets has one note for a Secret, however many Applications sync it.
func (c *comparison) randomSecrets() []Note {
	bySecret, notes := lists.GroupBy(c.trace.RandomSecrets(), func(s reconcile.RandomSecret) Note {
		return Note{Kind: RandomSecret, Subject: s.Describe(), From: lists.FirstFew(s.Keys)}
	})
	return lists.Map(notes, func(note Note) Note {
		note.To = lists.FirstFew(lists.Map(bySecret[note], func(s reconcile.RandomSecret) string { return s.Application }))
		return note
	})
}

// secondCopyNote has one note for them all, with the first as its example.
func secondCopyNote(copies []Note) []Note {
	if len(copies) == 0 {
		return nil
	}
	note := copies[0]
	note.Subject = lists.FirstFew(lists.Map(copies, func(n Note) string { return n.Subject }))
	return []Note{note}
}

// secondCopies finds each Helm release that starts under a new name, while the old one goes on running.
func (c *comparison) secondCopies() (notes []Note) {
	left := map[deployment][]string{}
	for _, e := range c.trace.Resources {
		if a := c.applications[e.Application]; a != nil && e.Action == reconcile.Keep && c.protects(e) {
			left[deploymentOf(a.Start, a.From)] = a.From.Render().Releases
		}
	}
	for _, a := range c.trace.Applications {
		if len(left) == 0 || !a.Syncs {
			continue
		}
		old, updated := left[deploymentOf(a.End, a.To)], a.To.Render().Releases
		keepsName := a.From != nil && slices.Equal(a.From.Render().Releases, updated)
		if len(old) > 0 && len(updated) > 0 && !keepsName && !slices.Equal(old, updated) {
			notes = append(notes, Note{Kind: SecondCopy, Subject: a.Name, From: old[0], To: updated[0], Cluster: a.To.Cluster})
		}
	}
	return notes
}

// staysCached reports an Application that Argo CD does not render again, because the change edits no file that its
// manifest-generate-paths lists.
func (c *comparison) staysCached(a *reconcile.Application) bool {
	if a.Start == nil || !a.Syncs || len(c.events[a.ID]) == 0 || !object.Equal(a.Start.Object["spec"], a.End.Object["spec"]) {
		return false
	}
	listed := lists.FlatMap(a.End.Spec().AllSources(), func(from argocd.Source) []pattern { return generatePaths(a.End, from) })
	return len(listed) > 0 && len(c.Files) > 0 && !slices.ContainsFunc(c.Files, func(file File) bool { return anyCovers(listed, file.Path) })
}

// generatePaths returns what an Application's manifest-generate-paths names for one of its sources.
func generatePaths(a *hub.Application, from argocd.Source) (patterns []pattern) {
	for written := range strings.SplitSeq(a.Annotation(argocd.GeneratePathsAnnotation), ";") {
		if entry := strings.TrimSpace(written); entry != "" {
			patterns = append(patterns, patternsAt(from.Path, entry)...)
		}
	}
	return patterns
}

func notesOn(files []File) (notes []Note) {
	var leftOut, rosters []string
	for _, file := range files {
		switch {
		case file.Why == ManifestLeftOut && file.Change == Create:
			leftOut = append(leftOut, file.Path)
		case file.Why == ReadByOtherRoster:
			rosters = append(rosters, file.Subject)
		}
	}
	if len(leftOut) > 0 {
		notes = append(notes, Note{Kind: NothingDeploys, Subject: lists.FirstFew(leftOut)})
	}
	forRoster := func(roster string) Note { return Note{Kind: ForOtherRoster, Subject: roster} }
	return append(notes, lists.Map(lists.SortedSet(rosters), forRoster)...)
}
