package resolve

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
)

func chart(n *source.Node, f *fleet.Fleet, found *finding.List) *fleet.Chart {
	c := &fleet.Chart{
		Name:        n.Get("name").Text(),
		Select:      selection("charts", n, f, found),
		OnHub:       n.Get("destination").Text() == "hub",
		SyncOptions: n.Get("syncOptions").Texts(),
		Namespace:   asTemplate(n.Get("namespace").Text()),
		Project:     asTemplate(n.Get("project").TextOr("default")),
		Source:      n,
	}
	if n.Has("syncPolicy") {
		policy := schema.ApplicationSet.Read(n.Get("syncPolicy"), "spec", "template", "spec", "syncPolicy")
		c.SyncPolicy, _ = policy.(map[string]any)
	}
	hubs, ownHub := argocd.Hubs(f), argocd.OwnCluster(f)
	for _, cluster := range selected(f, c.Select) {
		// The release for another hub is deployed by that hub's Argo CD.
		if f.Hub == "" || cluster.Name == f.Hub || !slices.Contains(hubs, cluster) {
			r := release(forCluster(n, cluster, found), f, c, cluster, found)
			if c.OnHub {
				r.Destination = ownHub
			}
			c.Releases = append(c.Releases, r)
		}
	}
	return c
}

func release(n *source.Node, f *fleet.Fleet, c *fleet.Chart, cluster *fleet.Cluster, found *finding.List) *fleet.Release {
	inRepository := func(file *source.Node) string {
		joined := path.Join(path.Dir(f.File), file.Text())
		if path.IsAbs(file.Text()) || strings.HasPrefix(joined+"/", "../") {
			found.Add(finding.OutsideRepository, file.Pos, "%q %v", file.Text(), source.ErrOutside).
				Hint("Argo CD sees only the repository: move the file into it")
		}
		return joined
	}
	r := &fleet.Release{
		Chart:       c,
		Cluster:     cluster,
		Destination: cluster,
		Name:        n.Get("releaseName").TextOr(c.Name),
		Namespace:   n.Get("namespace").Text(),
		Project:     n.Get("project").TextOr("default"),
		Path:        inRepository(n.Get("path")),
		KubeVersion: n.Get("kubeVersion").Text(),
		APIVersions: n.Get("apiVersions").Texts(),
	}
	if c.OnHub && !n.Has("releaseName") {
		r.Name += "-" + argocd.NormalizeName(cluster.Name)
	}
	if n.Has("namespaceLabels") {
		r.NamespaceLabels = n.Get("namespaceLabels").TextMap()
	}
	r.Values, _ = n.Get("values").Convert(source.AsKubernetes).(map[string]any)
	for _, file := range n.Get("valueFiles").Elements() {
		r.ValueFiles = append(r.ValueFiles, inRepository(file))
	}
	for _, name := range n.Get("valuesFrom").Elements() {
		if a := accessNamed(name, f, found); a != nil && a.ValuesTemplate == "" {
			found.Add(finding.MissingField, name.Pos, "access %q has no values template", a.Name).
				Also(a.Source.Locate("name")).Hint("give it values: {template: ...}")
		} else if a != nil {
			r.ValuesFrom = append(r.ValuesFrom, a)
		}
	}
	for _, entry := range n.Get("mounts").Elements() {
		if a := accessNamed(entry.Get("access"), f, found); a != nil {
			m := fleet.Mount{
				Access:     a,
				Path:       path.Clean(entry.Get("path").Text()),
				Grants:     a.Grants,
				OwnCluster: entry.Get("ownCluster").Bool(),
				Source:     entry,
			}
			if m.OwnCluster {
				m.Grants = slices.DeleteFunc(slices.Clone(a.Grants), func(g *fleet.Grant) bool {
					return g.Cluster != cluster
				})
			}
			r.Mounts = append(r.Mounts, m)
		}
	}
	return r
}

func accessNamed(name *source.Node, f *fleet.Fleet, found *finding.List) *fleet.Access {
	var names []string
	for _, a := range f.Access {
		if a.Name == name.Text() {
			return a
		}
		names = append(names, a.Name)
	}
	if name != nil {
		found.Add(finding.UnknownAccess, name.Pos, "unknown access %q", name.Text()).Suggest(name.Text(), "Declared", names)
	}
	return nil
}

var placeholder = regexp.MustCompile(`\$\{(?:name|(purpose)|labels\.([^}]*))\}`)

// asTemplate converts Roster's placeholders to Go template expressions for the cluster generator.
func asTemplate(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		if label := parts[1] + parts[2]; label != "" {
			return fmt.Sprintf(`{{ index .metadata.labels %q }}`, label)
		}
		return "{{ .name }}"
	})
}
