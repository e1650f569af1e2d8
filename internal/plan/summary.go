package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Highlight is one entry of the summary: a fact about the change that a reviewer would otherwise search the diffs for.
type Highlight struct {
	Kind                      HighlightKind
	Hub, Application, Cluster string
	Resource                  kube.ResourceKey // zero if it is about the Application as a whole

	Subject, From, To string
	Property          string            // of a NewStoreKey
	Workloads         []string          // of a ConfigWithoutRestart: those that read it
	Outcome           reconcile.Outcome // why Argo CD leaves it, or does not apply it
	Position          diag.Position     // of an unread value
}

// HighlightKind says what a highlight is about.
type HighlightKind int

// The kinds of highlight, in the order of the report, each with its subject.
const (
	UnreadValue          HighlightKind = iota // the key that the change adds
	NoLongerRead                              // the key
	NewChartVersion                           // the chart
	NewImage                                  // the container
	NewReplicas                               // the field
	Restart                                   // none
	ConfigWithoutRestart                      // none
	LeftUnmanaged                             // none
	AwaitsPrune                               // none
	NotApplied                                // none
	NewStoreKey                               // the store; To is the key
)

// Where names the highlight's cluster.
func (h Highlight) Where() string { return Where(h.Hub, h.Cluster) }

// ScalesToZero reports a workload that is left without pods.
func (h Highlight) ScalesToZero() bool {
	return h.Kind == NewReplicas && h.Subject == "replicas" && h.To == "0"
}

// Highlights returns the summary's entries of some kinds.
func (p *Plan) Highlights(kinds ...HighlightKind) []Highlight {
	return lists.Filter(p.Summary, func(h Highlight) bool { return slices.Contains(kinds, h.Kind) })
}

// summarize takes a plan whose rows have their values.
func summarize(ctx context.Context, p *Plan, edited *origins) ([]Highlight, error) {
	hide := messageMask(p.revisions()...)
	sources, err := changedSources(ctx, p)
	if err != nil {
		return nil, err
	}
	ofSources := slices.Concat(unreadValues(ctx, p, sources, edited), lists.FlatMap(sources, changedSource.newChartVersions))
	for i, h := range ofSources {
		ofSources[i].Subject, ofSources[i].From, ofSources[i].To = hide(h.Subject), hide(h.From), hide(h.To)
	}
	all := slices.Concat(ofSources, lists.FlatMap(p.Resources, (*Resource).summary), lists.FlatMap(p.Applications, (*Application).summary),
		restarts(p.Resources), newStoreKeys(p))
	slices.SortStableFunc(all, func(a, b Highlight) int { return cmp.Compare(a.Kind, b.Kind) })
	return all, ctx.Err()
}

// about fills in the resource that a highlight concerns.
func (r *Resource) about(h Highlight) Highlight {
	h.Hub, h.Application, h.Cluster, h.Resource = r.Hub, r.Application, r.Cluster, r.ResourceKey
	return h
}

// prunedByHand are the reasons for which a resource stays only until someone syncs or confirms.
var prunedByHand = []reconcile.Reason{reconcile.NoAutomatedPruning, reconcile.EmptySourceRefused, reconcile.WaitsForConfirmation}

func (r *Resource) summary() []Highlight {
	because := func(kind HighlightKind) []Highlight {
		return []Highlight{r.about(Highlight{Kind: kind, Outcome: r.Outcome})}
	}
	switch {
	case r.Fate == reconcile.Kept && slices.Contains(prunedByHand, r.Reason):
		return because(AwaitsPrune)
	case r.Fate == reconcile.Kept:
		return because(LeftUnmanaged)
	case !r.isApplied():
		return because(NotApplied)
	}
	return lists.Map(r.highlights, r.about)
}

func (r *Resource) isApplied() bool { return r.Fate != "" || r.Reason == "" }

func (a *Application) summary() []Highlight {
	h := Highlight{Hub: a.Hub, Application: a.Name, Cluster: a.Cluster, Outcome: a.Outcome}
	switch {
	case a.leavesUnknownResources:
		h.Kind = LeftUnmanaged
	case a.Fate == "" && a.Reason != "":
		h.Kind = NotApplied
	default:
		return nil
	}
	return []Highlight{h}
}

// changedSource is the sources of an Application or of a root, which get other input.
type changedSource struct {
	application        *hub.Application
	hub, name, cluster string
	before, after      *tree.Job // before is empty for a new one
}

func changedSources(ctx context.Context, p *Plan) (all []changedSource, _ error) {
	for _, h := range p.hubs {
		for _, a := range h.last.trace.Applications {
			if a.Syncs && !a.Stays {
				all = append(all, changedSource{a.End, h.name, a.Name, a.To.Cluster, a.From.Job(), a.To.Job()})
			}
		}
		roots, err := changedRoots(ctx, h)
		if err != nil {
			return nil, err
		}
		all = append(all, roots...)
	}
	return all, nil
}

// changedRoots pairs the roots that are sources by their places in the list, as long as their folders have the same name.
func changedRoots(ctx context.Context, h hubRun) (all []changedSource, err error) {
	base, head := h.last.base, h.last.head
	for i, root := range head.RootSources {
		s := changedSource{application: root, hub: h.name, name: tree.RootsName, before: &tree.Job{}}
		s.after, err = head.Prepare(ctx, root)
		if err == nil && i < len(base.RootSources) && base.RootSources[i].Name == root.Name {
			s.before, err = base.Prepare(ctx, base.RootSources[i])
		}
		if err != nil {
			return nil, err
		}
		if s.before.Key != s.after.Key {
			all = append(all, s)
		}
	}
	return all, nil
}

func (s changedSource) newChartVersions() (all []Highlight) {
	before, after := s.before.ChartVersions(), s.after.ChartVersions()
	dropped := lists.Filter(before, func(chart engine.ChartVersion) bool { return !slices.Contains(after, chart) })
	for _, chart := range after {
		i := slices.IndexFunc(dropped, func(old engine.ChartVersion) bool { return old.Name == chart.Name })
		if i >= 0 && !slices.Contains(before, chart) {
			h := Highlight{Kind: NewChartVersion, Hub: s.hub, Application: s.name, Cluster: s.cluster}
			h.Subject, h.From, h.To = chart.Name, dropped[i].Version, chart.Version
			all, dropped = append(all, h), slices.Delete(dropped, i, i+1)
		}
	}
	return all
}
