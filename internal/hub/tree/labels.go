package tree

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
)

// checkLabelRules holds the clusters and ApplicationSets of the tree to labelRules. The generator has checked the
// roster's own.
func (w *walk) checkLabelRules() {
	rules := labelrule.Compile(w.Fleet)
	if rules == nil {
		return
	}
	for _, m := range w.members {
		switch {
		case m.Origin.Kind == hub.FromRoster || m.Origin.Kind == hub.FromElsewhere:
		case m.ApplicationSet != nil:
			rules.CheckTests(labelrule.TestsOf(m.ApplicationSet.Spec.Written), m.Origin.Locator, &w.found)
		case m.Cluster != nil && m.Cluster.Entry == nil:
			rules.CheckCluster(labelsOf(m.Cluster), &w.found)
		}
	}
}

func labelsOf(c *hub.Cluster) labelrule.Cluster {
	unknown := lists.MapValues(c.Labels, func(value hub.Value) bool { return !value.IsKnown() })
	return labelrule.Cluster{Name: c.Key, Labels: c.Labels.Texts(), Unknown: unknown, At: c.Locate("metadata", "name"), LabelAt: c.LocateLabel}
}

// CheckMatches warns of labels, values, keys and files that will not do what their author meant.
func (r *Revision) CheckMatches() {
	if r.walk == nil || !r.Valid() {
		return
	}
	defer r.finishFindings()
	fsys := r.Repository.FS
	mismatch.CheckLabels(r.Fleet, r.Registry.Clusters, r.ApplicationSets, &r.found)

	var withInlineValues, valuesFiles []string
	for _, set := range r.Fleet.ApplicationSets {
		mismatch.CheckUnusedParameters(set, &r.found)
	}
	for _, access := range r.Fleet.Access {
		mismatch.CheckDetermined(access, &r.found)
	}
	for _, c := range r.Fleet.Charts {
		withInlineValues = append(withInlineValues, r.Fleet.File)
		valuesFiles = append(valuesFiles, lists.FlatMap(c.Releases, func(release *fleet.Release) []string { return release.ValueFiles })...)
	}
	for _, m := range r.walk.members {
		if m.ApplicationSet != nil {
			valuesFiles = append(valuesFiles, r.GeneratorFiles(m.ApplicationSet)...)
		}
		if m.mayHoldHelmValues() {
			withInlineValues = append(withInlineValues, m.Locate("metadata", "name").File)
		}
	}
	mismatch.CheckInlineValues(fsys, withInlineValues, &r.found)
	mismatch.CheckValuesFiles(fsys, valuesFiles, &r.found)
	r.checkIncludedFiles()
	r.checkNotDeployed()
	r.checkHubsFollowGit()
}

func (m *Member) mayHoldHelmValues() bool {
	var manifest object.Object
	switch {
	case m.Application != nil:
		manifest = m.Application.Object
	case m.ApplicationSet != nil:
		manifest = m.ApplicationSet.Spec.Template
	}
	spec := object.Get[object.Object](manifest, "spec")
	return object.Get[any](spec, "source", "helm") != nil || spec["sources"] != nil
}

func (r *Revision) checkIncludedFiles() {
	byFile := lists.KeyBy(r.Fleet.Clusters, func(c *fleet.Cluster) string { return c.Source.Locate("name").File })
	for _, file := range lists.Filter(r.matches(r.Fleet.Include), func(file string) bool { return byFile[file] == nil }) {
		data, _ := source.ReadFile(r.Repository.FS, file)
		mismatch.CheckEmpty(file, source.Decode(data), &r.found)
	}
}

// checkStoredLabels warns where access or charts select by a label that ESO fills in. Roster never reads the
// secret store, so it cannot know what Argo CD sees there.
func (r *Revision) checkStoredLabels() {
	for _, a := range r.Fleet.Access {
		r.checkSelectsByStoredLabel("access "+a.Name, a.Select)
	}
	for _, c := range r.Fleet.Charts {
		r.checkSelectsByStoredLabel("chart "+c.Name, c.Select)
	}
}

func (r *Revision) checkSelectsByStoredLabel(user string, s *fleet.Selector) {
	requirements := selector.FromRoster(s)
	for _, cluster := range r.Registry.Clusters {
		if cluster.Entry == nil || cluster.Entry.Patch == nil || slices.Contains(s.Exclude, cluster.Key) {
			continue
		}
		if cluster.Labels.Match(requirements) == hub.MayMatch {
			r.found.Add(finding.StoredLabel, cluster.Entry.Source.Locate("externalSecret"),
				"%s selects by a label of %s whose value is in the secret store, which Roster does not read", user, cluster.Key).
				Also(s.Source.Locate()).Hint("write the value under the cluster's labels")
		}
	}
}
