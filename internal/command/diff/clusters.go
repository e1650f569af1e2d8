package diff

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Cluster is a change to one registration.
type Cluster struct {
	Name    string
	Change  Change
	Was     string // its name before a rename
	Details []Detail

	before, after *hub.Cluster
	replaced      bool
}

// Detail is one thing that changes about a cluster. From or To is nil where the value is absent.
type Detail struct {
	Field    ClusterField
	Key      string // of a label or annotation
	From, To *string
}

// ClusterField is a part of a registration. Its values are promised to scripts.
type ClusterField string

// The parts of a cluster that generators see.
const (
	ServerField     ClusterField = "server"
	NameField       ClusterField = "name"
	ProjectField    ClusterField = "project"
	LabelField      ClusterField = "label"
	AnnotationField ClusterField = "annotation"
)

// The parts whose change deletes the cluster's Secret, and creates a new one.
const (
	NamespaceField      ClusterField = "namespace"
	SecretField         ClusterField = "Secret"
	KindField           ClusterField = "kind"
	ExternalSecretField ClusterField = "ExternalSecret"
	ManagedField        ClusterField = "managed"
	ParentField         ClusterField = "parent" // what syncs the registration
)

// The parts whose values are not shown.
const (
	AuthField     ClusterField = "auth"
	SettingsField ClusterField = "settings" // anything else
)

// GeneratorsSee reports whether the detail changes the parameters of the cluster generator.
func (d Detail) GeneratorsSee() bool {
	return slices.Contains([]ClusterField{ServerField, NameField, ProjectField, LabelField, AnnotationField}, d.Field)
}

// parameter is the word by which a template or a selector refers to the detail.
func (d Detail) parameter() string { return cmp.Or(d.Key, string(d.Field)) }

// SecretReplaced reports whether the cluster's Secret is deleted, although the cluster stays.
func (c *Cluster) SecretReplaced() bool { return c.replaced }

// pairClusters finds what happens to each cluster. The manifests say which of the roster's registrations differ.
func (c *comparison) pairClusters(manifests []*Object) {
	c.counterparts = make(map[*hub.Cluster]*hub.Cluster, len(c.base.Registry.Clusters))
	edited := map[string]bool{}
	for _, o := range manifests {
		edited[o.Cluster] = true
	}
	unpaired := make(map[string]*hub.Cluster, len(c.head.Registry.Clusters))
	for _, cluster := range c.head.Registry.Clusters {
		unpaired[cluster.Key] = cluster
	}
	var all []*Cluster
	var missing []*hub.Cluster
	for _, before := range c.base.Registry.Clusters {
		after := unpaired[before.Key]
		delete(unpaired, before.Key)
		if after == nil {
			missing = append(missing, before)
			continue
		}
		c.counterparts[before] = after
		if edited[before.Key] || differsOutsideRoster(before, after) || c.differsOnHub(before, after) {
			all = append(all, changedCluster(before, after))
		}
	}
	for _, before := range missing {
		if after := c.head.Registry.At(before.Address()); after != nil && unpaired[after.Key] != nil {
			delete(unpaired, after.Key)
			c.counterparts[before] = after
			all = append(all, changedCluster(before, after))
		} else {
			all = append(all, &Cluster{Name: before.Key, Change: Removed, before: before})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unpaired)) {
		c.added = append(c.added, unpaired[key])
		all = append(all, &Cluster{Name: key, Change: Added, after: unpaired[key]})
	}
	c.clusterChanges = map[*hub.Cluster]*Cluster{}
	for _, change := range all {
		c.clusterChanges[change.before], c.clusterChanges[change.after] = change, change
	}
	delete(c.clusterChanges, nil)
}

// differsOutsideRoster compares clusters that have no manifest to tell by.
func differsOutsideRoster(before, after *hub.Cluster) bool {
	bothInRoster := before.Origin.Kind == hub.FromRoster && after.Origin.Kind == hub.FromRoster
	return !bothInRoster && len(changedCluster(before, after).Details) > 0
}

// clusters lists the changed clusters. Whether a Secret is replaced is known only when the parents are settled.
func (c *comparison) clusters() []*Cluster {
	for before, after := range c.counterparts {
		replaced := c.secretReplacement(before)
		if replaced == nil {
			continue
		}
		if c.clusterChanges[before] == nil {
			change := changedCluster(before, after)
			c.clusterChanges[before], c.clusterChanges[after] = change, change
		}
		change := c.clusterChanges[before]
		change.replaced = true
		if change.Change != Renamed { // which changes the Secret as a matter of course
			change.Details = append(change.Details, *replaced)
		}
	}
	var all []*Cluster
	for cluster, change := range c.clusterChanges {
		if cluster != cmp.Or(change.after, change.before) {
			continue
		}
		if change.Change == Changed && len(change.Details) == 0 {
			change.Details = []Detail{{Field: SettingsField}}
		}
		all = append(all, change)
	}
	order := []Change{Removed, Renamed, Repointed, Changed, Added}
	slices.SortFunc(all, func(a, b *Cluster) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Change), slices.Index(order, b.Change)), cmp.Compare(a.Name, b.Name))
	})
	return all
}

