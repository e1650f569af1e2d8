package tree

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/hub"
)

// checkStoredLabels warns where access or charts select by a label that ESO fills in. Roster never reads the
// secret store, so it cannot know what Argo CD sees there.
func (r *Revision) checkStoredLabels() {
	for _, a := range r.Fleet.Access {
		r.checkSelectsByStoredLabel("access "+a.Name, a.Select)
	}
	for _, c := range r.Fleet.Charts {
		r.checkSelectsByStoredLabel("chart "+c.Name, c.Select)
	}
}

func (r *Revision) checkSelectsByStoredLabel(user string, s *fleet.Selector) {
	requirements := selector.FromRoster(s)
	for _, cluster := range r.Registry.Clusters {
		if cluster.Entry == nil || cluster.Entry.Patch == nil || slices.Contains(s.Exclude, cluster.Key) {
			continue
		}
		if match := cluster.Labels.Match(requirements); match != hub.Matches && match != hub.NoMatch {
			r.found.Add(finding.StoredLabel, cluster.Entry.Source.Locate("externalSecret"),
				"%s selects by a label of %s whose value is in the secret store, which Roster does not read", user, cluster.Key).
				Also(s.Source.Locate()).Hint("write the value under the cluster's labels")
		}
	}
}
