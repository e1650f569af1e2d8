package plan

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// Cluster is a change to one registration.
type Cluster struct {
	Name    string   `json:"name"`
	Change  Change   `json:"change"`
	Was     string   `json:"was,omitempty"` // its name before a rename
	Details []string `json:"details,omitempty"`

	before, after *registry.Cluster
	visible       []string // the details that a generator can see
	replaced      string   // why its Secret is deleted and made anew
}

// Summary says what changes, without the cluster's name.
func (c *Cluster) Summary() string {
	if c.Change == Changed {
		return strings.Join(c.Details, ", ")
	}
	lead := map[Change]string{Renamed: "renamed from " + c.Was}[c.Change]
	return strings.Join(append([]string{cmp.Or(lead, string(c.Change))}, c.Details...), ", ")
}

type comparison struct {
	base, head *preview.Revision

	changes map[*registry.Cluster]*Cluster // by the cluster on either side
	added   []*registry.Cluster
}

// clusters lists the changes. Touched are the names of those whose objects differ.
func (c *comparison) clusters(touched map[string]bool) []*Cluster {
	heads := make(map[string]*registry.Cluster, len(c.head.Registry.Clusters))
	for _, cluster := range c.head.Registry.Clusters {
		heads[cluster.Entry()] = cluster
	}
	all := []*Cluster{}
	var removed []*registry.Cluster
	for _, before := range c.base.Registry.Clusters {
		after := heads[before.Entry()]
		if delete(heads, before.Entry()); after == nil {
			removed = append(removed, before)
		} else if touched[before.Entry()] {
			all = append(all, changed(before, after))
		}
	}
	newcomers := map[registry.Address]*registry.Cluster{}
	for _, after := range heads {
		newcomers[after.Address()] = after
	}
	for _, before := range removed {
		if after := newcomers[before.Address()]; after != nil {
			delete(heads, after.Entry())
			all = append(all, changed(before, after))
		} else {
			all = append(all, &Cluster{Name: before.Entry(), Change: Removed, before: before})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(heads)) {
		c.added, all = append(c.added, heads[name]), append(all, &Cluster{Name: name, Change: Added, after: heads[name]})
	}
	c.changes = map[*registry.Cluster]*Cluster{}
	for _, change := range all {
		c.changes[change.before], c.changes[change.after] = change, change
	}
	delete(c.changes, nil)
	order := []Change{Removed, Renamed, Repointed, Changed, Added}
	slices.SortFunc(all, func(a, b *Cluster) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Change), slices.Index(order, b.Change)), cmp.Compare(a.Name, b.Name))
	})
	return all
}

func changed(before, after *registry.Cluster) *Cluster {
	c := &Cluster{Name: after.Entry(), Change: Changed, before: before, after: after}
	switch {
	case before.Entry() != after.Entry():
		c.Change, c.Was = Renamed, before.Entry()
	case before.Address() != after.Address():
		c.Change, c.visible = Repointed, []string{arrow("server", serverOf(before), serverOf(after))}
	case before.Name != after.Name:
		c.visible = []string{arrow("name", before.Name, after.Name)}
	}
	c.visible = slices.Concat(c.visible, differences("label", before.Labels, after.Labels), differences("annotation", before.Annotations, after.Annotations))
	if before.Project != after.Project {
		c.visible = append(c.visible, arrow("project", before.Project, after.Project))
	}
	c.Details = slices.Clone(c.visible)
	if c.replaced = replacement(before, after); c.replaced != "" && c.Change != Renamed {
		c.Details = append(c.Details, c.replaced)
	}
	if old, current := before.Manifest.Cluster, after.Manifest.Cluster; c.Change != Renamed &&
		(!reflect.DeepEqual(old.Auth, current.Auth) || !reflect.DeepEqual(old.TLS, current.TLS)) {
		c.Details = append(c.Details, "its login changes")
	}
	if len(c.Details) == 0 && c.Change == Changed {
		c.Details = []string{"its settings change"}
	}
	return c
}

func serverOf(c *registry.Cluster) string {
	if stored := c.Address().Stored; unknown.In(c.Server) && stored.Key != "" {
		return strings.TrimRight(fmt.Sprintf("stored in %s at %s %s %s", stored.Store.Name, stored.Key, stored.Property, stored.Context), " ")
	}
	return c.Server
}

func arrow(what, from, to string) string {
	return fmt.Sprintf("%s %s → %s", what, cmp.Or(from, "(none)"), cmp.Or(to, "(none)"))
}

func differences(kind string, before, after map[string]string) (details []string) {
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		from, had := before[key]
		to, has := after[key]
		what := kind + " " + key
		if kind == "label" && key == fleet.PurposeLabel {
			what = key
		} else if kind == "label" && key == fleet.ActiveLabel {
			what = "active"
		}
		switch {
		case had == has && from == to, strings.HasPrefix(key, registry.ESOPrefix), key == "argocd.argoproj.io/sync-options":
		case !has:
			details = append(details, what+" removed")
		case !had:
			details = append(details, what+" added: "+shortened(to))
		default:
			details = append(details, arrow(what, shortened(from), shortened(to)))
		}
	}
	return details
}

func shortened(text string) string {
	const longest = 120
	if characters := []rune(text); len(characters) > longest {
		return string(characters[:longest]) + "…"
	}
	return text
}

// replacement says why the cluster's Secret would go away for a moment, or gives "". The handovers of
// docs/migration.md are the ways round it.
func replacement(before, after *registry.Cluster) string {
	old, current := before.Manifest, after.Manifest
	owns := cmp.Or(document.Get[string](old.Object(), "spec", "target", "creationPolicy"), "Owner") == "Owner"
	stays := registry.HasSyncOption(old.Object(), "Prune=false")
	switch {
	case old.Namespace != current.Namespace:
		return arrow("namespace", old.Namespace, current.Namespace)
	case before.SecretName != after.SecretName:
		return arrow("Secret", before.SecretName, after.SecretName)
	case old.Kind == "Secret" && current.Kind != "Secret" && !stays, old.Kind != "Secret" && current.Kind == "Secret" && owns:
		return arrow("kind", old.Kind, current.Kind)
	case old.Kind != "Secret" && old.Name != current.Name && owns:
		return arrow("ExternalSecret", old.Name, current.Name)
	}
	return ""
}

// notes are consequences that no single change shows.
func (c *comparison) notes() (notes []string) {
	for _, before := range c.base.Registry.Clusters {
		change := c.changes[before]
		if change == nil || change.after == nil || !slices.Contains(c.head.Fleet.SingleActive, before.Manifest.Cluster.Purpose) {
			continue
		}
		if before.Manifest.Cluster.Active && !change.after.Manifest.Cluster.Active {
			notes = append(notes, fmt.Sprintf("%s is no longer active. What was selected by active: true and is kept goes on running there, unmanaged. "+
				"To stop it instead, select every hub and scale by the active label.", before.Entry()))
		}
	}
	return notes
}
