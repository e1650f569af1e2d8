// Package failover moves active from one cluster to another in a roster's files, and changes nothing else in them.
package failover

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Failover is a change that has been worked out, and not yet written.
type Failover struct {
	From     string
	Files    []safefile.File
	After    *tree.Revision
	Plan     *plan.Plan // nil when the roster would be invalid afterwards
	Warnings []string
}

// Prepare works out the failover of a valid, evaluated roster. It returns nil if that cluster is active already.
func Prepare(
	ctx context.Context, w workspace.Workspace, before *tree.Revision, to string, options generator.Options,
) (*Failover, error) {
	target, from, err := choose(before.Fleet, to)
	if err != nil || target == from {
		return nil, err
	}
	edited := map[string][]byte{}
	for _, c := range []*fleet.Cluster{from, target} {
		file, data, err := setActive(before.Repository.WithContent(edited).FS, c, c == target)
		if err != nil {
			return nil, err
		}
		edited[file] = data
	}
	f := &Failover{From: from.Name}
	f.After, err = tree.Generate(before.Repository.WithContent(edited), w.File, options, before.Session)
	if err != nil {
		return nil, err
	}
	// An anchor on an edited entry could have carried the change to a third cluster.
	changedAsIntended := func(old, now *fleet.Cluster) bool {
		shouldBeActive := old == target || old.Active && old != from
		return now.Active == shouldBeActive && maps.Equal(old.Labels, now.Labels) && old.InCluster() == now.InCluster()
	}
	if f.After.Fleet == nil || !slices.EqualFunc(before.Fleet.Clusters, f.After.Fleet.Clusters, changedAsIntended) {
		return nil, byHand(target)
	}
	if err := f.After.Evaluate(ctx, tree.Options{}); err != nil || !f.After.Valid() {
		return f, err
	}
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		f.Files = append(f.Files, safefile.File{Path: filepath.Join(w.Root, name), Content: edited[name]})
	}
	f.Plan, err = plan.Make(ctx, plan.Request{Changes: []tree.Change{{Base: before, Head: f.After}}, Now: time.Now()})
	if err != nil {
		return nil, err
	}
	f.Warnings = warnings(before, f.Plan)
	return f, nil
}

func choose(f *fleet.Fleet, to string) (target, from *fleet.Cluster, err error) {
	hubs := lists.Filter(f.Clusters, func(c *fleet.Cluster) bool { return argocd.CanBeHub(f, c) })
	candidates := lists.Map(hubs, func(c *fleet.Cluster) string { return c.Name })
	if !slices.Contains(candidates, to) {
		return nil, nil, fmt.Errorf("%q is not a cluster of a single-active purpose; %s", to,
			finding.Suggestion(to, "Valid names", candidates))
	}
	target = f.Cluster(to)
	// The roster is valid, so there is exactly one.
	from = lists.Find(f.Clusters, func(c *fleet.Cluster) bool { return c.Purpose == target.Purpose && c.Active })
	return target, from, nil
}

func byHand(c *fleet.Cluster) error {
	return fmt.Errorf("cannot change active for %s at %s and nothing else, so no file was changed; edit it by hand",
		c.Name, c.Source.Locate("active"))
}

// setActive returns the file that has a cluster's entry, and its content with the entry edited.
func setActive(files fs.FS, c *fleet.Cluster, active bool) (file string, data []byte, err error) {
	file, err = source.RealPath(files, c.Source.Locate().File)
	if err != nil {
		return "", nil, err
	}
	data, err = source.ReadFile(files, file)
	if err != nil {
		return "", nil, err
	}
	data, ok := withActive(file, data, c.Name, active)
	if !ok {
		return "", nil, byHand(c)
	}
	return file, data, nil
}

func warnings(before *tree.Revision, p *plan.Plan) (all []string) {
	for _, change := range p.Applications {
		if change.Change != plan.Delete || change.Stays {
			continue
		}
		deleted := lists.Find(before.Applications, func(a *hub.Application) bool { return a.Name == change.Name })
		if deploysRoster(before, deleted) {
			all = append(all, fmt.Sprintf("ApplicationSet %s would remove %s, which deploys Roster itself, from %s. "+
				"That hub would stop following git, and could never become a standby or take over again: "+
				"select every hub in that ApplicationSet.", change.ApplicationSet, change.Name, change.Cluster))
		}
	}
	oneArgoCD := before.Fleet.Hub == "" && argocd.HasInClusterEntry(before.Fleet)
	if !oneArgoCD && !argocd.SkipReconcile.In(before.Fleet.ArgoCD) {
		all = append(all, "before 3.4, an Argo CD on the old hub cannot become a standby. Stop it by hand.")
	}
	return all
}

// deploysRoster reports an Application that syncs the roster through the plugin, or syncs the roster's folder.
func deploysRoster(r *tree.Revision, a *hub.Application) bool {
	return slices.ContainsFunc(a.Spec().AllSources(), func(from argocd.Source) bool {
		usesPlugin := from.Plugin != nil && strings.HasPrefix(from.Plugin.Name, argocd.PluginName)
		syncsFolder := from.Path != "" && path.Clean(from.Path) == r.Fleet.Repository.Path
		return from.Plugin.Parameter("chart") == "" && (usesPlugin || syncsFolder)
	})
}
