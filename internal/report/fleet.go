package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/yamlout"
	"github.com/argocd-roster/roster/internal/hub/registry"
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

	own map[string]string
}

// Clusters lists a registry by name.
func Clusters(r *registry.Registry) []Cluster {
	all := make([]Cluster, len(r.Clusters))
	for i, c := range r.Clusters {
		entry := c.Manifest.Cluster
		all[i] = Cluster{
			Name: entry.Name, Purpose: entry.Purpose, Active: entry.Active, Server: c.Server, Auth: entry.Auth.Shapes, Kind: c.Manifest.Kind,
			SecretName: c.SecretName, Labels: entry.SecretLabels(), Annotations: entry.Annotations, own: entry.Labels,
		}
	}
	slices.SortFunc(all, func(a, b Cluster) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// ClustersTable writes a line for each cluster.
func ClustersTable(w io.Writer, clusters []Cluster) error {
	rows := [][]string{{"NAME", "PURPOSE", "ACTIVE", "SERVER", "AUTH", "LABELS"}}
	for _, c := range clusters {
		var labels []string
		for _, key := range slices.Sorted(maps.Keys(c.own)) {
			labels = append(labels, key+"="+c.own[key])
		}
		rows = append(rows, []string{c.Name, c.Purpose, strconv.FormatBool(c.Active), c.Server, strings.Join(c.Auth, "+"), strings.Join(labels, ",")})
	}
	return table(w, rows)
}

// Selector is a selector as Kubernetes takes it, with the clusters that it matches.
type Selector struct {
	Name     string `json:"name"`
	Selector struct {
		MatchLabels      map[string]string   `json:"matchLabels"`
		MatchExpressions []fleet.Requirement `json:"matchExpressions,omitempty"`
	} `json:"selector"`
	Exclude []string `json:"exclude,omitempty"`
	Matches []string `json:"matches"`
}

// Selectors lists the named selectors, and those written in place under their user's name.
func Selectors(f *fleet.Fleet) []Selector {
	all := []Selector{}
	for _, s := range f.AllSelectors() {
		out := Selector{Name: cmp.Or(s.Name, s.Owner), Exclude: s.Exclude, Matches: []string{}}
		out.Selector.MatchLabels, out.Selector.MatchExpressions = s.MatchLabels, s.MatchExpressions
		for _, c := range f.Clusters {
			if s.Matches(c) {
				out.Matches = append(out.Matches, c.Name)
			}
		}
		slices.Sort(out.Matches)
		all = append(all, out)
	}
	return all
}

// ValueYAML writes any value that has a JSON form.
func ValueYAML(w io.Writer, value any) error {
	var decoded any
	if err := document.Into(value, &decoded); err != nil {
		return fmt.Errorf("%T has no JSON form: %w", value, err)
	}
	_, err := w.Write(yamlout.Append(nil, decoded))
	return err
}
