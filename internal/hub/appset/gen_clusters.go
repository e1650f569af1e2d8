package appset

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
)

func (r *run) clusters(c call) ([]row, error) {
	if _, stated := c.settings["flatList"]; stated && !r.has(argocd.FlatList) {
		return nil, needsRelease(below(c.path, "flatList"), argocd.FlatList)
	}
	path := below(c.path, "selector")
	s, err := parseSelector(c.settings["selector"], path)
	if err != nil {
		return nil, err
	}
	if err := s.checkValues(); err != nil {
		return nil, err
	}
	if r.clustersAreUnlisted() && (len(s.Selector) > 0 || anyString(r.spec.Written, readsMetadata)) {
		return r.unknownRows(c, hub.NoClusters, ""), nil
	}
	var rows, undecided []row
	for _, cluster := range r.candidates(s) {
		switch cluster.Labels.Match(s.Selector) {
		case hub.Matches:
			rows = append(rows, r.clusterRow(cluster, c))
		case hub.MayMatch:
			r.noteUndecided(hub.ASelectorMatch, path, cluster)
			undecided = append(undecided, row{isUnknown: true, cluster: cluster})
		case hub.NoMatch:
			r.noteRejections(cluster, s, cluster.Labels, false)
		}
	}
	if len(s.Selector) == 0 && r.Registry.HasLocal() {
		at := 0
		if r.has(argocd.LocalClusterLast) {
			at = len(rows)
		}
		rows = slices.Insert(rows, at, r.clusterRow(hub.Local, c))
	}
	if err := r.addValues(rows, c); err != nil {
		return nil, err
	}
	switch {
	case c.settings["flatList"] != true:
		return append(rows, undecided...), nil
	case len(undecided) > 0:
		return []row{{isUnknown: true}}, nil
	}
	return []row{flatList(rows)}, nil
}

// candidates leaves out the clusters that a selector cannot match, without testing each. A matrix may run the
// generator once for each cluster.
func (r *run) candidates(s writtenSelector) []*hub.Cluster {
	fewest := r.Registry.Clusters
	if r.watched != nil {
		return fewest
	}
	for _, requirement := range s.Selector {
		if requirement.Operator != "In" || len(requirement.Values) != 1 {
			continue
		}
		index := r.byLabel.Get(requirement.Key, func() hub.LabelIndex { return r.Registry.IndexBy(requirement.Key) })
		if having := index[requirement.Values[0]]; index != nil && len(having) < len(fewest) {
			fewest = having
		}
	}
	return fewest
}

// readsMetadata reports a template that needs a cluster's Secret, and so is not meant for the local cluster.
func readsMetadata(template string) bool {
	return strings.Contains(template, "metadata.labels") || strings.Contains(template, "metadata.annotations")
}

// clustersAreUnlisted reports a roster that only previews a repository whose clusters are all registered elsewhere.
func (r *run) clustersAreUnlisted() bool {
	return len(r.Registry.Clusters) == 0 && r.OnlyPreviews
}

func flatList(rows []row) row {
	var clusters []map[string]any
	var placeholders hub.Placeholders
	for _, each := range rows {
		clusters = append(clusters, each.params)
		placeholders = append(placeholders, each.placeholders...)
	}
	return row{params: map[string]any{"clusters": clusters}, placeholders: placeholders}
}

// clusterRow keeps the controller's Go types, which decide what sprig's functions accept.
func (r *run) clusterRow(registered *hub.Cluster, c call) row {
	cluster := registered
	if cluster.HasStoredKeys() {
		cluster = cluster.WithStoredKeys(r.namedKeys())
	}
	params := map[string]any{"name": cluster.Name.Text, "nameNormalized": cluster.Name.Text, "server": cluster.Server.Text}
	if cluster.Name.IsKnown() {
		params["nameNormalized"] = argocd.NormalizeName(cluster.Name.Text)
	}
	if r.has(argocd.ProjectParameter) {
		params["project"] = cluster.Project.Text
	}
	metadata, annotations := map[string]any{}, cluster.Annotations
	isSyncedSecret := cluster.Kind == "Secret" && cluster.Origin.Kind == hub.FromRender
	if isSyncedSecret && r.has(argocd.AnnotationTracking) {
		trackingID := cluster.Parent.Name + ":/Secret:" + cluster.Namespace + "/" + cluster.SecretName
		annotations = maps.Collect(maps.All(annotations))
		annotations[argocd.TrackingIDAnnotation] = hub.Known(trackingID)
	}
	if r.has(argocd.HidesStateAnnotations) {
		annotations = maps.Clone(annotations)
		for _, key := range argocd.StateAnnotations {
			delete(annotations, key)
		}
	}
	for kind, values := range map[string]hub.Values{"labels": cluster.Labels, "annotations": annotations} {
		if !r.dialect.goTemplate {
			for key, value := range values {
				params["metadata."+kind+"."+key] = value.Text
			}
		} else if len(values) > 0 {
			metadata[kind] = values.Texts()
			params["metadata"] = metadata
		}
	}
	own := row{params: params, placeholders: cluster.Placeholders(), cluster: registered}
	return own.withPlaceholders(c.placeholders...)
}
