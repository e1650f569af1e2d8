package tree

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/hub"
)

// checkPatchedLabels warns where access or charts select other clusters than the same selector does on the
// hub. They select by the labels in the roster's entries, and Argo CD also sees those that a patch adds.
// Making them agree would change the emitted objects.
func (r *Revision) checkPatchedLabels() {
	for _, a := range r.Fleet.Access {
		r.comparePatched("access "+a.Name, a.Select)
	}
	for _, c := range r.Fleet.Charts {
		r.comparePatched("chart "+c.Name, c.Select)
	}
}

func (r *Revision) comparePatched(user string, s *fleet.Selector) {
	requirements := selector.FromRoster(s)
	for _, cluster := range r.Registry.Clusters {
		if cluster.Entry == nil || cluster.Entry.Patch == nil || slices.Contains(s.Exclude, cluster.Key) {
			continue
		}
		inRoster := requirements.Matches(cluster.Entry.SecretLabels())
		onHub := cluster.Labels.Match(requirements)
		at := cluster.Entry.Source.Locate("externalSecret")
		const hint = "write the label under the cluster's labels, and not in the externalSecret patch"
		switch {
		case inRoster && onHub != hub.Matches:
			r.found.Add(finding.PatchedLabel, at, "%s selects %s, but on the hub a patched label can keep its selector from matching", user, cluster.Key).
				Also(s.Source.Locate()).Hint(hint)
		case !inRoster && onHub != hub.NoMatch:
			r.found.Add(finding.PatchedLabel, at, "%s does not select %s, but on the hub a patched label can make its selector match", user, cluster.Key).
				Also(s.Source.Locate()).Hint(hint)
		}
	}
}
