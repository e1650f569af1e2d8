package appset

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// selection is one cluster generator, with where it is written.
type selection struct {
	hub.Selection
	written   writtenSelector
	path      []string
	overrides bool // it only adjusts the rows of a merge generator
}

func (r *run) findSelections(generators []any, path []string) {
	for i, entry := range generators {
		at := below(path, "generators", strconv.Itoa(i))
		for _, kind := range []string{"matrix", "merge"} {
			r.findSelections(object.Get[[]any](entry, kind, "generators"), below(at, kind))
		}
		settings := object.Get[object.Object](entry, "clusters")
		at = below(at, "clusters", "selector")
		written, err := parseSelector(settings["selector"], at)
		if settings == nil || err != nil { // the error was reported when the generator ran
			continue
		}
		mayMatch := func(c *hub.Cluster) bool { return c.Labels.Match(written.Selector) != hub.NoMatch }
		selected := hub.Selection{
			Selector: written.Selector,
			Written:  object.Get[object.Object](settings, "selector"),
			Clusters: lists.Filter(r.Registry.Clusters, mayMatch),
		}
		r.selections = append(r.selections, selection{selected, written, at, overridesRows(at)})
	}
}

func (r *run) checkSelectors() {
	r.findSelections(r.spec.TopGenerators, []string{"spec"})
	for _, s := range r.selections {
		before := len(r.found)
		for i, requirement := range s.Selector {
			if requirement.Key == fleet.PurposeLabel && len(r.Fleet.Purposes) > 0 {
				r.checkPurposes(s, i)
			}
		}
		// The roster's own selectors were checked with the roster, unless the tree may register more clusters.
		checkedWithRoster := r.appSet.Origin.Kind == hub.FromRoster && !r.Fleet.HasTree()
		hasOtherFinding := len(r.found) > before
		alreadyChecked := checkedWithRoster || hasOtherFinding || r.clustersAreUnlisted() // that is reported as unknown
		if len(s.Clusters) == 0 && !alreadyChecked && !s.overrides && !hasTags(s.Selector.String()) {
			r.found.Add(finding.EmptySelector, r.appSet.Locate(s.path...), "the selector matches no cluster").
				Hint("compare it with the clusters' labels; `roster clusters` lists them")
		}
	}
}

// selectsNothing leaves out what is no sign of a cluster that Roster lacks: an override, the selector of one of the
// roster's charts, and a generator that is unknown or has failed.
func (r *run) selectsNothing(s selection) bool {
	switch {
	case len(s.Selector) == 0 || s.overrides || r.deploysChart() || r.failed || r.clustersAreUnlisted():
		return false
	case hasTags(s.Selector.String()):
		return len(r.applications) == 0
	}
	return len(s.Clusters) == 0
}

func (r *run) checkPurposes(s selection, index int) {
	requirement := s.Selector[index]
	ignoresActive := requirement.Operator == "In" && !s.Selector.Uses(fleet.ActiveLabel)
	takesStandbys := ignoresActive && !s.overrides && !r.deploysChart()
	for i, purpose := range requirement.Values {
		path := s.written.paths[index]
		if path[len(path)-2] == "matchExpressions" {
			path = below(path, "values", strconv.Itoa(i))
		}
		at := r.appSet.Locate(path...)
		switch {
		case hasTags(purpose):
		case !slices.Contains(r.Fleet.Purposes, purpose):
			r.found.Add(finding.UnknownPurpose, at, "unknown purpose %q", purpose).
				Suggest(purpose, "Declared", r.Fleet.Purposes)
		case takesStandbys && slices.Contains(r.Fleet.SingleActive, purpose):
			r.found.Add(finding.MatchesStandby, at, "the selector matches every %s cluster, including a standby", purpose).
				Hint("select only the active one, by active: true or the label %s; "+
					"or mark the line with # roster:ignore matches-standby",
					fleet.ActiveLabel)
		}
	}
}

// deploysChart reports an ApplicationSet that Roster emits for a chart, which runs on every hub by design.
func (r *run) deploysChart() bool {
	plugin := object.Get[string](r.spec.Template, "spec", "source", "plugin", "name")
	return r.appSet.Origin.Kind == hub.FromRoster && plugin == argocd.PluginName
}

func (r *run) selectsBy(label string) bool {
	return slices.ContainsFunc(r.selections, func(s selection) bool { return s.Selector.Uses(label) })
}

// checkFutureCollision is for an ApplicationSet that reaches one cluster. It runs it again for a second
// cluster like that one, to see whether the names would collide.
func (r *run) checkFutureCollision() {
	only := r.onlyCluster()
	if only == nil || only == hub.Local {
		return
	}
	isSingleActive := slices.Contains(r.Fleet.SingleActive, only.Labels.Get(fleet.PurposeLabel))
	if isSingleActive && r.selectsBy(fleet.ActiveLabel) && only.Labels.Get(fleet.ActiveLabel) == "true" {
		return // a second cluster cannot match
	}
	twin, controller := r.twinOf(only), r.Controller
	controller.Registry = hub.NewRegistry([]*hub.Cluster{twin})
	result, err := controller.Generate(r.ctx, r.appSet)
	if err != nil {
		r.err = err
		return
	}
	for _, other := range result.Applications {
		hasSameName := func(a *hub.Application) bool { return a.Name == other.Name }
		if other.GeneratedFor == twin && slices.ContainsFunc(r.applications, hasSameName) {
			r.found.Add(finding.NameWillCollide, other.Locate("metadata", "name"),
				"the name %q does not depend on the cluster, and will collide once a second one matches", other.Name).
				Hint("put the cluster's name in it now: renaming an Application later deletes it")
			return
		}
	}
}

// onlyCluster returns the cluster that all Applications were generated for, or nil.
func (r *run) onlyCluster() *hub.Cluster {
	var only *hub.Cluster
	for _, a := range r.applications {
		isForAnother := only != nil && a.GeneratedFor != only
		if a.GeneratedFor == nil || a.IsPlaceholder || a.IsSample || isForAnother {
			return nil
		}
		only = a.GeneratedFor
	}
	return only
}

// twinOf returns a cluster that differs in everything but the labels that select it, and what names the
// repository of a git generator.
func (r *run) twinOf(cluster *hub.Cluster) *hub.Cluster {
	other := func(value hub.Value) hub.Value {
		value.Text += "-2"
		return value
	}
	var repositories []string
	object.Walk(r.spec.TopGenerators, nil, func(path []string, text string) {
		if len(path) > 1 && path[len(path)-2] == "git" && hasTags(text) {
			repositories = append(repositories, text)
		}
	})
	namesRepository := func(key string) bool { return strings.Contains(strings.Join(repositories, " "), key) }
	twin := *cluster
	twin.Name, twin.Server = other(cluster.Name), other(cluster.Server)
	twin.Labels, twin.Annotations = maps.Clone(cluster.Labels), maps.Clone(cluster.Annotations)
	for key, value := range twin.Labels {
		isRostersOwn := key == fleet.TypeLabel || key == fleet.PurposeLabel || key == fleet.ActiveLabel
		if !r.selectsBy(key) && !namesRepository(key) && !isRostersOwn {
			twin.Labels[key] = other(value)
		}
	}
	for key, value := range twin.Annotations {
		if !namesRepository(key) {
			twin.Annotations[key] = other(value)
		}
	}
	return &twin
}
