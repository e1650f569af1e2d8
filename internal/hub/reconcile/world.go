package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// world is the versions that the hub's objects have in one pass.
type world struct {
	versions [][]version // by the index of their history
	// registries are the sets of clusters that the controllers can see, from the start's to the end's.
	registries []*hub.Registry
	settings   []*argocd.Settings
	// passing are the versions of clusters that neither the start nor the end has.
	passing []*hub.Cluster
	// unregistered has the deletion of each cluster Secret that can be missing for a while, and is there at the end.
	unregistered map[string]*Event
}

func (w *world) of(h *history) []version {
	if h.index >= len(w.versions) {
		return nil
	}
	return w.versions[h.index]
}

// last returns an object's version in the world at the end, where it has at most one.
func (w *world) last(h *history) version { return cmp.Or(w.of(h)...) }

func (w *world) lastClusters() *hub.Registry { return w.registries[len(w.registries)-1] }

func (w *world) equal(other *world) bool {
	for i := range max(len(w.versions), len(other.versions)) {
		if h := (&history{index: i}); !slices.Equal(w.of(h), other.of(h)) {
			return false
		}
	}
	sameClusters := func(a, b *hub.Registry) bool { return a == b || slices.Equal(a.Clusters, b.Clusters) }
	sameCertainty := func(a, b *Event) bool { return a.Certainty == b.Certainty }
	return slices.EqualFunc(w.registries, other.registries, sameClusters) && maps.EqualFunc(w.unregistered, other.unregistered, sameCertainty)
}

func (r *run) worldOfHead() *world {
	w := r.worldAtTheEnd(r.head.Registry)
	for i, h := range r.order {
		if v := h.inHead; v.exists() && (v.set != nil || !v.application.Invalid) {
			w.versions[i] = []version{v}
		}
	}
	return w
}

func (r *run) worldAtTheEnd(clusters *hub.Registry) *world {
	return &world{
		versions: make([][]version, len(r.order)), registries: []*hub.Registry{clusters}, settings: []*argocd.Settings{r.head.Settings},
	}
}

// worldAtTheEnd has what the pass wrote, and what it left in place.
func (p *pass) worldAtTheEnd() *world {
	w := p.run.worldAtTheEnd(p.clustersAtTheEnd())
	for i, h := range p.order {
		written, deletion := p.written[h], p.deletions[h]
		// An Application that brings about its own deletion has to run for that.
		isGone := isReal(deletion) && deletion.Root().Application != h.ID
		switch {
		case slices.Contains(written, h.inHead):
			w.versions[i] = []version{h.inHead}
		case len(written) > 0:
			w.versions[i] = written[:1]
		case h.first.exists() && !isGone:
			w.versions[i] = []version{h.first}
		}
	}
	return w
}

func (p *pass) clustersAtTheEnd() *hub.Registry {
	var clusters []*hub.Cluster
	keys, secrets := map[string]bool{}, map[string]bool{}
	add := func(c *hub.Cluster) {
		if !keys[c.Key] && !secrets[c.SecretName] {
			clusters, keys[c.Key], secrets[c.SecretName] = append(clusters, c), true, true
		}
	}
	for _, c := range p.writtenClusters {
		if inHead := p.head.Registry.Get(c.Key); inHead != nil && inHead.ID == c.ID {
			c = inHead
		}
		add(c)
	}
	for _, c := range p.start.Clusters.Clusters {
		if !isReal(p.unregistrations[c.Key]) && c.Origin.Kind != hub.FromElsewhere {
			add(c)
		}
	}
	last := p.lastClusters()
	isNew := func(c *hub.Cluster) bool { return last.Get(c.Key) != c }
	if len(clusters) == len(last.Clusters) && !slices.ContainsFunc(clusters, isNew) {
		return last
	}
	return hub.NewRegistry(clusters)
}

// worldOfBoth has each object's first version, and then its last.
func (r *run) worldOfBoth(end *world) *world {
	w := &world{versions: make([][]version, len(r.order)), settings: end.settings}
	w.registries = slices.Compact([]*hub.Registry{r.startClusters, end.lastClusters()})
	if !r.start.Settings.Equal(r.head.Settings) {
		w.settings = []*argocd.Settings{r.start.Settings, r.head.Settings}
	}
	for i, h := range r.order {
		w.versions[i] = end.of(h)
		if h.first.exists() && h.first != end.last(h) {
			w.versions[i] = slices.Concat([]version{h.first}, end.of(h))
		}
	}
	return w
}

// widerWorld adds what the pass wrote to its world.
func (p *pass) widerWorld() *world {
	w := &world{versions: make([][]version, len(p.order)), settings: p.settings, passing: p.passing, unregistered: maps.Clone(p.unregistrations)}
	for i, h := range p.order {
		w.versions[i] = p.of(h)
		for _, v := range p.written[h] {
			switch {
			case slices.Contains(w.versions[i], v):
			case len(w.versions[i]) == limit.Versions || len(p.order) > len(p.end.versions)+limit.TreeSize:
				p.overLimit = append(p.overLimit, h)
			default:
				w.versions[i] = append(slices.Clip(w.versions[i]), v)
			}
		}
	}
	last := p.lastClusters()
	maps.DeleteFunc(w.unregistered, func(cluster string, _ *Event) bool { return last.Get(cluster) == nil })
	for _, c := range p.writtenClusters {
		isLike := func(other *hub.Cluster) bool { return other != nil && areAlike(c, other) }
		if !isLike(p.startClusters.Get(c.Key)) && !isLike(last.Get(c.Key)) && !slices.ContainsFunc(w.passing, isLike) {
			w.passing = append(slices.Clip(w.passing), c)
		}
	}
	between := registriesBetween(last, w.passing, w.unregistered)
	w.registries = slices.Compact(slices.Concat([]*hub.Registry{p.startClusters}, between, []*hub.Registry{last}))
	return w
}

// registriesBetween returns the last clusters with each passing version in place, and without those that can be
// missing. A generator makes each cluster's Applications by themselves, so these stand for every mix.
func registriesBetween(last *hub.Registry, passing []*hub.Cluster, missing map[string]*Event) (all []*hub.Registry) {
	var layers []map[string]*hub.Cluster
	for _, c := range passing {
		i := slices.IndexFunc(layers, func(layer map[string]*hub.Cluster) bool { return layer[c.Key] == nil })
		if i < 0 {
			i, layers = len(layers), append(layers, map[string]*hub.Cluster{})
		}
		layers[i][c.Key] = c
	}
	for _, layer := range layers {
		others := lists.Filter(last.Clusters, func(c *hub.Cluster) bool { return layer[c.Key] == nil })
		all = append(all, hub.NewRegistry(slices.AppendSeq(others, maps.Values(layer))))
	}
	present := lists.Filter(last.Clusters, func(c *hub.Cluster) bool { return missing[c.Key] == nil })
	if len(present) < len(last.Clusters) {
		all = append(all, hub.NewRegistry(present))
	}
	return all
}
