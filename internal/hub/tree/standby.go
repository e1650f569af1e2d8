package tree

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// hubParameters returns the parameter hub of each Application in git that has Roster register clusters. Each hub may
// have a root of its own, whose Application has the same name as another's, or is under otherHubs.
func (r *Revision) hubParameters() (names []hub.Value) {
	isApplication := func(each *kube.Resource) bool { return each.Kind == argocd.KindApplication }
	inRoots := lists.Filter(slices.Concat(r.Roots.Resources, r.Shadowed), isApplication)
	applications := lists.Map(inRoots, func(each *kube.Resource) *hub.Application {
		return hub.NewApplication(each.Object(), r.Fleet.Namespace, hub.Origin{}, nil)
	})
	for _, each := range r.Hubs() {
		applications = append(applications, each.Applications...)
	}
	for _, a := range applications {
		if !a.HasSourceField("plugin") {
			continue
		}
		for _, from := range a.Spec().AllSources() {
			if from.Plugin != nil && from.Plugin.Name == argocd.PluginName && from.Plugin.Parameter("chart") == "" {
				names = append(names, a.Placeholders.Value(from.Plugin.Parameter("hub")))
			}
		}
	}
	return names
}

// HasSeveralInstallations reports whether each platform cluster runs its own Argo CD. Only naming a hub shows that.
func (r *Revision) HasSeveralInstallations() bool {
	namesHub := func(parameter hub.Value) bool { return parameter.Text != "" }
	return len(argocd.Hubs(r.Fleet)) > 1 && (r.Fleet.Hub != "" || slices.ContainsFunc(r.hubParameters(), namesHub))
}

// checkHubsFollowGit warns of a hub that no Application for Roster names. Where git has no such Application at all,
// they are applied by hand.
func (r *Revision) checkHubsFollowGit() {
	if r.isOtherHub || !r.HasSeveralInstallations() {
		return
	}
	parameters := r.hubParameters()
	for _, c := range argocd.Hubs(r.Fleet) {
		mayNameIt := func(parameter hub.Value) bool { return parameter.Text == c.Name || !parameter.IsKnown() }
		if len(parameters) > 0 && !slices.ContainsFunc(parameters, mayNameIt) {
			r.found.Add(finding.HubWithoutRoster, c.Source.Locate("name"),
				"the hub %s gets no Application for Roster, so it would not follow a failover", c.Name).
				Hint("give it one with the plugin parameter hub: %s, as docs/tasks.md shows", c.Name)
		}
	}
}
