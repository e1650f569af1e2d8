package appset

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/dnsname"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

func init() { generators["clusters"] = (*run).clusters }

func (r *run) clusters(c call) ([]row, error) {
	if _, stated := c.settings["flatList"]; stated && !r.version.AtLeast(2, 14) {
		return nil, needsRelease(below(c.path, "flatList"), "2.14")
	}
	path := below(c.path, "selector")
	s, err := parseSelector(c.settings["selector"], path)
	if err == nil {
		err = s.validLabels(path)
	}
	if err != nil {
		return nil, err
	}
	var matched []*registry.Cluster
	var undecided []row
	for _, cluster := range r.Registry.Clusters {
		if matches, certain := s.matches(cluster.Labels); !certain {
			r.note(unknownKey{what: "whether the selector matches", why: "a label is held in the secret store", at: r.set.at(path...), membership: true}, cluster)
			undecided = append(undecided, row{opaque: true, cluster: cluster})
		} else if matches {
			matched = append(matched, cluster)
		}
	}
	if s.empty() && r.Registry.HasLocal() {
		if r.version.AtLeast(3, 4) {
			matched = append(matched, registry.Local)
		} else {
			matched = slices.Insert(matched, 0, registry.Local)
		}
	}

	rows := make([]row, len(matched))
	for i, cluster := range matched {
		r.steps.Next()
		rows[i] = row{params: r.clusterParameters(cluster), cluster: cluster}
		if err := r.addValues(rows[i], c); err != nil {
			return nil, err
		}
	}
	if c.settings["flatList"] != true {
		return append(rows, undecided...), nil
	}
	if len(undecided) > 0 {
		return []row{{opaque: true}}, nil
	}
	var all []map[string]any
	for _, each := range rows {
		all = append(all, each.params)
	}
	return []row{{params: map[string]any{"clusters": all}}}, nil
}

// clusterParameters keeps the controller's Go types, which decide what sprig's functions accept.
func (r *run) clusterParameters(c *registry.Cluster) map[string]any {
	params := map[string]any{"name": c.Name, "nameNormalized": c.Name, "server": c.Server}
	if !unknown.In(c.Name) {
		params["nameNormalized"] = dnsname.Normalize(c.Name)
	}
	if r.version.AtLeast(2, 14) {
		params["project"] = c.Project
	}
	if c == registry.Local {
		return params
	}
	metadata := map[string]any{}
	for kind, texts := range map[string]map[string]string{"labels": c.Labels, "annotations": c.Annotations} {
		if r.dialect.goTemplate && len(texts) > 0 {
			metadata[kind], params["metadata"] = texts, metadata
		}
		for key, value := range texts {
			if !r.dialect.goTemplate {
				params["metadata."+kind+"."+key] = value
			}
		}
	}
	return params
}
