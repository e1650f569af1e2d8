package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// State is a hub at one moment, from a revision or from the live hub. What its Applications have put on the clusters
// is rendered only where it is needed.
type State struct {
	Settings        *argocd.Settings
	Clusters        *hub.Registry
	ApplicationSets []*hub.ApplicationSet
	Applications    []*hub.Application
	// Time is when the merge happens. An approval of deletions that is older does not count.
	Time time.Time

	revision *tree.Revision
	live     map[hub.ID]*live.Object // nil unless it is from the live hub
}

// StateOf returns the hub that has applied an evaluated revision.
func StateOf(revision *tree.Revision, now time.Time) *State {
	return &State{
		Settings: revision.Settings, Clusters: revision.Registry, ApplicationSets: revision.ApplicationSets,
		Applications: revision.Applications, Time: now, revision: revision,
	}
}

// version is one form of an Application or of an ApplicationSet. At most one of the two is set.
type version struct {
	application *hub.Application
	set         *hub.ApplicationSet
}

func (v version) exists() bool { return v != version{} }

func (v version) isGenerated() bool {
	return v.application != nil && v.application.ApplicationSet != nil
}

func (v version) node() *hub.Node {
	if v.set != nil {
		return &v.set.Node
	}
	return &v.application.Node
}

// isLike reports whether the controllers do the same with two versions of one object.
func (v version) isLike(other version) bool {
	switch {
	case v == other:
		return true
	case !v.exists() || !other.exists():
		return false
	case v.set != nil:
		return v.set.Failed == other.set.Failed && object.Equal(v.set.Object, other.set.Object)
	}
	a, b := v.application, other.application
	hasSameOwner := a.ApplicationSetName() == b.ApplicationSetName() && isRolling(a) == isRolling(b)
	return hasSameOwner && a.Invalid == b.Invalid && object.Equal(a.Object, b.Object)
}

// history is one Application or ApplicationSet, with every version of it that has come up.
type history struct {
	hub.ID
	start, inHead version
	// first is start, or else inHead where the two are alike, so that an unchanged object has one version.
	first  version
	others []version

	index    int // in run.order, and in a world's versions
	prepares sync.Once
	held     *Source
}

func (r *run) historyOf(id hub.ID) *history {
	h := r.objects[id]
	if h == nil {
		h = &history{ID: id, index: len(r.order)}
		r.objects[id], r.order = h, append(r.order, h)
	}
	return h
}

// intern returns the version that stands for all those that are like the given one.
func (h *history) intern(v version) version {
	if known := lists.Find(append([]version{h.inHead, h.first}, h.others...), v.isLike); known.exists() {
		return known
	}
	h.others = append(h.others, v)
	return v
}

func versionsOf(sets []*hub.ApplicationSet, applications []*hub.Application) []version {
	ofSets := lists.Map(sets, func(set *hub.ApplicationSet) version { return version{set: set} })
	return append(ofSets, lists.Map(applications, func(a *hub.Application) version { return version{application: a} })...)
}

// pairObjects pairs the objects of the start and of the head by identity. Of two with one identity, the first counts.
func (r *run) pairObjects() {
	r.objects = make(map[hub.ID]*history, len(r.head.Applications))
	for _, v := range versionsOf(r.start.ApplicationSets, r.start.Applications) {
		if isWritten := v.set != nil || !v.application.Invalid; isWritten {
			h := r.historyOf(v.node().ID)
			h.start = cmp.Or(h.start, v)
		}
	}
	for _, v := range versionsOf(r.head.ApplicationSets, r.head.Applications) {
		h := r.historyOf(v.node().ID)
		h.inHead = cmp.Or(h.inHead, v)
	}
	parallel.Each(r.order, func(h *history) {
		h.first = h.start
		if h.start.exists() && h.start.isLike(h.inHead) {
			h.first = h.inHead
		}
		if h.first == h.inHead && h.start.application != nil {
			h.inHead.application.ShareSpec(h.start.application)
		}
	})
}

func (r *run) pairClusters() {
	r.startClusters = r.start.Clusters
	if slices.EqualFunc(r.start.Clusters.Clusters, r.head.Registry.Clusters, areAlike) {
		r.startClusters = r.head.Registry
	}
	r.registrations = make(map[hub.ID]*hub.Cluster, len(r.start.Clusters.Clusters))
	for _, second := range r.start.revision.SecondRegistrations {
		inTree := *second.InTree
		inTree.Key = second.Cluster.Key
		r.registrations[inTree.ID] = &inTree
	}
	for _, c := range r.start.Clusters.Clusters {
		if c.Origin.Kind != hub.FromElsewhere {
			r.registrations[c.ID] = c
		}
	}
}

// areAlike reports whether generators and destinations see the same in two clusters.
func areAlike(a, b *hub.Cluster) bool {
	return a == b || a.Key == b.Key && a.Address() == b.Address() && len(changedParameters(a, b)) == 0
}

// changedParameters returns the words by which a template or a selector refers to what differs between two clusters.
func changedParameters(before, after *hub.Cluster) (words []string) {
	add := func(word string, differs bool) {
		if differs && !strings.HasPrefix(word, eso.KeyPrefix) {
			words = append(words, word)
		}
	}
	add("name", before.Name.Text != after.Name.Text)
	add("server", before.Server.Text != after.Server.Text)
	add("project", before.Project.Text != after.Project.Text)
	for _, values := range [...][2]hub.Values{{before.Labels, after.Labels}, {before.Annotations, after.Annotations}} {
		for key, value := range values[0] {
			add(key, !values[1].Has(key) || values[1].Get(key) != value.Text)
		}
		for key := range values[1] {
			add(key, !values[0].Has(key))
		}
	}
	return words
}
