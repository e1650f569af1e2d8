package check

import (
	"path"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/standby"
)

func charts(f *fleet.Fleet, found *finding.List) {
	if len(f.Charts) > 0 && f.Repository.URL == "" {
		found.Warn("no-repository", f.Source.LocateKey("charts"), "without repository, no ApplicationSet is emitted to deploy the charts").
			Hint("add repository: {url: ...}")
	}
	// With no cluster marked in-cluster, the platform clusters are taken to run Argo CD themselves.
	hubs := slices.DeleteFunc(slices.Clone(f.Clusters), func(c *fleet.Cluster) bool { return !c.InCluster() })
	if len(hubs) == 0 {
		hubs = standby.Hubs(f)
	}
	names, releases := firsts[string, fleet.Chart]{}, firsts[[3]string, fleet.Release]{}
	for _, c := range f.Charts {
		at := c.Source.Locate("name")
		shortName("a chart", c.Name, at, found)
		syncOptions(c.SyncOptions, c.Source, found)
		if first := names.claim(c.Name, c); first != nil {
			found.Error("duplicate-name", at, "two charts are named %q", c.Name).Also(first.Source.Locate("name")).Hint("rename one")
			continue
		}
		if i := slices.IndexFunc(f.ApplicationSets, func(s *fleet.ApplicationSet) bool { return s.Name == c.SetName() }); i >= 0 {
			found.Error("duplicate-set-name", at, "two ApplicationSets are named %q", c.SetName()).Also(f.ApplicationSets[i].Source.Locate("name")).Hint("rename one")
		}
		for _, r := range c.Releases {
			landsOnHub, cluster := c.OnHub || slices.Contains(hubs, r.Cluster), r.Cluster.Name
			if c.OnHub || r.Cluster.InCluster() {
				cluster = ""
			}
			if first := releases.claim([3]string{cluster, r.Namespace, r.Name}, r); first != nil {
				found.Error("duplicate-name", c.Source.Locate("releaseName"), "two releases in one namespace are named %q", r.Name).
					Also(first.Chart.Source.Locate("releaseName")).Hint("give each its own releaseName, with ${name} in it on the hub")
			}
			release(r, found)
			mounts(r, landsOnHub, found)
		}
	}
}

func release(r *fleet.Release, found *finding.List) {
	const longest = 53
	in := r.Chart.Source
	objectName("a release", r.Name, in.Locate("releaseName"), found)
	if len(r.Name) > longest {
		found.Error("invalid-name", in.Locate("releaseName"), "the release name %q is longer than %d characters", r.Name, longest).Hint("give a shorter releaseName")
	}
	shortName("a namespace", r.Namespace, in.Locate("namespace"), found)
	objectName("a project", r.Project, in.Locate("project"), found)
	labels(r.NamespaceLabels, place{in, []string{"namespaceLabels"}}, found)
}

func mounts(r *fleet.Release, landsOnHub bool, found *finding.List) {
	elsewhere := func(g *fleet.Grant) bool { return g.Namespace != r.Namespace }
	if len(r.ValuesFrom) > 0 && !landsOnHub {
		found.Error("invalid-mount", r.Chart.Source.Locate("valuesFrom"), "access Secrets are made on the hub, and this release runs on %q", r.Cluster.Name).
			Hint("write destination: hub, or select only hubs")
	}
	for i, m := range r.Mounts {
		invalid := func(key, format string, args ...any) finding.Draft {
			return found.Error("invalid-mount", m.Source.Locate(key), format, args...)
		}
		switch other := slices.IndexFunc(m.Grants, elsewhere); {
		case !landsOnHub:
			invalid("access", "access Secrets are made on the hub, and this release runs on %q", r.Cluster.Name).Hint("write destination: hub, or select only hubs")
		case len(m.Grants) == 0:
			invalid("access", "access %q makes no Secret for the release of %q to mount", m.Access.Name, r.Cluster.Name).
				Also(m.Access.Source.Locate("select")).Hint("widen its selection, or narrow the chart's")
		case other >= 0:
			invalid("access", "access %q is in namespace %s, and the release in %s", m.Access.Name, m.Grants[other].Namespace, r.Namespace).
				Also(m.Access.Source.Locate("namespace")).Hint("a pod mounts only Secrets of its own namespace: make the two agree")
		}
		if !path.IsAbs(m.Path) || m.Path == "/" || slices.ContainsFunc(r.Mounts[:i], func(earlier fleet.Mount) bool { return earlier.Path == m.Path }) {
			invalid("path", "%q is not an absolute folder of this mount's own", m.Path).Hint("write one like /var/run/credentials")
		}
	}
}
