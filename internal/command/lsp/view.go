package lsp

import (
	"cmp"
	"context"
	"path"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// view is what a request about one document is answered from.
type view struct {
	*document
	name string // in the repository

	hub      *tree.Revision // of the last good check: the hub that has the document
	fleet    *fleet.Fleet   // that hub's entries, as they are now
	clusters *hub.Registry  // as they are now

	isRoster, isIncluded bool
	isStale              bool // the newest text has an error, so hub is of an earlier one
}

// withView waits for a stage of the newest check, while the server goes on. It returns nil if no roster has the document.
func (s *server) withView(ctx context.Context, file uri.URI, stage func(*check) chan struct{}, answer func(view) any) any {
	s.mutex.Lock()
	d := s.documents[realPath(file)]
	p := s.projectOf(d)
	if p == nil {
		s.mutex.Unlock()
		return nil
	}
	ready := stage(p.newest)
	if p.lastGood == nil {
		ready = p.newest.finished
	}
	s.mutex.Unlock()

	jsonrpc2.Async(ctx)
	<-ready
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if p.lastGood == nil {
		return nil
	}
	return answer(p.view(d))
}

func (p *project) view(d *document) view {
	name, _ := p.nameOf(d.path)
	hasDocument := func(each *tree.Revision) bool {
		isHere := func(node *hub.Node) bool { return node.Locate("metadata", "name").File == name }
		return slices.ContainsFunc(each.ApplicationSets, func(appSet *hub.ApplicationSet) bool {
			return isHere(&appSet.Node)
		})
	}
	good := p.lastGood.roster
	v := view{
		document: d, name: name, hub: cmp.Or(lists.Find(good.Chosen, hasDocument), good.Revision), isRoster: name == p.file,
	}
	if v.isRoster {
		v.hub = good.Revision
	}
	v.fleet, v.clusters, v.isStale = v.hub.Fleet, v.hub.Registry, p.newest != p.lastGood
	if v.hub == good.Revision && (p.parsed != good.Fleet || !p.lastGood.isGood) {
		v.fleet, v.clusters = p.parsed, withEntries(v.clusters, p.parsed)
	}
	v.isIncluded = !v.isRoster && includes(v.fleet, name)
	return v
}

// includes reports whether a roster takes clusters from a file, which may have none yet.
func includes(f *fleet.Fleet, name string) bool {
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Join(source.EscapeGlob(path.Dir(f.File)), pattern), name)
	}
	isWrittenThere := func(c *fleet.Cluster) bool { return c.Source.Locate("name").File == name } // through a symlink
	return slices.ContainsFunc(f.Include, matches) || slices.ContainsFunc(f.Clusters, isWrittenThere)
}

// withEntries replaces the roster's clusters with those of a newer roster, which need not be valid.
func withEntries(registry *hub.Registry, f *fleet.Fleet) *hub.Registry {
	entries := lists.Map(f.Clusters, func(entry *fleet.Cluster) *hub.Cluster {
		return hub.UnmanagedCluster(entry, f.Namespace)
	})
	ofTree := lists.Filter(registry.Clusters, func(c *hub.Cluster) bool { return c.Entry == nil })
	return hub.NewRegistry(slices.Concat(entries, ofTree))
}

func (v view) controller() appset.Controller { return v.hub.Controller(v.clusters) }

// isApplicationSet reports a document that is a hand-written ApplicationSet, whether or not the tree has it yet.
func isApplicationSet(document *source.Node) bool {
	return document.Get("kind").Text() == argocd.KindApplicationSet
}

// applicationSet returns an ApplicationSet with a spec, to ask the controller about.
func (v view) applicationSet(spec object.Object) *hub.ApplicationSet {
	origin := hub.Origin{Kind: hub.FromFile, Locator: &source.Node{}}
	return hub.NewApplicationSet(object.Object{"spec": spec}, v.fleet.Namespace, origin)
}

// entryOf returns the roster's ApplicationSet for its node, or nil.
func (v view) entryOf(node *source.Node) *fleet.ApplicationSet {
	return lists.Find(v.fleet.ApplicationSets, func(appSet *fleet.ApplicationSet) bool {
		return appSet.Name == node.Get("name").Text()
	})
}
