package tree

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/hub"
)

// registrations lists the revision's clusters, and the second registration of any that has two.
func (r *Revision) registrations() []*hub.Cluster {
	return slices.Concat(r.walk.rosterClusters, r.walk.treeClusters)
}

// refreshClusters gives the base's clusters the content of their live Secrets, and counts them.
func (f *refresh) refreshClusters() (count int) {
	inHead := map[string][]*hub.Cluster{}
	for _, c := range f.head.registrations() {
		inHead[c.Key] = append(inHead[c.Key], c)
	}
	for _, before := range f.base.registrations() {
		secret := f.secretOf(before)
		if secret == nil || f.refreshed[&before.Node] {
			continue
		}
		f.refreshed[&before.Node] = true
		count++
		actual := secret.Cluster(onHub())
		for _, after := range inHead[before.Key] {
			if after.Entry != nil && after.Entry.Unmanaged {
				after.Labels = withEdits(actual.Labels, before.Labels, after.Labels)
			}
			if after.Address() == before.Address() {
				fillStoredValues(after, actual)
			}
		}
		fillStoredValues(before, actual)
		isUnmanaged := before.Origin.Kind == hub.FromElsewhere
		if !isUnmanaged && (!sameLabels(before, actual) || IsPaused(before) != IsPaused(actual)) {
			f.differing[before.ID] = true
		}
		takeLiveSecret(before, actual)
	}
	return count
}

// takeLiveSecret replaces what selectors and destinations see of a cluster, and its pause.
func takeLiveSecret(c, actual *hub.Cluster) {
	c.Name, c.Labels = actual.Name, actual.Labels
	if actual.Server.IsKnown() && actual.Address() != c.Address() {
		c.Server = actual.Server
	}
	if IsPaused(c) != IsPaused(actual) {
		c.Annotations = maps.Clone(c.Annotations)
		delete(c.Annotations, argocd.SkipReconcileAnnotation)
		if IsPaused(actual) {
			c.Annotations[argocd.SkipReconcileAnnotation] = hub.Known("true")
		}
	}
}

// fillStoredValues takes from the live Secret what git cannot say: the name, server and labels that come from
// the secret store, and the labels that Argo CD and ESO add.
func fillStoredValues(c, actual *hub.Cluster) {
	if !c.Name.IsKnown() {
		c.Name = actual.Name
	}
	if !c.Server.IsKnown() && actual.Server.IsKnown() {
		c.Server = actual.Server
	}
	c.Labels = maps.Clone(c.Labels)
	for key, value := range actual.Labels {
		inGit, present := c.Labels[key]
		if present && !inGit.IsKnown() || !present && isAddedOnHub(key) {
			c.Labels[key] = value
		}
	}
}

func isAddedOnHub(label string) bool {
	isArgoCDs := strings.HasPrefix(label, argocd.KeyPrefix) && label != fleet.TypeLabel
	return isArgoCDs || strings.HasPrefix(label, eso.KeyPrefix) || label == argocd.DefaultTrackingLabel
}

// withEdits applies to the live labels the edits that lead from one revision's labels to another's.
func withEdits(actual, before, after hub.Values) hub.Values {
	labels := maps.Clone(actual)
	maps.DeleteFunc(labels, func(key string, _ hub.Value) bool { return before.Has(key) && !after.Has(key) })
	for key, value := range after {
		if !before.Has(key) || before.Get(key) != value.Text {
			labels[key] = value
		}
	}
	return labels
}

func sameLabels(c, actual *hub.Cluster) bool {
	return maps.Equal(c.Labels.UsersOwn().Texts(), actual.Labels.UsersOwn().Texts())
}

// IsPaused reports whether Argo CD leaves the Applications of a cluster alone. The cluster may be nil.
func IsPaused(c *hub.Cluster) bool {
	return c != nil && c.Annotations.Get(argocd.SkipReconcileAnnotation) == "true"
}

// joinUnknownClusters adds the Secrets that the base does not know to both revisions, and counts them. One that
// the head registers joins only the base.
func (f *refresh) joinUnknownClusters() int {
	inHead := map[string]*hub.Cluster{}
	for _, c := range f.head.registrations() {
		if secret := f.secretOf(c); secret != nil {
			inHead[secret.Name] = c
		}
	}
	unknown := f.unknownSecrets(f.base.registrations())
	for _, secret := range unknown {
		before := secret.Cluster(onHub())
		f.refreshed[&before.Node] = true
		f.base.join(&member{Node: &before.Node, cluster: before})
		if after := inHead[secret.Name]; after != nil {
			fillStoredValues(after, before)
			before.Key, before.Annotations = after.Key, maps.Clone(after.Annotations)
			takeLiveSecret(before, secret.Cluster(onHub()))
			continue
		}
		after := secret.Cluster(onHub())
		f.head.join(&member{Node: &after.Node, cluster: after})
	}
	return len(unknown)
}
