package diff

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
)

// ownEdit is an edit to an Application that syncs the roster in both revisions.
type ownEdit struct {
	*transition
	old, updated *argocd.Plugin
}

func (c *comparison) findOwnEdits() []ownEdit {
	var edits []ownEdit
	for _, t := range c.transitions {
		if !t.isEdited || t.before.Opaque || t.after.Opaque {
			continue
		}
		edit := ownEdit{t, c.base.RosterPlugin(c.ctx, t.before), c.head.RosterPlugin(c.ctx, t.after)}
		if edit.old != nil && edit.updated != nil {
			edits = append(edits, edit)
		}
	}
	return edits
}

// partitions returns the Application's part of the roster in each revision. With an invalid one it syncs nothing,
// and so keeps its part.
func (e ownEdit) partitions() (old, updated generator.Partition) {
	whole := generator.Partition{K: 1, N: 1}
	old, _ = generator.ParsePartition(e.old.Parameter("partition"))
	updated, err := generator.ParsePartition(e.updated.Parameter("partition"))
	if err != nil {
		updated = old
	}
	return cmp.Or(old, whole), cmp.Or(updated, whole)
}

// mayLeavePartition reports one of the roster's objects that an Application may prune because its partition changes.
// Any cluster may be among those that move. The ApplicationSets are always in the first part.
func (c *comparison) mayLeavePartition(node *hub.Node) bool {
	return node.Origin.Kind == hub.FromRoster && slices.ContainsFunc(c.ownEdits(), func(e ownEdit) bool {
		old, updated := e.partitions()
		mayLeave := old != updated && updated.N > 1
		if node.Kind == argocd.KindApplicationSet {
			mayLeave = old.K == 1 && updated.K != 1
		}
		return mayLeave && c.newPruning(e.after, nil).outcome(&hub.Resource{SyncOptions: node.SyncOptions}).Harms()
	})
}

// touchOwnApplications finds the edits that change what the sidecar emits, or where that goes, while the roster stays
// the same. Both revisions are generated for one hub, so the plan does not show those.
func (c *comparison) touchOwnApplications() {
	for _, e := range c.ownEdits() {
		changesHub := !c.head.EmitsSame(e.old.Parameter("hub"), e.updated.Parameter("hub"))
		changesCluster := locate(c.base, e.before).onHub != locate(c.head, e.after).onHub
		if changesHub || changesCluster {
			e.touches(touchedUnknown(c.head, e.after, hub.ASource, hub.OtherHub))
		}
	}
}
