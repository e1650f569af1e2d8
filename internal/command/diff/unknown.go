package diff

import (
	"bytes"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// unknowns returns what the change touches and Roster could not check, and then the other unknowns of the
// ApplicationSets of both revisions.
func (c *comparison) unknowns() []hub.Unknown {
	c.touchOwnApplications()
	var all []hub.Unknown
	for _, t := range c.withRoots() {
		all = append(all, t.unknown...)
	}
	for _, set := range c.base.ApplicationSets {
		// The hub keeps what it generated before the error, and the fix may delete that.
		if change := c.sets[set]; set.Failed && (change.after == nil || !change.after.Failed) {
			all = append(all, hub.Unknown{
				Subject: hub.Deletions, Reason: hub.ApplicationSetFailed, ApplicationSet: set.Name, InBase: true, Touched: true,
			})
		}
	}
	for _, name := range failedCharts(c.base) {
		all = append(all, hub.Unknown{Subject: hub.ChartDeletions, Name: name, Reason: hub.ChartFailed, InBase: true, Touched: true})
	}
	return slices.Concat(all, c.newStandbys(), c.endedSafeguards(), c.shadowedEdits(), c.filesWithOldErrors(), c.unknownsOfApplicationSets())
}

// shadowedEdits finds the edits to an object that an earlier root declares too. Only that copy is compared.
func (c *comparison) shadowedEdits() (all []hub.Unknown) {
	for _, r := range c.head.Shadowed {
		isSame := func(other *hub.Resource) bool { return bytes.Equal(other.JSON, r.JSON) }
		if !slices.ContainsFunc(c.base.Shadowed, isSame) && !slices.ContainsFunc(c.base.Roots.Resources, isSame) {
			all = append(all, hub.Unknown{Subject: hub.AFile, Name: r.Describe(), Reason: hub.DeclaredTwice, Touched: true})
		}
	}
	return all
}

// newStandbys returns the standby hubs that the change adds, unless the roster states a release that can pause
// clusters. A failover adds none.
func (c *comparison) newStandbys() (all []hub.Unknown) {
	head := c.head.Fleet
	if head == nil {
		return nil
	}
	// Where the base states no release, the change may state it.
	statesOne := func(r *tree.Revision) bool { return r.Fleet != nil && r.Fleet.ArgoCDIsStated }
	if slices.ContainsFunc(c.revisions, statesOne) && argocd.SkipReconcile.In(head.ArgoCD) {
		return nil
	}
	var earlierHubs []*fleet.Cluster
	if c.base.Fleet != nil && len(argocd.Standbys(c.base.Fleet)) > 0 {
		earlierHubs = argocd.Hubs(c.base.Fleet)
	}
	for _, standby := range argocd.Standbys(head) {
		if !slices.ContainsFunc(earlierHubs, func(old *fleet.Cluster) bool { return old.Name == standby.Name }) {
			all = append(all, hub.Unknown{Subject: hub.AStandby, Name: standby.Name, Reason: hub.StandbyNeedsVersion, Touched: true})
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
	edited := sync.OnceValue(c.editedApplicationSets)
	for i, u := range all {
		all[i].Touched = (u.DecidesMembership() || u.Reason == hub.NewerRelease) && edited()[u.ApplicationSet]
	}
	return all
}

// failedCharts names the charts with a release that an error kept from being rendered.
func failedCharts(r *tree.Revision) []string {
	if r.Fleet == nil {
		return nil
	}
	rendered := map[string]int{}
	for _, release := range r.Releases {
		rendered[release.Chart.Name]++
	}
	var names []string
	for _, c := range r.Fleet.Charts {
		if rendered[c.Name] < len(c.Releases) {
			names = append(names, c.Name)
		}
	}
	return names
}

// touchedUnknown is an unknown about one of a revision's Applications, which the change touches.
func touchedUnknown(revision *tree.Revision, a *hub.Application, subject hub.Subject, reason hub.Reason) hub.Unknown {
	unknown := revision.UnknownAbout(a, subject)
	unknown.Reason, unknown.Touched = reason, true
	return *unknown
}
