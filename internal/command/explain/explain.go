// Package explain says why each Application is or is not on a cluster. The result is data: package report turns it
// into sentences.
package explain

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Explanation is the answer for one cluster.
type Explanation struct {
	Cluster *hub.Cluster
	Running []Running
	Skipped []Skipped
}

// Running is an Application that deploys to the cluster.
type Running struct {
	Application *hub.Application
	Parents     []*hub.Node // from its own parent up to the top of the tree
	Selectors   []string    // of its ApplicationSet, that match the cluster
	Inputs      *Inputs     // only for an Application that was asked about
}

// Cluster explains one cluster. With a pattern, it keeps the Applications and ApplicationSets that match it, and
// adds what feeds each Application.
func Cluster(ctx context.Context, r *tree.Revision, name, pattern string) (*Explanation, error) {
	view, err := r.View(name, "")
	if err != nil {
		return nil, err
	}
	wanted, err := newWanted(r, pattern)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Cluster: hub.Local}
	if len(view.Clusters) > 0 {
		e.Cluster = view.Clusters[0]
	}
	reaches := map[*hub.ApplicationSet]bool{}
	for _, a := range view.Applications {
		if a.MayBeSeveral() || a.Invalid || !wanted.application(a) {
			continue
		}
		reaches[a.ApplicationSet] = true
		running := Running{Application: a, Parents: parentsOf(&a.Node), Selectors: matchingSelectors(a, e.Cluster)}
		if pattern != "" {
			running.Inputs, err = inputsOf(ctx, r, a)
			if err != nil {
				return nil, err
			}
		}
		e.Running = append(e.Running, running)
	}
	generated, _ := lists.GroupBy(r.Applications, func(a *hub.Application) *hub.ApplicationSet { return a.ApplicationSet })
	for _, appSet := range r.ApplicationSets {
		isWanted := wanted.name(appSet.Name) || slices.ContainsFunc(generated[appSet], wanted.application)
		if reaches[appSet] || !isWanted {
			continue
		}
		skipped, err := whySkipped(ctx, r, appSet, generated[appSet], e.Cluster, wanted)
		if err != nil {
			return nil, err
		}
		e.Skipped = append(e.Skipped, skipped)
	}
	for _, a := range generated[nil] {
		if pattern != "" && wanted.application(a) && r.Registry.DeploysTo(a) != e.Cluster {
			clusters := []string{r.Registry.ClusterKey(a)}
			e.Skipped = append(e.Skipped, Skipped{Node: &a.Node, Reason: DeploysElsewhere, Names: clusters})
		}
	}
	return e, nil
}

// wanted is the pattern of --app. The empty one matches everything.
type wanted string

func newWanted(r *tree.Revision, pattern string) (wanted, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return "", fmt.Errorf("%q: %w", pattern, err)
	}
	sorted := lists.SortedSet(
		lists.Map(r.ApplicationSets, func(appSet *hub.ApplicationSet) string { return appSet.Name }),
		lists.Map(r.Applications, func(a *hub.Application) string { return a.Name }),
	)
	if pattern != "" && !slices.ContainsFunc(sorted, wanted(pattern).name) {
		return "", fmt.Errorf("no Application or ApplicationSet matches %q; %s", pattern,
			finding.Suggestion(pattern, "Names", sorted))
	}
	return wanted(pattern), nil
}

func (w wanted) name(name string) bool {
	matches, _ := path.Match(string(w), name) // newWanted has checked the pattern
	return matches || w == ""
}

func (w wanted) application(a *hub.Application) bool {
	return w.name(a.Name) || a.ApplicationSet != nil && w.name(a.ApplicationSet.Name)
}

// parentsOf stops where an Application manages itself, or one of its own parents.
func parentsOf(node *hub.Node) []*hub.Node {
	var parents []*hub.Node
	seen := map[hub.ID]bool{node.ID: true}
	for parent := node.Parent; parent != nil && !seen[parent.ID]; parent = parent.Parent {
		seen[parent.ID] = true
		parents = append(parents, parent)
	}
	return parents
}

func matchingSelectors(a *hub.Application, cluster *hub.Cluster) []string {
	if a.ApplicationSet == nil || a.GeneratedFor != cluster {
		return nil
	}
	matching := lists.Filter(a.ApplicationSet.Selections, func(s hub.Selection) bool {
		return s.Selector.String() != "" && slices.Contains(s.Clusters, cluster)
	})
	return lists.Map(matching, func(s hub.Selection) string { return s.Selector.String() })
}

// Inputs are what feeds an Application.
type Inputs struct {
	Sources []argocd.Source
	// Values are laid over the chart's own, and a later one wins.
	Values []reposerver.ValuesLayer
	// Overlays are the kustomizations that it reads, its own first.
	Overlays []string
	// Overrides are the .argocd-source files that it reads.
	Overrides []string

	Failure *diag.Finding
	Unknown *hub.Unknown
}

func inputsOf(ctx context.Context, r *tree.Revision, a *hub.Application) (*Inputs, error) {
	render, err := r.Render(ctx, a)
	if err != nil {
		return nil, err
	}
	inputs := &Inputs{
		Sources: a.Spec().AllSources(), Values: render.Values, Failure: render.Failure, Unknown: render.Unknown,
	}
	var own, bases []string
	for _, file := range render.Files {
		isOwn := slices.ContainsFunc(inputs.Sources, func(from argocd.Source) bool {
			return path.Clean(from.Path) == path.Dir(file)
		})
		isOverride, _ := path.Match(".argocd-source*.yaml", path.Base(file))
		switch {
		case isOverride:
			inputs.Overrides = append(inputs.Overrides, file)
		case argocd.IsKustomization(file) && isOwn:
			own = append(own, file)
		case argocd.IsKustomization(file):
			bases = append(bases, file)
		}
	}
	inputs.Overlays = slices.Concat(own, bases)
	return inputs, nil
}
