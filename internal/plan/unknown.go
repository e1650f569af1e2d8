package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// unknowns returns what the change touches and Roster could not check, and then the other unknowns of the
// ApplicationSets of both revisions.
func (c *comparison) unknowns() []hub.Unknown {
	all := slices.Concat(c.unverified(), c.unappliedSafeguards(), lists.Filter(c.trace.Unknown, c.isUnseen), c.ownApplicationEdits())
	for _, set := range c.base.ApplicationSets {
		// The hub keeps what it generated before the error, and the fix may delete that.
		if _, after := c.trace.ApplicationSet(set.ID); set.Failed && (after == nil || !after.Failed) {
			all = append(all, hub.Unknown{
				Subject: hub.Deletions, Reason: hub.ApplicationSetFailed, ApplicationSet: set.Name, InBase: true, Touched: true,
			})
		}
	}
	all = append(all, failedCharts(c.base)...)
	all = slices.Concat(all, c.newStandbys(), c.pendingOnStandby(), c.unrehearsedUpgrade())
	return slices.Concat(all, c.unmodelledEdits(), c.shadowedEdits(), c.filesWithOldErrors(), c.unknownsOfApplicationSets())
}

// isUnseen is false for what --live shows, which is all that is left in Argo CD's own namespace.
func (c *comparison) isUnseen(u hub.Unknown) bool {
	return c.Live == nil || u.Namespace != c.base.Fleet.Namespace
}

// unverified returns one unknown for each Application whose workloads only an assumption keeps.
func (c *comparison) unverified() (all []hub.Unknown) {
	type row struct {
		hub.ID
		hub.Reason
	}
	seen := map[row]bool{}
	for _, e := range c.trace.Unverified {
		a := c.applications[e.Application]
		if a == nil || seen[row{a.ID, e.Unless}] || e.Action != reconcile.Finalize && !c.protects(e) {
			continue
		}
		seen[row{a.ID, e.Unless}] = true
		if e.Unless != hub.FieldIgnored || c.isUnseen(hub.Unknown{Namespace: a.Namespace}) {
			all = append(all, touchedUnknown(c.base, cmp.Or(a.Start, a.End), hub.Survival, e.Unless))
		}
	}
	return all
}

// unappliedSafeguards finds those that will be in git and not on the cluster. A later change would rely on them.
func (c *comparison) unappliedSafeguards() (all []hub.Unknown) {
	for _, a := range c.trace.Applications {
		isUnapplied := func(e *reconcile.Event) bool {
			mayGuardChild := c.trace.AddsSafeguard && e.Action == reconcile.Update && e.After.IsArgoCDObject()
			isIgnored := e.AddsSafeguard() && e.Reason == reconcile.DifferenceIgnored
			return isIgnored || (e.AddsSafeguard() || mayGuardChild) && c.staysCached(a)
		}
		if a.End != nil && slices.ContainsFunc(c.events[a.ID], isUnapplied) {
			all = append(all, touchedUnknown(c.head, a.End, hub.Survival, hub.SafeguardNotApplied))
		}
	}
	return all
}

// unrehearsedUpgrade finds a change that gives Argo CD's image another minor release, which argocdVersion does not follow.
func (c *comparison) unrehearsedUpgrade() []hub.Unknown {
	minorOf := func(v fleet.Version) string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }
	before, after, roster := c.base.Settings.InTree.Release, c.head.Settings.InTree.Release, c.Changes[0].Head.Fleet
	isUpgrade := before.Major > 0 && after.Major > 0 && minorOf(before) != minorOf(after)
	if !isUpgrade || !roster.ArgoCDIsStated || minorOf(roster.ArgoCD) == minorOf(after) {
		return nil
	}
	return []hub.Unknown{{
		Subject: hub.AnUpgrade, Name: minorOf(after), Reason: hub.StaleSetting, Touched: true,
		Remedy: "set argocdVersion to " + minorOf(after) + " in the same change, which rehearses the upgrade",
	}}
}

// shadowedEdits finds the edits to an object that an earlier root declares too. Only that copy is compared.
func (c *comparison) shadowedEdits() (all []hub.Unknown) {
	for _, r := range c.head.Shadowed {

		if !slices.ContainsFunc(c.base.Shadowed, r.Equal) && !slices.ContainsFunc(c.base.Roots.Resources, r.Equal) {
			all = append(all, hub.Unknown{Subject: hub.AFile, Name: r.Describe(), Reason: hub.DeclaredTwice, Touched: true})
		}
	}
	return all
}

func (c *comparison) unknownsOfApplicationSets() []hub.Unknown {
	all := slices.Clone(c.head.Unknown)
	for _, old := range c.base.Unknown {
		isSame := func(u hub.Unknown) bool {
			return u.ApplicationSet == old.ApplicationSet && u.Subject == old.Subject && u.Name == old.Name
		}
		if !slices.ContainsFunc(c.head.Unknown, isSame) {
			old.InBase = true
			all = append(all, old)
		}
	}
	edited, recomputed := sync.OnceValue(c.editedApplicationSets), sync.OnceValue(c.recomputedApplicationSets)
	for i, u := range all {
		switch {
		case u.IsSampled:
			all[i].Touched = edited()[u.ApplicationSet] && c.editsGenerators(u.ApplicationSet) || recomputed()[u.ApplicationSet]
		case u.Subject == hub.AField && recomputed()[u.ApplicationSet]:
			all[i].Touched = true
		case u.Subject == hub.ADestination:
			all[i].Touched = c.isNewDestination(u)
		default:
			all[i].Touched = (u.DecidesMembership() || u.Reason == hub.NewerRelease) && edited()[u.ApplicationSet]
		}
	}
	return all
}

