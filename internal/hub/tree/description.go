package tree

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/repo"
)

// description is the part of another revision's roster that only describes the hub: its roots, its settings, and the
// clusters that other tools register. Editing that changes nothing that runs.
type description struct {
	of     *Revision
	folder string // that its patterns start from, in the revision that is described
}

// Change is the two revisions of a diff.
type Change struct {
	Base, Head *Revision
	// IsCopy is set where the base is a copy of the roster's folder, so that each roster's patterns start at its own.
	IsCopy bool
}

// DescriptionEdits names the keys of the roster in which the two revisions describe the hub differently.
func (c Change) DescriptionEdits() []string {
	base, head := c.Base.written, c.Head.written
	if base == nil || head == nil {
		return nil
	}
	baseFolder, headFolder := c.description(c.Base, c.Head).folder, path.Dir(head.File)
	samePattern := func(a, b string) bool { return path.Join(baseFolder, a) == path.Join(headFolder, b) }
	sameRoot := func(a, b fleet.Root) bool {
		return object.Equal(a.Source, b.Source) && (a.Source != nil || samePattern(a.Pattern, b.Pattern))
	}
	sameRoots := func(key string) bool {
		return slices.EqualFunc(rootsUnder(base.Roots, key), rootsUnder(head.Roots, key), sameRoot)
	}
	isSame := map[string]bool{
		"roots": sameRoots("roots"), "existingApplicationSets": sameRoots("existingApplicationSets"),

		"notDeployed":    slices.EqualFunc(base.NotDeployed, head.NotDeployed, samePattern),
		"repository":     sameRepository(base.Repository, head.Repository),
		"plugins":        maps.Equal(base.Plugins, head.Plugins),
		"argocdVersion":  base.ArgoCD == head.ArgoCD && base.ArgoCDIsStated == head.ArgoCDIsStated,
		"argocdSettings": maps.Equal(base.ArgoCDSettings, head.ArgoCDSettings) && (base.ArgoCDSettings == nil) == (head.ArgoCDSettings == nil),
		"protect":        slices.Equal(base.Protect, head.Protect),
		"fieldRules":     reflect.DeepEqual(base.FieldRules, head.FieldRules),
		"syncDelay":      base.SyncDelay == head.SyncDelay,
		"namespace":      base.Namespace == head.Namespace || c.emitsObjects(),
		"clusters":       sameUnmanaged(onlyDescribed(base, head), onlyDescribed(head, base)) && sameCapabilities(base, head),
	}
	return lists.Filter(slices.Sorted(maps.Keys(isSame)), func(key string) bool { return !isSame[key] })
}

func sameRepository(a, b fleet.Repository) bool {
	return a.URL == b.URL && a.Revision == b.Revision && slices.Equal(a.Aliases, b.Aliases)
}

func (c Change) emitsObjects() bool { return len(c.Base.Manifests)+len(c.Head.Manifests) > 0 }

// onlyDescribed returns a roster's unmanaged clusters, apart from those that the other registers. Taking a cluster
// over, or handing it over, is a change to the hub.
func onlyDescribed(f, other *fleet.Fleet) []*fleet.Cluster {
	registered := map[string]bool{}
	for _, c := range other.Clusters {
		if !c.Unmanaged {
			registered["name "+c.Name], registered["Secret "+c.SecretName] = true, true
			registered["server "+c.Server.Text] = c.Server.Text != ""
		}
	}
	return lists.Filter(f.Clusters, func(c *fleet.Cluster) bool {
		return c.Unmanaged && !registered["name "+c.Name] && !registered["Secret "+c.SecretName] && !registered["server "+c.Server.Text]
	})
}

func sameUnmanaged(before, after []*fleet.Cluster) bool {
	return slices.EqualFunc(before, after, func(a, b *fleet.Cluster) bool {
		old, updated := hub.UnmanagedCluster(a, ""), hub.UnmanagedCluster(b, "")
		sameScope := old.Namespaces == updated.Namespaces && old.ClusterResources == updated.ClusterResources
		sameValues := maps.Equal(old.Labels.Texts(), updated.Labels.Texts()) && maps.Equal(old.Annotations.Texts(), updated.Annotations.Texts())
		sameIdentity := a.Name == b.Name && a.SecretName == b.SecretName && old.Address() == updated.Address()
		return sameIdentity && a.Project == b.Project && sameScope && sameValues
	})
}

