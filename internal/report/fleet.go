package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Cluster is a resolved cluster, as `roster clusters` shows it.
type Cluster struct {
	Name        string            `json:"name"`
	Purpose     string            `json:"purpose,omitempty"`
	Active      bool              `json:"active"`
	Server      string            `json:"server"`
	Auth        []string          `json:"auth,omitempty"`
	Kind        string            `json:"kind"`
	SecretName  string            `json:"secretName"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Unmanaged   bool              `json:"unmanaged,omitempty"`

	own map[string]string
}

// Clusters lists a registry by name.
func Clusters(r *hub.Registry) []Cluster {
	all := make([]Cluster, len(r.Clusters))
	for i, c := range r.Clusters {
		entry := c.Entry
		if entry == nil { // it is found in the tree
			entry = &fleet.Cluster{Name: c.Key, Labels: ownLabels(c), Annotations: c.Annotations.UsersOwn().Texts()}
		}
		all[i] = Cluster{
			Name: entry.Name, Purpose: entry.Purpose, Active: entry.Active, Server: mask.URL(c.Server.Text),
			Auth: entry.Auth.Shapes, Kind: c.Kind, SecretName: c.SecretName, Labels: entry.LabelsOnHub(),
			Annotations: withoutSecrets(entry.Annotations), own: entry.UserLabels(),
			Unmanaged: entry.Unmanaged || c.Entry == nil,
		}
	}
	slices.SortFunc(all, func(a, b Cluster) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func withoutSecrets(annotations map[string]string) map[string]string {
	masked := make(map[string]string, len(annotations))
	for key, value := range annotations {
		masked[key] = mask.Value(key, value)
	}
	return masked
}

// ClustersTable writes a line for each cluster.
func ClustersTable(w io.Writer, clusters []Cluster) error {
	rows := [][]string{{"NAME", "PURPOSE", "ACTIVE", "SERVER", "AUTH", "LABELS"}}
	for _, c := range clusters {
		labels := lists.Map(slices.Sorted(maps.Keys(c.own)), func(key string) string { return key + "=" + c.own[key] })
		rows = append(rows, []string{
			c.Name, c.Purpose, strconv.FormatBool(c.Active), c.Server, strings.Join(c.Auth, "+"), strings.Join(labels, ","),
		})
	}
	return table(w, rows)
}

// Selector is a selector as Kubernetes takes it, with the clusters that it matches.
type Selector struct {
	Name     string `json:"name"`
	File     string `json:"file,omitempty"` // of a hand-written ApplicationSet
	Selector struct {
		MatchLabels      map[string]string   `json:"matchLabels"`
		MatchExpressions []fleet.Requirement `json:"matchExpressions,omitempty"`
	} `json:"selector"`
	Exclude []string `json:"exclude,omitempty"`
	Matches []string `json:"matches"`
}

// Selectors lists the named selectors, the inline ones under the name of what uses them, and those of
// hand-written generators. The matches are those on the hub, where the labels that a patch adds count too.
func Selectors(r *tree.Revision) []Selector {
	all := []Selector{}
	for _, s := range r.Fleet.AllSelectors() {
		out := Selector{Name: cmp.Or(s.Name, s.Owner), Exclude: s.Exclude}
		out.Selector.MatchLabels, out.Selector.MatchExpressions = s.MatchLabels, s.MatchExpressions
		out.Matches = clusterKeys(r.Registry.Select(s))
		all = append(all, out)
	}
	for _, appSet := range r.ApplicationSets {
		hasOwnGenerators := func(own *fleet.ApplicationSet) bool { return own.Name == appSet.Name && own.Select == nil }
		if appSet.Origin.Kind == hub.FromRoster && !slices.ContainsFunc(r.Fleet.ApplicationSets, hasOwnGenerators) {
			continue
		}
		for _, selection := range appSet.Selections {
			out := Selector{Name: "ApplicationSet/" + appSet.Name, File: appSet.Locate("metadata", "name").File}
			out.Selector.MatchLabels = map[string]string{}
			_ = object.Into(selection.Written, &out.Selector) // validate reports a wrong type
			out.Matches = clusterKeys(selection.Clusters)
			if len(selection.Selector) == 0 && r.Registry.HasLocal() {
				out.Matches = append(out.Matches, hub.Local.Key)
			}
			all = append(all, out)
		}
	}
	return all
}

func clusterKeys(clusters []*hub.Cluster) []string {
	keys := lists.Map(clusters, func(c *hub.Cluster) string { return c.Key })
	slices.Sort(keys)
	return keys
}