// editsGenerators reports whether the change may give an ApplicationSet other rows.
func (c *comparison) editsGenerators(name string) bool {
	generatorsIn := func(r *tree.Revision) any {
		set := lists.Find(r.ApplicationSets, func(set *hub.ApplicationSet) bool { return set.Name == name })
		return cmp.Or(set, &hub.ApplicationSet{}).Spec.TopGenerators
	}
	return !object.Equal(generatorsIn(c.base), generatorsIn(c.head))
}

// recomputedApplicationSets names those in whose Applications the change may edit a field that Roster cannot compute.
func (c *comparison) recomputedApplicationSets() map[string]bool {
	computes := func(a *hub.Application) bool { return len(a.Computed) > 0 }
	after := lists.KeyBy(lists.Filter(c.head.Applications, computes), func(a *hub.Application) hub.ID { return a.ID })
	names := map[string]bool{}
	for _, a := range c.base.Applications {
		if after[a.ID] != nil && computes(a) && !slices.Equal(a.Computed, after[a.ID].Computed) {
			names[a.ApplicationSetName()] = true
		}
	}
	return names
}

// isNewDestination reports a cluster that no Application needed from outside git before, where git registers others.
// Its name may be mistyped.
func (c *comparison) isNewDestination(u hub.Unknown) bool {
	isSame := func(old hub.Unknown) bool { return old.Subject == hub.ADestination && old.Name == u.Name }
	return u.Reason == hub.NoClusters && c.base.Registry.HasRemote() && !slices.ContainsFunc(c.base.Unknown, isSame)
}

// editedApplicationSets names the ApplicationSets whose spec the change edits, or a cluster that they may select.
func (c *comparison) editedApplicationSets() map[string]bool {
	edited := map[string]bool{}
	for _, set := range slices.Concat(c.base.ApplicationSets, c.head.ApplicationSets) {
		edited[set.Name] = edited[set.Name] || c.editOf(set.ID) != ""
	}
	editsAny := slices.ContainsFunc(slices.Collect(maps.Values(c.clusterChanges)), (*Cluster).generatorsSee)
	for _, a := range slices.Concat(c.base.Applications, c.head.Applications) {
		mayBeOnAny := a.IsPlaceholder && a.GeneratedFor == nil && a.ApplicationSet.Spec.HasGenerator("clusters")
		if a.ApplicationSet != nil && (c.changeOf(a.GeneratedFor).generatorsSee() || mayBeOnAny && editsAny) {
			edited[a.ApplicationSet.Name] = true
		}
	}
	return edited
}

// failedCharts finds the base's charts with a release that an error kept from being rendered.
func failedCharts(r *tree.Revision) (all []hub.Unknown) {
	rendered, _ := lists.GroupBy(r.Releases, func(release *chart.Rendered) string { return release.Chart.Name })
	for _, c := range r.Fleet.Charts {
		if len(rendered[c.Name]) < len(c.Releases) {
			all = append(all, hub.Unknown{Subject: hub.ChartDeletions, Name: c.Name, Reason: hub.ChartFailed, InBase: true, Touched: true})
		}
	}
	return all
}

// touchedUnknown is an unknown about one of a revision's Applications, which the change touches.
func touchedUnknown(revision *tree.Revision, a *hub.Application, subject hub.Subject, reason hub.Reason) hub.Unknown {
	unknown := revision.UnknownAbout(a, subject)
	unknown.Reason, unknown.Touched = reason, true
	return *unknown
}

// ownApplicationEdits finds the edits that change what the sidecar emits, or where that goes, while the roster stays
// the same. Both revisions are generated for one hub, so the plan does not show those.
func (c *comparison) ownApplicationEdits() (all []hub.Unknown) {
	for _, a := range c.trace.Applications {
		if !a.IsEdited || a.Start.IsPlaceholder || a.InHead.IsPlaceholder {
			continue
		}
		old, updated := c.base.RosterPlugin(c.ctx, a.Start), c.head.RosterPlugin(c.ctx, a.InHead)
		if old == nil || updated == nil {
			continue
		}
		if !c.head.EmitsSame(old.Parameter("hub"), updated.Parameter("hub")) || c.base.OnHub(a.Start) != c.head.OnHub(a.InHead) {
			all = append(all, touchedUnknown(c.head, a.InHead, hub.ASource, hub.OtherHub))
		}
	}
	return all
}

// filesWithOldErrors returns an unknown for each file that has had an error all along. The hub may still run an
// earlier version of it, which an edit to any cluster could affect. An unknown key is only dropped.
func (c *comparison) filesWithOldErrors() []hub.Unknown {
	var all []hub.Unknown
	for _, f := range c.head.Findings {
		file := f.Position.File
		if f.Severity != diag.Error || finding.UnknownKey.Is(f) || slices.ContainsFunc(all, func(u hub.Unknown) bool { return u.Name == file }) {
			continue
		}
		touched := len(c.clusterChanges) > 0 || len(c.ifChanged(file)) > 0
		all = append(all, hub.Unknown{
			Subject: hub.AFile, Name: file, Files: []string{file}, Reason: hub.FileHasError, Detail: f.Sentence(), Touched: touched,
		})
	}
	return all
}