func sameCapabilities(base, head *fleet.Fleet) bool {
	before := entriesByName(base)
	return !slices.ContainsFunc(head.Clusters, func(c *fleet.Cluster) bool {
		old := before[c.Name]
		return old != nil && (old.KubeVersion != c.KubeVersion || !slices.Equal(old.APIVersions, c.APIVersions))
	})
}

func entriesByName(f *fleet.Fleet) map[string]*fleet.Cluster {
	return lists.KeyBy(f.Clusters, func(c *fleet.Cluster) string { return c.Name })
}

// UnderEachDescription returns an evaluated change under the head's description of the hub, and last under the base's
// if that differs. Where the hub or the clusters themselves may change, it starts with a change that shows the effect of
// that. Another release of Argo CD or new capabilities rehearse an upgrade. With isRegisteredToo, the change also edits
// what registers unmanaged clusters.
func (c Change) UnderEachDescription(ctx context.Context, isRegisteredToo bool) ([]Change, error) {
	if !c.Base.Valid() {
		return []Change{c}, nil
	}
	if len(c.DescriptionEdits()) == 0 {
		aligned, err := c.withOneRelease(ctx)
		return []Change{aligned}, err
	}
	underHeads, underBases, ofClusters := c, c, c
	underHeads.Base, underBases.Head = c.describedBy(c.Head, c.Base), c.describedBy(c.Base, c.Head)
	changes := []Change{underHeads, underBases}

	base, head := c.Base.Fleet, c.Head.Fleet
	isRelabelled := !sameUnmanaged(onlyDescribed(base, head), onlyDescribed(head, base)) && isRegisteredToo
	isUpgraded := c.changesRelease()
	if isRelabelled || isUpgraded || !sameCapabilities(base, head) {
		ofClusters.Base = c.describedBy(c.Head, c.Base)
		ofClusters.Base.capabilities = entriesByName(base)
		if isUpgraded {
			ofClusters.Base.Fleet.ArgoCD = base.ArgoCD
		}
		if isRelabelled {
			ofClusters.Base.Fleet.Clusters = base.Clusters
		}
		changes = slices.Insert(changes, 0, ofClusters)
	}
	for _, change := range changes[:len(changes)-1] {
		if err := change.Base.Evaluate(ctx, c.Base.walk.options); err != nil {
			return nil, err
		}
	}
	return changes, underBases.Head.Evaluate(ctx, c.Head.walk.options)
}

// withOneRelease is for a change after which the tree starts or stops to show Argo CD's release, as when an image is
// pinned by its digest. That is no upgrade, so the base is evaluated for the head's release.
func (c Change) withOneRelease(ctx context.Context) (Change, error) {
	before, after := c.Base.Settings, c.Head.Settings
	if c.Base.written == nil || c.Head.written == nil || before.KnowsRelease == after.KnowsRelease || before.Release == after.Release {
		return c, nil
	}
	options := c.Base.walk.options
	c.Base = c.describedBy(c.Head, c.Base)
	c.Base.imageRelease = &after.InTree.Release
	return c, c.Base.Evaluate(ctx, options)
}

// changesRelease takes a higher argocdVersion to be an upgrade. A lower one only corrects the description, unless Argo CD's
// image in the tree changes too.
func (c Change) changesRelease() bool {
	base, head := c.Base.Fleet, c.Head.Fleet
	if !base.ArgoCDIsStated || !head.ArgoCDIsStated || base.ArgoCD == head.ArgoCD {
		return false
	}
	from, to := base.ArgoCD, head.ArgoCD
	isHigher := cmp.Or(cmp.Compare(to.Major, from.Major), cmp.Compare(to.Minor, from.Minor), cmp.Compare(to.Patch, from.Patch)) > 0
	return isHigher || c.Base.Settings.InTree.Release != c.Head.Settings.InTree.Release
}

func (c Change) description(of, described *Revision) *description {
	if c.IsCopy {
		return &description{of: of, folder: path.Dir(described.Fleet.File)}
	}
	return &description{of: of, folder: path.Dir(of.Fleet.File)}
}

