package check

import (
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
)

func charts(f *fleet.Fleet, found *finding.List) {
	if len(f.Charts) > 0 && f.Repository.URL == "" {
		found.Add(finding.NoRepository, f.Source.LocateKey("charts"),
			"without repository, no ApplicationSet is emitted to deploy the charts").
			Hint("add repository: {url: ...}")
	}
	// If no cluster is marked as in-cluster, assume that the platform clusters run Argo CD themselves.
	hubs := lists.Filter(f.Clusters, (*fleet.Cluster).InCluster)
	if len(hubs) == 0 {
		hubs = argocd.Hubs(f)
	}
	names, releases := firstUses[string, fleet.Chart]{}, firstUses[[3]string, fleet.Release]{}
	for _, c := range f.Charts {
		at := c.Source.Locate("name")
		shortName("a chart", c.Name, at, found)
		syncOptions(c.SyncOptions, c.Source, found)
		if first := names.claim(c.Name, c); first != nil {
			found.Add(finding.DuplicateName, at, "two charts are named %q", c.Name).Also(first.Source.Locate("name")).
				Hint("rename one")
			continue
		}
		sameName := func(s *fleet.ApplicationSet) bool { return s.Name == c.SetName() }
		if i := slices.IndexFunc(f.ApplicationSets, sameName); i >= 0 {
			found.Add(finding.DuplicateSetName, at, "two ApplicationSets are named %q", c.SetName()).
				Also(f.ApplicationSets[i].Source.Locate("name")).Hint("rename one")
		}
		for _, r := range c.Releases {
			runsOnHub, cluster := c.OnHub || slices.Contains(hubs, r.Cluster), r.Cluster.Name
			if c.OnHub || r.Cluster.InCluster() {
				cluster = ""
			}
			if first := releases.claim([3]string{cluster, r.Namespace, r.Name}, r); first != nil {
				found.Add(finding.DuplicateName, c.Source.Locate("releaseName"),
					"two releases in one namespace are named %q", r.Name).
					Also(first.Chart.Source.Locate("releaseName")).
					Hint("give each its own releaseName, with ${name} in it on the hub")
			}
			release(r, found)
			mounts(r, runsOnHub, found)
		}
	}
}

func release(r *fleet.Release, found *finding.List) {
	const maxLength = 53
	in := r.Chart.Source
	objectName("a release", r.Name, in.Locate("releaseName"), found)
	if len(r.Name) > maxLength {
		found.Add(finding.InvalidName, in.Locate("releaseName"),
			"the release name %q is longer than %d characters", r.Name, maxLength).Hint("give a shorter releaseName")
	}
	shortName("a namespace", r.Namespace, in.Locate("namespace"), found)
	objectName("a project", r.Project, in.Locate("project"), found)
	labels(r.NamespaceLabels, place{in, []string{"namespaceLabels"}}, found)
}

func mounts(r *fleet.Release, runsOnHub bool, found *finding.List) {
	elsewhere := func(g *fleet.Grant) bool { return g.Namespace != r.Namespace }
	if len(r.ValuesFrom) > 0 && !runsOnHub {
		found.Add(finding.InvalidMount, r.Chart.Source.Locate("valuesFrom"),
			"access Secrets are created on the hub, and this release runs on %q", r.Cluster.Name).
			Hint("write destination: hub, or select only hubs")
	}
	for i, m := range r.Mounts {
		invalid := func(key, format string, args ...any) finding.Draft {
			return found.Add(finding.InvalidMount, m.Source.Locate(key), format, args...)
		}
		switch other := slices.IndexFunc(m.Grants, elsewhere); {
		case !runsOnHub:
			invalid("access", "access Secrets are created on the hub, and this release runs on %q", r.Cluster.Name).
				Hint("write destination: hub, or select only hubs")
		case len(m.Grants) == 0:
			invalid("access", "access %q creates no Secret for the release of %q to mount", m.Access.Name, r.Cluster.Name).
				Also(m.Access.Source.Locate("select")).Hint("widen its selection, or narrow the chart's")
		case other >= 0:
			invalid("access", "access %q is in namespace %s, and the release in %s", m.Access.Name,
				m.Grants[other].Namespace, r.Namespace).
				Also(m.Access.Source.Locate("namespace")).
				Hint("a pod can mount Secrets only from its own namespace, so use the same namespace for both")
		}
		reused := slices.ContainsFunc(r.Mounts[:i], func(earlier fleet.Mount) bool { return earlier.Path == m.Path })
		if !path.IsAbs(m.Path) || m.Path == "/" || reused {
			invalid("path", "%q must be an absolute path below / that no other mount uses", m.Path).
				Hint("write one like /var/run/credentials")
		}
	}
}
