package tree

import (
	"fmt"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// View is a part of a revision.
type View struct {
	Registry        *hub.Registry
	Clusters        []*hub.Cluster
	ApplicationSets []*hub.ApplicationSet
	Applications    []*hub.Application
	Unknown         []hub.Unknown
}

// View narrows the revision to one cluster and one ApplicationSet. An empty name means all of them.
func (r *Revision) View(cluster, applicationSet string) (View, error) {
	if err := r.checkNames(cluster, applicationSet); err != nil {
		return View{}, err
	}
	inCluster := func(name string) bool { return cluster == "" || name == cluster }
	inSet := func(name string) bool { return applicationSet == "" || name == applicationSet }
	return View{
		Registry:        r.Registry,
		Clusters:        lists.Filter(r.Registry.Clusters, func(c *hub.Cluster) bool { return inCluster(c.Key) }),
		ApplicationSets: lists.Filter(r.ApplicationSets, func(s *hub.ApplicationSet) bool { return inSet(s.Name) }),
		Applications: lists.Filter(r.Applications, func(a *hub.Application) bool {
			mayBeOnAnyCluster := a.MayBeSeveral() && a.GeneratedFor == nil && r.Registry.DeploysTo(a) == nil
			return inSet(a.ApplicationSetName()) && (mayBeOnAnyCluster || inCluster(r.Registry.ClusterKey(a)))
		}),
		Unknown: UnknownsOf(r.Unknown, cluster, applicationSet),
	}, nil
}

// UnknownsOf returns those that concern one cluster and one ApplicationSet. An empty name means all of them.
func UnknownsOf(all []hub.Unknown, cluster, applicationSet string) []hub.Unknown {
	return lists.Filter(all, func(u hub.Unknown) bool {
		inCluster := cluster == "" || len(u.Clusters) == 0 || slices.Contains(u.Clusters, cluster)
		return inCluster && (applicationSet == "" || u.ApplicationSet == applicationSet)
	})
}

func (r *Revision) checkNames(cluster, applicationSet string) error {
	clusters := lists.Map(r.Registry.Clusters, func(c *hub.Cluster) string { return c.Key })
	sets := lists.Map(r.ApplicationSets, func(s *hub.ApplicationSet) string { return s.Name })
	if r.Registry.HasLocal() {
		clusters = append(clusters, hub.Local.Key)
	}
	if cluster != "" && !slices.Contains(clusters, cluster) {
		return fmt.Errorf("unknown cluster %q; %s", cluster, finding.Suggestion(cluster, "Clusters", clusters))
	}
	if applicationSet != "" && !slices.Contains(sets, applicationSet) {
		return fmt.Errorf("unknown ApplicationSet %q; %s", applicationSet, finding.Suggestion(applicationSet, "ApplicationSets", sets))
	}
	return nil
}

// Matching returns the Applications whose names match a pattern. It is an error if a pattern other than * matches none.
func (v View) Matching(pattern string) ([]*hub.Application, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, fmt.Errorf("%q: %w", pattern, err)
	}
	var names []string
	matching := lists.Filter(v.Applications, func(a *hub.Application) bool {
		names = append(names, a.Name)
		matches, _ := path.Match(pattern, a.Name)
		return matches
	})
	if len(matching) == 0 && pattern != "*" {
		return nil, fmt.Errorf("no Application matches %q; %s", pattern, finding.Suggestion(pattern, "Applications", names))
	}
	return matching, nil
}
