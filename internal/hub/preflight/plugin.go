package preflight

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/plugin"
)

// checkHubParameter is for an Application that runs Roster's plugin on this roster's folder.
func (c *Checker) checkHubParameter(a *hub.Application, p *problems) {
	if a.ApplicationSet != nil && a.ApplicationSet.Origin.Kind == hub.FromRoster || !a.HasSourceField("plugin") {
		return
	}
	spec := a.Spec()
	for i, from := range spec.AllSources() {
		if from.Plugin == nil || from.Plugin.Name != argocd.PluginName || from.Plugin.Parameter("hub") != "" {
			continue
		}
		const hint = "write parameters: [{name: hub, string: NAME}] under plugin"
		at := append(spec.SourcePath(i), "plugin")
		inEnv := slices.IndexFunc(from.Plugin.Env, func(v argocd.PluginVariable) bool { return strings.EqualFold(v.Name, "hub") })
		switch {
		case inEnv >= 0:
			p.add(a, finding.HubParameter, [2]string{a.Name}, a.Locate(append(at, "env", strconv.Itoa(inEnv), "name")...),
				"Application %s names the hub under plugin.env, which Roster does not read", a.Name).Hint(hint)
		case len(argocd.Hubs(c.Fleet)) > 1 && from.Plugin.Parameter("chart") == "" && c.IsOwnPlugin(spec):
			p.add(a, finding.HubParameter, [2]string{a.Name}, a.Locate(at...),
				"Application %s names no hub, although the roster has several", a.Name).Hint(hint)
		}
	}
}

// part is an Application that syncs the roster, or a partition of it.
type part struct {
	*hub.Application
	generator.Partition
}

// checkOwnApplications is for the Applications that have the sidecar render this roster.
func (c *Checker) checkOwnApplications(p *problems) {
	partsByHub := map[string][]part{}
	hasPlugin := parallel.Map(c.Applications, func(a *hub.Application) bool { return a.HasSourceField("plugin") })
	for i, a := range c.Applications {
		if a.IsPlaceholder || a.Invalid || !hasPlugin[i] || !c.IsOwnPlugin(a.Spec()) {
			continue
		}
		parameters, isValid := c.checkParameters(a, p)
		if isValid && parameters.Chart == "" {
			partition := cmp.Or(parameters.Partition, generator.Partition{K: 1, N: 1})
			partsByHub[parameters.Hub] = append(partsByHub[parameters.Hub], part{a, partition})
		}
	}
	for _, parts := range lists.SortedValues(partsByHub) {
		c.checkPartitions(parts, p)
	}
	checkSharedParents(partsByHub, p)
}

// checkSharedParents is for a parent that has the Applications of several hubs, and so runs on each. There, the
// in-cluster address would give every hub the registrations of one.
func checkSharedParents(partsByHub map[string][]part, p *problems) {
	hubsOf := map[hub.ID][]string{}
	for name, parts := range partsByHub {
		for _, each := range parts {
			hubsOf[each.ParentID()] = append(hubsOf[each.ParentID()], name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(partsByHub)) {
		for _, each := range partsByHub[name] {
			isShared := each.Origin.Kind == hub.FromRender && len(lists.Unique(hubsOf[each.ParentID()])) > 1
			if isShared && name != "" && each.Destination.NamesInCluster() {
				p.add(each.Application, finding.HubParameter, [2]string{each.Name, "in-cluster"}, each.Locate("spec", "destination"),
					"Application %s would write the registrations of %s to every hub, since it deploys in-cluster", each.Name, name).
					Hint("write destination: {name: %s}", name)
			}
		}
	}
}

func (c *Checker) checkParameters(a *hub.Application, p *problems) (_ plugin.Parameters, isValid bool) {
	given := a.Spec().AllSources()[0].Plugin.Parameters
	if slices.ContainsFunc(given, func(each argocd.PluginParameter) bool { return !a.Placeholders.Value(each.String).IsKnown() }) {
		return plugin.Parameters{}, false
	}
	at := a.Locate(append(a.Spec().SourcePath(0), "plugin", "parameters")...)
	parameters, err := plugin.Parse(given, worker.DefaultLimits)
	if err != nil {
		p.add(a, finding.PluginParameter, [2]string{a.Name, err.Error()}, at, "Application %s does not render: %v", a.Name, err).
			Hint("correct its plugin parameters")
		return parameters, false
	}
	if parameters.Hub != "" && !argocd.CanBeHub(c.Fleet, c.Fleet.Cluster(parameters.Hub)) {
		p.add(a, finding.HubParameter, [2]string{a.Name, parameters.Hub}, at,
			"Application %s names the hub %q, which is not a cluster of a single-active purpose", a.Name, parameters.Hub).
			Hint("name the platform cluster that this Argo CD runs in")
	}
	return parameters, true
}

// checkPartitions reports the parts of the roster that no Application syncs.
func (c *Checker) checkPartitions(parts []part, p *problems) {
	count := cmp.Or(c.Fleet.Partitions, parts[0].N)
	locate := func(each part) diag.Position { return each.Locate(append(each.Spec().SourcePath(0), "plugin")...) }
	const hint = "give one Application each partition from 1/N to N/N, and write that N under partitions"
	synced := map[int]bool{}
	for _, each := range parts {
		synced[each.K] = true
		if each.N != count {
			p.add(each.Application, finding.PartitionGap, [2]string{each.Name, strconv.Itoa(count)}, locate(each),
				"Application %s syncs part %d of %d, but the number of partitions is %d", each.Name, each.K, each.N, count).Hint(hint)
			return
		}
	}
	for k := 1; k <= count; k++ {
		if !synced[k] {
			p.add(parts[0].Application, finding.PartitionGap, [2]string{strconv.Itoa(k), strconv.Itoa(count)}, locate(parts[0]),
				"no Application in the tree syncs the partition %d/%d", k, count).Hint(hint)
			return
		}
	}
}
