package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Cluster is a change to one registration.
type Cluster struct {
	Hub     string
	Name    string
	Change  Change
	Was     string // its name before a rename
	Details []Detail

	before, after *hub.Cluster
	replaced      bool
}

// Detail is one thing that changes about a cluster. From or To is nil where the value is absent.
type Detail struct {
	Field ClusterField `json:"field"`
	Key   string       `json:"key,omitempty"` // of a label or annotation
	From  *string      `json:"from,omitempty"`
	To    *string      `json:"to,omitempty"`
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

// parameters returns the words by which a template or a selector refers to what changes on a cluster that stays.
func (c *Cluster) parameters() []string {
	words := lists.Map(lists.Filter(c.Details, Detail.GeneratorsSee), func(d Detail) string { return cmp.Or(d.Key, string(d.Field)) })
	if c.Change == Renamed {
		return append(words, string(NameField))
	}
	return words
}

// generatorsSee reports whether the cluster generator gives anything else than before. The change may be nil.
func (c *Cluster) generatorsSee() bool {
	return c != nil && (c.Change != Changed || c.replaced || slices.ContainsFunc(c.Details, Detail.GeneratorsSee))
}

// SecretReplaced reports whether the cluster's Secret is deleted, although the cluster stays.
func (c *Cluster) SecretReplaced() bool { return c.replaced }

// pairClusters finds what happens to each cluster. The manifests say which of the roster's registrations differ.
func (c *comparison) pairClusters(manifests []*Object) (all []*Cluster) {
	edited := lists.SetOf(lists.Map(manifests, func(o *Object) string { return o.Cluster }))
	paired := map[*hub.Cluster]bool{}
	for _, before := range c.base.Registry.Clusters {
		after := c.counterpartOf(before)
		if after == nil || paired[after] {
			all = append(all, &Cluster{Name: before.Key, Change: Removed, before: before})
			continue
		}
		paired[after] = true
		if change := c.clusterChange(before, after, edited[before.Key] || edited[after.Key]); change != nil {
			all = append(all, change)
		}
	}
	for _, after := range c.head.Registry.Clusters {
		if !paired[after] {
			all = append(all, &Cluster{Name: after.Key, Change: Added, after: after})
		}
	}
	order := []Change{Removed, Renamed, Repointed, Changed, Added}
	slices.SortFunc(all, func(a, b *Cluster) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Change), slices.Index(order, b.Change)), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// counterpartOf returns the head's cluster with the same name, or else a new one with the same address, or nil.
func (c *comparison) counterpartOf(before *hub.Cluster) *hub.Cluster {
	if renamed := c.head.Registry.At(before.Address()); renamed != nil && c.base.Registry.Get(renamed.Key) == nil {
		return cmp.Or(c.head.Registry.Get(before.Key), renamed)
	}
	return c.head.Registry.Get(before.Key)
}

// clusterChange is nil for a cluster that stays as it is.
func (c *comparison) clusterChange(before, after *hub.Cluster, isEdited bool) *Cluster {
	isReplaced := c.trace.Unregisters(before.Key)
	areInRoster := before.Origin.Kind == hub.FromRoster && after.Origin.Kind == hub.FromRoster
	if areInRoster && !isEdited && !isReplaced {
		return nil
	}
	change := changedCluster(before, after)
	change.replaced = isReplaced
	if isReplaced && change.Change != Renamed { // which changes the Secret as a matter of course
		change.Details = append(change.Details, c.whyReplaced(before, after))
	}
	switch {
	case change.Change != Changed || len(change.Details) > 0:
	case isEdited:
		change.Details = []Detail{{Field: SettingsField}}
	default:
		return nil
	}
	return change
}

func changedCluster(before, after *hub.Cluster) *Cluster {
	c := &Cluster{Name: after.Key, Change: Changed, before: before, after: after}
	switch {
	case before.Key != after.Key:
		c.Change, c.Was = Renamed, before.Key
	case before.Address() != after.Address():
		c.Change, c.Details = Repointed, []Detail{detail(ServerField, serverOf(before), serverOf(after))}
	case before.Name.Text != after.Name.Text:
		c.Details = []Detail{detail(NameField, before.Name.Text, after.Name.Text)}
	}
	c.Details = append(c.Details, changedValues(LabelField, before.Labels, after.Labels)...)
	c.Details = append(c.Details, changedValues(AnnotationField, before.Annotations, after.Annotations)...)
	if before.Project.Text != after.Project.Text {
		c.Details = append(c.Details, detail(ProjectField, before.Project.Text, after.Project.Text))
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
	address := c.Address()
	if !address.IsStored() {
		return c.Server.Text
	}
	stored := address.Stored.Value()
	return strings.TrimRight(fmt.Sprintf("stored in %s at %s %s %s", stored.Store.Name, stored.Key, stored.Property, stored.Context), " ")
}

func detail(field ClusterField, from, to string) Detail {
	return Detail{Field: field, From: ifPresent(from, from != ""), To: ifPresent(to, to != "")}
}

func ifPresent(value string, isPresent bool) *string {
	if !isPresent {
		return nil
	}
	return &value
}

func changedValues(field ClusterField, before, after hub.Values) (details []Detail) {
	before, after = before.UsersOwn(), after.UsersOwn()
	for _, key := range lists.KeysOfBoth(before, after) {
		if before.Has(key) != after.Has(key) || before.Get(key) != after.Get(key) {
			details = append(details, Detail{field, key, ifPresent(before.Lookup(key)), ifPresent(after.Lookup(key))})
		}
	}
	return details
}

// whyReplaced returns the change that deletes the Secret of a cluster that the head has too. The handovers in
// docs/migration.md avoid it.
func (c *comparison) whyReplaced(before, after *hub.Cluster) Detail {
	for _, second := range c.base.SecondRegistrations {
		if second.Cluster.Key == before.Key {
			return detail(ParentField, holderOf(second.InTree), holderOf(after))
		}
	}
	switch {
	case after.Origin.Kind == hub.FromElsewhere:
		return detail(ManagedField, "true", "false")
	case before.Namespace != after.Namespace:
		return detail(NamespaceField, before.Namespace, after.Namespace)
	case before.SecretName != after.SecretName:
		return detail(SecretField, before.SecretName, after.SecretName)
	case before.Kind != after.Kind:
		return detail(KindField, before.Kind, after.Kind)
	case before.ID.Name != after.ID.Name:
		return detail(ExternalSecretField, before.ID.Name, after.ID.Name)
	case before.Origin.Kind == hub.FromRoster && after.Origin.Kind == hub.FromRoster:
		return detail(ParentField, "one Application", "another")
	}
	return detail(ParentField, holderOf(before), holderOf(after))
}

func holderOf(cluster *hub.Cluster) string {
	if cluster.Origin.Kind == hub.FromRoster {
		return "the roster"
	}
	return cmp.Or(cluster.ParentID().Name, cluster.Locate().File)
}
