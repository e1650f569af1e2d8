package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// pass is one run of every controller over a world.
type pass struct {
	*run
	*world
	end *pass // nil if this is a pass at the end

	written         map[*history][]version
	writtenClusters []*hub.Cluster
	syncs           map[hub.ID][]*syncResult // of each Application, from its resources at the start

	events          []*Event
	losses          map[lossKey]*Event
	deletions       map[*history]*Event // the surest, of each object
	unregistrations map[string]*Event   // the same, of each cluster's Secret

	owned         map[hub.ID][]*hub.Application // by their ApplicationSet
	targetsAt     map[hub.Address][]*Source
	wanted        parallel.Memo[hub.Address, claims]
	overLimit     []*history
	keepsChanging bool
}

type lossKey struct {
	Place
	application               hub.ID
	isUnreachable, isInternal bool
}

func (p *pass) isEnd() bool { return p.end == nil }

func (r *run) play(w *world, end *pass) *pass {
	p := &pass{
		run: r, world: w, end: end, written: make(map[*history][]version, len(r.order)), syncs: map[hub.ID][]*syncResult{},
		targetsAt: map[hub.Address][]*Source{},
		losses:    map[lossKey]*Event{}, deletions: map[*history]*Event{}, unregistrations: map[string]*Event{},
	}
	p.follow(slices.Concat(p.applyFromOutside(), p.syncAll(), p.generateAll(), p.resumeDeletions()))
	if p.isEnd() {
		p.follow(p.adoptions())
	}
	p.losses = nil // a trace keeps its passes, and no longer needs this
	return p
}

// follow records events, and then the events that they cause, until there are no more.
func (p *pass) follow(events []*Event) {
	for len(events) > 0 {
		parallel.Map(events, p.isTakenOver) // this renders what record asks for
		losses := lists.Filter(events, p.record)
		events = slices.Concat(parallel.Map(losses, p.consequences)...)
	}
}

// record works out how certain an event is. It reports whether that is a loss which is new, or surer than before.
func (p *pass) record(e *Event) bool {
	if !e.Loses() {
		if p.isEnd() {
			p.events = append(p.events, e)
		}
		return false
	}
	if p.isTakenOver(e) {
		e.Doubt = cmp.Or(e.Doubt, takeoverOf(e))
	}
	if e.By != nil {
		e.Certainty, e.Unless = e.By.Certainty, cmp.Or(e.Unless, e.By.Unless)
	}
	switch {
	case e.Unless != "":
		e.Certainty = Unverified
	case e.Doubt != "" || !p.isEnd():
		e.Certainty = max(e.Certainty, Possible)
	}
	key := lossKey{e.Place, e.Application, e.isUnreachable, e.IsInternal}
	if !e.isSurerThan(p.losses[key]) {
		return false
	}
	p.losses[key], p.events = e, append(p.events, e)
	if h := p.objectOf(e); h != nil && e.isSurerThan(p.deletions[h]) {
		p.deletions[h] = e
	}
	if c := p.clusterOf(e); c != nil {
		p.unregister(c, e)
	}
	return true
}

func (e *Event) isSurerThan(other *Event) bool { return other == nil || e.Certainty < other.Certainty }

func (p *pass) unregister(c *hub.Cluster, e *Event) {
	if e.isSurerThan(p.unregistrations[c.Key]) {
		p.unregistrations[c.Key] = e
	}
}

// objectOf returns the Application or the ApplicationSet that an event deletes, or nil.
func (p *pass) objectOf(e *Event) *history {
	h := p.objects[hub.IDOf(e.ResourceKey)]
	if h == nil || !e.onHub || e.Action == Detach || e.Group != argocd.Group {
		return nil
	}
	// What a root applied once belongs to the parent that has synced it since.
	isParents := e.Application == rootsID && h.start.exists() && h.start.node().Origin.Kind != hub.FromRoot && h.inHead.exists()
	isCreatedLater := !h.start.exists() && (p.isEnd() || p.end.last(h).exists())
	if isParents || isCreatedLater {
		return nil
	}
	return h
}

// clusterOf returns the cluster whose Secret an event deletes, or nil.
func (p *pass) clusterOf(e *Event) *hub.Cluster {
	c := p.registrations[hub.IDOf(e.ResourceKey)]
	if c == nil || !e.onHub || e.Action == Detach || !c.OwnsSecret || e.orphans && c.Kind != "Secret" {
		return nil
	}
	return c
}

// isTakenOver reports a deletion that is a race, because something else wants the object at the end.
func (p *pass) isTakenOver(e *Event) bool {
	if !p.isEnd() || !e.Loses() {
		return false
	}
	if h := p.objectOf(e); h != nil {
		return (e.yields || e.By != nil && e.By.Action == Finalize) && len(p.written[h]) > 0
	}
	return e.yields && p.matters(e) && p.wantedAt(e.Cluster).hasOther(e.ResourceKey, e.Application)
}

func takeoverOf(e *Event) Reason {
	if e.onHub && e.Group == argocd.Group && (e.Kind == argocd.KindApplication || e.Kind == argocd.KindApplicationSet) {
		return MovesToOtherParent
	}
	return HeldByOtherApplication
}

// wantedAt returns the Applications that sync each resource of a cluster at the end.
func (p *pass) wantedAt(cluster hub.Address) claims {
	return p.wanted.Get(cluster, func() claims { return claimsOf(p.targetsAt[cluster]) })
}

// write gives an object a version.
func (p *pass) write(v version) {
	h := p.historyOf(v.node().ID)
	p.written[h] = append(p.written[h], h.intern(v))
}

// writeCluster also deletes the old Secret, if the registration starts to create another.
func (p *pass) writeCluster(c *hub.Cluster) {
	p.writtenClusters = append(p.writtenClusters, c)
	if old := p.registrations[c.ID]; old != nil && old.SecretName != c.SecretName && old.OwnsSecret {
		p.replaceSecret(old)
	}
}

func (p *pass) replaceSecret(old *hub.Cluster) {
	e := &Event{Action: Delete}
	if !p.isEnd() {
		e.Certainty = Possible
	}
	p.unregister(old, e)
}

// resumeDeletions returns the deletions that have begun on the live hub, and that no pause holds up any longer.
func (p *pass) resumeDeletions() (events []*Event) {
	if p.start.live == nil || !p.isEnd() {
		return nil
	}
	for _, h := range p.order {
		actual := p.start.live[h.ID]
		if actual == nil || actual.DeletionTimestamp == nil || h.start.application == nil {
			continue
		}
		a := cmp.Or(p.last(h).application, h.start.application)
		if !a.IsPaused() && !p.lastClusters().DeploysTo(a).IsPaused() {
			events = append(events, deletionOf(h.ID, destroy(DeletionResumes), nil))
		}
	}
	return events
}

// deletionOf is the deletion of an Application by something other than its parent's sync.
func deletionOf(id hub.ID, r ruling, by *Event) *Event {
	key := kube.ResourceKey{GroupKind: kube.GroupKind{Group: argocd.Group, Kind: id.Kind}, Namespace: id.Namespace, Name: id.Name}
	e := Event{Place: Place{hub.Local.Address(), key}, By: by, IsInternal: true, onHub: true}.with(r)
	return &e
}
