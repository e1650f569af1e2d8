package tree

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/wrapper"
	"github.com/argocd-roster/roster/internal/repo/download"
)

// files is what has been worked out from one revision's files. Every hub and every description of a hub shares it.
type files struct {
	caches       parallel.Memo[cacheKey, *reposerver.Cache]
	objects      parallel.Memo[string, map[[2]string]*source.Node] // of each file, by kind and name
	findWrappers sync.Once
	wrappers     *wrapper.Set
	fleet        *Revision // set where the roster is in another repository
}

// cacheKey is all that decides where a kustomization's remote bases and a chart's dependencies come from.
type cacheKey struct {
	downloads            *download.Client
	repository, branches string
	hidesUnmerged        bool
}

func (r *Revision) cache(options Options) *reposerver.Cache {
	key := cacheKey{options.Downloads, fmt.Sprint(r.ownRepository()), fmt.Sprint(options.Branches), options.IsUnmerged != nil}
	return r.files.caches.Get(key, func() *reposerver.Cache { return &reposerver.Cache{} })
}

// Blank returns a revision with the same files, and no roster.
func (r *Revision) Blank() *Revision {
	other := Empty(r.Session)
	other.Repository, other.files = r.Repository, r.files
	return other
}

// Describing returns a revision with the same files, for a hub to which Roster emits nothing.
func (r *Revision) Describing(f *fleet.Fleet) *Revision {
	other := r.Blank()
	other.Fleet, other.written = f, f
	return other
}

func (r *Revision) otherHub(f *fleet.Fleet) *Revision {
	other := r.Describing(f)
	other.isOtherHub = true
	return other
}

// Hubs returns the revision, and then one for each of its otherHubs. Each is evaluated by itself.
func (r *Revision) Hubs() []*Revision { return append([]*Revision{r}, r.otherHubs...) }

// OtherHub returns the entry of otherHubs that has a name, or nil.
func (r *Revision) OtherHub(name string) *Revision {
	return lists.Find(r.otherHubs, func(other *Revision) bool { return other.Fleet.HubName == name })
}

// EvaluateHubs evaluates each hub.
func (r *Revision) EvaluateHubs(ctx context.Context, options Options) error {
	_, err := parallel.Try(r.Hubs(), func(each *Revision) (struct{}, error) { return struct{}{}, each.Evaluate(ctx, options) })
	return err
}

// FindingsOf joins the findings of some hubs. One that several have is there once.
func FindingsOf(hubs []*Revision) []diag.Finding {
	if len(hubs) == 1 {
		return hubs[0].Findings
	}
	all := lists.FlatMap(hubs, func(each *Revision) []diag.Finding { return each.Findings })
	return lists.UniqueBy(all, func(f diag.Finding) [3]string { return [3]string{f.Position.String(), f.Rule, f.Message} })
}

// wrapperOf takes the roster's word for a plugin, and failing that its definition in the repository.
func (r *Revision) wrapperOf(name string, suggested wrapper.Tool) wrapper.Wrapper {
	if declared, isDeclared := r.Fleet.Plugins[name]; isDeclared {
		return wrapper.Declared(declared)
	}
	r.files.findWrappers.Do(func() {
		holder := cmp.Or(r.files.fleet, r).Repository
		names, _ := holder.Names() // without them, every plugin is unknown
		r.files.wrappers = wrapper.Find(holder.FS, names)
	})
	if name == "" {
		return r.files.wrappers.Discovered(suggested)
	}
	return r.files.wrappers.Named(name)
}

// IsWrapper reports a named plugin whose sources Roster can render.
func (r *Revision) IsWrapper(plugin *argocd.Plugin) bool {
	return plugin.Name != "" && plugin.Name != argocd.PluginName && r.wrapperOf(plugin.Name, "").Tool != ""
}