func changedCluster(before, after *hub.Cluster) *Cluster {
	c := &Cluster{Name: after.Key, Change: Changed, before: before, after: after}
	switch {
	case before.Key != after.Key:
		c.Change, c.Was = Renamed, before.Key
	case before.Address() != after.Address():
		c.Change, c.Details = Repointed, []Detail{*detail(ServerField, serverOf(before), serverOf(after))}
	case before.Name.Text != after.Name.Text:
		c.Details = []Detail{*detail(NameField, before.Name.Text, after.Name.Text)}
	}
	c.Details = append(c.Details, changedValues(LabelField, before.Labels, after.Labels)...)
	c.Details = append(c.Details, changedValues(AnnotationField, before.Annotations, after.Annotations)...)
	if before.Project.Text != after.Project.Text {
		c.Details = append(c.Details, *detail(ProjectField, before.Project.Text, after.Project.Text))
	}
	if c.Change != Renamed && authChanges(before, after) { // a rename usually changes the references too
		c.Details = append(c.Details, Detail{Field: AuthField})
	}
	return c
}

func authChanges(before, after *hub.Cluster) bool {
	if before.Origin.Kind != hub.FromRoster || after.Origin.Kind != hub.FromRoster {
		return false
	}
	return !reflect.DeepEqual(before.Entry.Auth, after.Entry.Auth) || !reflect.DeepEqual(before.Entry.TLS, after.Entry.TLS)
}

func serverOf(c *hub.Cluster) string {
	stored := c.Address().Stored
	if stored.Key == "" {
		return c.Server.Text
	}
	return strings.TrimRight(fmt.Sprintf("stored in %s at %s %s %s", stored.Store.Name, stored.Key, stored.Property, stored.Context), " ")
}

func detail(field ClusterField, from, to string) *Detail {
	d := &Detail{Field: field}
	if from != "" {
		d.From = &from
	}
	if to != "" {
		d.To = &to
	}
	return d
}

func changedValues(field ClusterField, before, after hub.Values) []Detail {
	before, after = before.UsersOwn(), after.UsersOwn()
	var details []Detail
	for _, key := range lists.KeysOfBoth(before, after) {
		from, had := before.Lookup(key)
		to, has := after.Lookup(key)
		if had == has && from == to {
			continue
		}
		d := Detail{Field: field, Key: key}
		if had {
			d.From = &from
		}
		if has {
			d.To = &to
		}
		details = append(details, d)
	}
	return details
}

// secretReplacement returns the change that deletes the Secret of a cluster that the head has too, or nil. The
// handovers in docs/migration.md avoid it.
func (c *comparison) secretReplacement(before *hub.Cluster) *Detail {
	after := c.counterparts[before]
	if after == nil {
		return nil
	}
	for _, second := range c.base.SecondRegistrations {
		if second.Cluster == before && second.InTree.OwnsSecret && c.removal(&second.InTree.Node).Harms() {
			return detail(ParentField, holderOf(second.InTree), holderOf(after))
		}
	}
	if before.Origin.Kind == hub.FromElsewhere {
		return nil
	}
	isPruned := before.OwnsSecret && c.removal(&before.Node).Harms()
	wasSecret, isSecret := before.Kind == "Secret", after.Kind == "Secret"
	switch {
	case after.Origin.Kind == hub.FromElsewhere && isPruned:
		return detail(ManagedField, "true", "false")
	case after.Origin.Kind == hub.FromElsewhere:
		return nil
	case before.Namespace != after.Namespace:
		return detail(NamespaceField, before.Namespace, after.Namespace)
	case before.SecretName != after.SecretName:
		return detail(SecretField, before.SecretName, after.SecretName)
	case wasSecret && !isSecret && isPruned, !wasSecret && isSecret && before.OwnsSecret:
		return detail(KindField, before.Kind, after.Kind)
	case !wasSecret && before.ID.Name != after.ID.Name && before.OwnsSecret:
		return detail(ExternalSecretField, before.ID.Name, after.ID.Name)
	case isPruned && c.mayLeavePartition(&before.Node):
		return detail(ParentField, "its partition", "possibly another partition")
	case isPruned:
		return detail(ParentField, holderOf(before), holderOf(after))
	}
	return nil
}

func holderOf(cluster *hub.Cluster) string {
	if cluster.Origin.Kind == hub.FromRoster {
		return "the roster"
	}
	return cmp.Or(parentName(&cluster.Node), cluster.Locate().File)
}
