package tree

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
)

// generate returns the Applications of every ApplicationSet.
func (w *walk) generate() ([]*hub.Application, error) {
	applications, err := w.generateFor(w.Registry)
	if err != nil || w.otherView == nil {
		return applications, err
	}
	others, err := w.generateFor(w.otherView)
	return joinViews(applications, others), err
}

func (w *walk) generateFor(clusters *hub.Registry) ([]*hub.Application, error) {
	members := lists.Filter(w.members, func(m *Member) bool { return m.ApplicationSet != nil })
	results, err := parallel.Try(members, func(m *Member) (*appset.Result, error) {
		if known := w.generated[generation{m.ApplicationSet, clusters}]; known != nil {
			return known, nil
		}
		if w.isRefused(m) {
			return &appset.Result{Failed: true}, nil
		}
		return w.Controller(clusters).Evaluate(w.ctx, m.ApplicationSet)
	})
	if err != nil {
		return nil, err
	}
	var applications []*hub.Application
	for i, result := range results {
		w.generated[generation{members[i].ApplicationSet, clusters}] = result
		applications = append(applications, result.Applications...)
	}
	return applications, nil
}

// isRefused reports an ApplicationSet that the API server would not take. It drops an unknown key, and takes the rest.
func (w *walk) isRefused(m *Member) bool {
	return diag.HasErrors(lists.Filter(m.problems, func(f diag.Finding) bool { return !finding.UnknownKey.Is(f) }))
}

// joinViews returns the Applications that are generated under either registration of a cluster, and marks
// those that are not generated under both.
func joinViews(underRoster, underTree []*hub.Application) []*hub.Application {
	id := func(a *hub.Application) hub.ID { return a.ID }
	inRoster, inTree := lists.KeyBy(underRoster, id), lists.KeyBy(underTree, id)
	all := slices.Concat(underRoster, lists.Filter(underTree, func(a *hub.Application) bool { return inRoster[a.ID] == nil }))
	for _, a := range all {
		if inTree[a.ID] == nil {
			a.AbsentUnder = hub.InTree
		} else if inRoster[a.ID] == nil {
			a.AbsentUnder = hub.InRoster
		}
	}
	return all
}

func (w *walk) reportApplicationSets() {
	saidNoClusters := false
	for _, set := range w.ApplicationSets {
		result := w.generated[generation{set, w.Registry}]
		set.Failed, set.Selections = result.Failed, result.Selections
		set.SelectsNoCluster = w.options.secrets == nil && slices.ContainsFunc(result.Unselected, func(at diag.Position) bool {
			var found finding.List
			found.Add(finding.EmptySelector, at, "the selector matches no cluster")
			return len(w.Lines.Finish(found)) > 0
		})
		w.report(&set.Node, result.Findings)
		lacksClusters := slices.ContainsFunc(result.Unknown, func(u hub.Unknown) bool { return u.Reason == hub.NoClusters })
		if lacksClusters && !saidNoClusters { // once, since every ApplicationSet has the same cause
			saidNoClusters = true
			w.found.Add(finding.Unknown, w.Fleet.Source.LocateKey("roots"),
				"ApplicationSets need the hub's clusters, and neither the roster nor the tree lists any").
				Hint("add them under clusters, with managed: false; `roster import` reads them from `argocd cluster list -o json`")
		}
		for _, u := range result.Unknown {
			u.Rendered = set.Origin.Kind == hub.FromRender
			w.Unknown = append(w.Unknown, u)
			if u.DecidesMembership() && !u.Rendered && !lacksClusters {
				w.found.Add(finding.Unknown, u.Position, "%s cannot be worked out offline: %s", u.What(), u.Why()).
					Hint("the Applications that depend on it are neither checked nor previewed")
			}
		}
	}
	appset.CheckDuplicates(lists.Filter(w.Applications, func(a *hub.Application) bool { return a.ApplicationSet != nil }), w.report)
}
