package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Filter chooses the rows that a report shows. The zero Filter chooses all.
type Filter struct {
	Hub          string
	Applications []string // patterns, which may also match an ApplicationSet
	Clusters     []string // patterns
}

// IsZero reports a filter that chooses everything.
func (f Filter) IsZero() bool { return f.Hub == "" && len(f.Applications)+len(f.Clusters) == 0 }

// isChosen is true if there are no patterns.
func isChosen(patterns []string, names ...string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return name != "" && slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
	})
}

// Has reports whether the filter chooses an Application.
func (f Filter) Has(node Node) bool {
	return f.hasCluster(node.Hub, node.Cluster) && isChosen(f.Applications, onHub(node.Hub, node.Name, node.applicationSet())...)
}

func (n Node) applicationSet() string {
	if n.Parent.Kind != argocd.KindApplicationSet {
		return ""
	}
	return n.Parent.Name
}

// narrowing applies a filter to the rows of one plan.
type narrowing struct {
	Filter
	setOf map[nodeName]string // of each Application
}

func (f Filter) hasCluster(hubName string, clusters ...string) bool {
	qualified := lists.Map(clusters, func(cluster string) string { return Where(hubName, cluster) })
	return (f.Hub == "" || hubName == f.Hub) && isChosen(f.Clusters, append(qualified, clusters...)...)
}

func (n narrowing) has(hubName, application, cluster string) bool {
	set := n.setOf[nodeName{hub: hubName, name: application}]
	return n.hasCluster(hubName, cluster) && isChosen(n.Applications, onHub(hubName, application, set)...)
}

// hasUnknown keeps one that names no hub, Application or cluster, since it may concern any.
func (n narrowing) hasUnknown(u hub.Unknown) bool {
	names := onHub(u.Hub, u.Application, u.ApplicationSet)
	hasCluster := len(u.Clusters) == 0 || n.hasCluster(u.Hub, u.Clusters...)
	return (n.Hub == "" || u.Hub == "" || u.Hub == n.Hub) && hasCluster && (len(names) == 0 || isChosen(n.Applications, names...))
}

// Narrow returns the rows that a filter chooses. It keeps the verdict and the remedies of the whole plan.
func (p *Plan) Narrow(f Filter) *Plan {
	if len(p.hubs) == 1 {
		f.Hub = ""
	}
	if f.IsZero() {
		return p
	}
	n := narrowing{Filter: f, setOf: map[nodeName]string{}}
	for _, node := range p.Tree() {
		if node.Kind == argocd.KindApplication {
			n.setOf[nodeName{hub: node.Hub, name: node.Name}] = node.applicationSet()
		}
	}
	part := *p
	part.whole, part.Shows = p, f
	part.hubs = lists.Filter(p.hubs, func(h hubRun) bool { return f.Hub == "" || h.name == f.Hub })
	part.Applications = lists.Filter(p.Applications, func(a *Application) bool { return n.has(a.Hub, a.Name, a.Cluster) })
	part.Resources = lists.Filter(p.Resources, func(r *Resource) bool { return n.has(r.Hub, r.Application, r.Cluster) })
	part.Summary = lists.Filter(p.Summary, func(h Highlight) bool { return n.has(h.Hub, h.Application, h.Cluster) })
	part.Unknown = lists.Filter(p.Unknown, n.hasUnknown)
	part.Broken = lists.Filter(p.Broken, func(b Breakage) bool {
		return n.has(b.Hub, b.Application, b.Cluster) || b.Application == "" && n.hasUnknown(hub.Unknown{Hub: b.Hub})
	})
	part.Clusters = lists.Filter(p.Clusters, func(c *Cluster) bool { return len(f.Applications) == 0 && n.hasCluster(c.Hub, c.Name, c.Was) })
	part.Objects = lists.Filter(p.Objects, func(o *Object) bool {
		if o.Kind == argocd.KindApplicationSet {
			return n.has(o.hub, o.Name, "")
		}
		return n.has(o.hub, o.Application(), o.Cluster)
	})
	part.Rollouts = lists.Filter(p.Rollouts, func(r Rollout) bool { return n.hasUnknown(hub.Unknown{Hub: r.Hub, ApplicationSet: r.ApplicationSet}) })
	return &part
}

// Whole returns the plan that Narrow was called on, or else this one.
func (p *Plan) Whole() *Plan { return cmp.Or(p.whole, p) }

// Unmatched returns the parts of a filter that match nothing in either revision.
func (p *Plan) Unmatched(f Filter) (unmatched Filter) {
	if len(f.Applications)+len(f.Clusters) == 0 {
		return unmatched
	}
	var names, clusters []string
	for _, node := range p.Tree() {
		names, clusters = append(names, onHub(node.Hub, node.Name)...), append(clusters, node.Cluster, node.Where())
	}
	for _, h := range p.hubs {
		for _, revision := range revisionsOf(h.changes) {
			for _, c := range append(slices.Clip(revision.Registry.Clusters), hub.Local) {
				clusters = append(clusters, c.Key, Where(h.name, c.Key))
			}
		}
	}
	unmatched.Applications = lists.Filter(f.Applications, func(pattern string) bool { return !isChosen([]string{pattern}, names...) })
	unmatched.Clusters = lists.Filter(f.Clusters, func(pattern string) bool { return !isChosen([]string{pattern}, clusters...) })
	return unmatched
}