// describedBy returns a revision with its own files and emitted objects, and the other's description of the hub.
func (c Change) describedBy(other, r *Revision) *Revision {
	f := *r.Fleet
	takeSettings(&f, other.Fleet)
	f.Repository.Path = r.Fleet.Repository.Path
	if !c.emitsObjects() {
		f.Namespace = other.Fleet.Namespace
	}
	isDropped := lists.SetOf(onlyDescribed(r.Fleet, other.Fleet))
	kept := lists.Filter(f.Clusters, func(cluster *fleet.Cluster) bool { return !isDropped[cluster] })
	f.Clusters = slices.Concat(kept, onlyDescribed(other.Fleet, r.Fleet))

	described := r.Blank()
	described.Result, described.isOtherHub = &generator.Result{Fleet: &f, Manifests: r.Manifests}, r.isOtherHub
	described.written, described.description, described.capabilities = r.written, c.description(other, r), entriesByName(other.Fleet)
	return described
}

func takeSettings(f, from *fleet.Fleet) {
	f.Roots, f.NotDeployed, f.Protect = from.Roots, from.NotDeployed, from.Protect
	f.Repository, f.ArgoCDSettings = from.Repository, from.ArgoCDSettings
	f.SyncDelay, f.FieldRules, f.Plugins = from.SyncDelay, from.FieldRules, from.Plugins
	f.ArgoCD, f.ArgoCDIsStated = from.ArgoCD, from.ArgoCDIsStated
}

// Adopt gives a revision without a roster another's description of the hub, and none of its objects. It then shows
// the hub as it is without Roster.
func (r *Revision) Adopt(other *Revision) {
	r.Fleet = &fleet.Fleet{File: other.Fleet.File, Namespace: other.Fleet.Namespace, Source: other.Fleet.Source, HubName: other.Fleet.HubName}
	r.isOtherHub = other.isOtherHub
	takeSettings(r.Fleet, other.Fleet)
	r.Repository.Identify = other.Repository.Identify
	r.description = &description{of: other, folder: path.Dir(other.Fleet.File)}
	r.adopted = hub.UnmanagedClusters(other.Fleet)
}

// patternFolder is where the patterns of roots and notDeployed start.
func (r *Revision) patternFolder() string {
	if r.description != nil {
		return r.description.folder
	}
	return path.Dir(r.Fleet.File)
}

// rootLists returns the roots to follow. Under another description, a revision keeps those of its own roots that
// read a file which the other lacks. Otherwise moving a root would look like deleting all its objects.
func (r *Revision) rootLists() []rootList {
	all := []rootList{{folder: r.patternFolder(), roots: r.Fleet.Roots, isRequired: r.description == nil}}
	if r.description == nil || r.written == nil {
		return all
	}
	isOnlyHere := func(file string) bool {
		_, err := fs.Lstat(r.description.of.Repository.FS, file)
		return err != nil
	}
	counts := func(files ...string) bool { return slices.ContainsFunc(files, isOnlyHere) }
	return append(all, rootList{folder: path.Dir(r.written.File), roots: r.written.Roots, counts: counts})
}

// IsNotDeployed reports whether the roster says that nothing deploys a file.
func (r *Revision) IsNotDeployed(file string) bool {
	return slices.ContainsFunc(r.Fleet.NotDeployed, func(pattern string) bool { return matchesFrom(r.patternFolder(), pattern, file) })
}

// matchesFrom takes a pattern that starts at a folder. One that matches a folder stands for all the files in it.
func matchesFrom(folder, pattern, file string) bool {
	full := path.Join(source.EscapeGlob(folder), pattern)
	return doublestar.MatchUnvalidated(full, file) || doublestar.MatchUnvalidated(full+"/**", file)
}

// checkNotDeployed only warns, since a pattern that matches nothing lets nothing pass.
func (r *Revision) checkNotDeployed() {
	var found finding.List
	onDisk := repo.FromFS(r.Repository.FS)
	for i, pattern := range r.Fleet.NotDeployed {
		files, _ := onDisk.Files() // a folder that cannot be listed is reported where it is read
		if !slices.ContainsFunc(files, func(file string) bool { return matchesFrom(r.patternFolder(), pattern, file) }) {
			found.Add(finding.NoMatch, r.Fleet.Source.Locate("notDeployed", strconv.Itoa(i)), "%q matches no file", pattern).
				Hint("patterns start at the roster's folder and use forward slashes; * stays within a folder and ** crosses folders")
		}
	}
	r.found = append(r.found, found.AsWarnings()...)
}
