package tree

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
)

// liveIndex finds the live form of a revision's objects.
type liveIndex struct {
	state    *live.State
	objects  map[hub.ID]*live.Object
	trackers map[hub.ID]tracker

	bySecret, byName, byServer map[string]*live.Secret
}

// tracker is the Application that has an object among its resources.
type tracker struct {
	application     hub.ID
	requiresPruning bool
}

func newLiveIndex(state *live.State) *liveIndex {
	x := &liveIndex{
		state: state, objects: map[hub.ID]*live.Object{}, trackers: map[hub.ID]tracker{},
		bySecret: map[string]*live.Secret{}, byName: map[string]*live.Secret{}, byServer: map[string]*live.Secret{},
	}
	for _, s := range state.Secrets {
		x.bySecret[s.Name], x.byName[string(s.Data.Name)] = s, s
		x.byServer[strings.TrimRight(string(s.Data.Server), "/")] = s
	}
	for _, set := range state.ApplicationSets {
		x.objects[hub.ID{Kind: argocd.KindApplicationSet, Namespace: set.Namespace, Name: set.Name}] = set
	}
	for _, a := range state.Applications {
		id := hub.ID{Kind: argocd.KindApplication, Namespace: a.Namespace, Name: a.Name}
		x.objects[id] = a
		for _, r := range a.Status.Resources {
			child := hub.ID{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
			if r.Group == argocd.Group && child != id {
				x.trackers[child] = tracker{id, r.RequiresPruning}
			}
		}
	}
	return x
}

// ids lists the live Applications and ApplicationSets in a fixed order.
func (x *liveIndex) ids() []hub.ID { return slices.SortedFunc(maps.Keys(x.objects), compareIDs) }

func compareIDs(a, b hub.ID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
}

// secretOf returns a cluster's live Secret, or nil. The tool that registers an unmanaged cluster names the Secret
// as it likes.
func (x *liveIndex) secretOf(c *hub.Cluster) *live.Secret {
	if c.Entry != nil && c.Entry.Unmanaged {
		return cmp.Or(x.byName[c.Name.Text], x.byServer[c.Address().Server], x.bySecret[c.SecretName])
	}
	return x.bySecret[c.SecretName]
}

// unknownSecrets returns the live Secrets that belong to none of the clusters.
func (x *liveIndex) unknownSecrets(clusters []*hub.Cluster) []*live.Secret {
	known := map[*live.Secret]bool{}
	for _, c := range clusters {
		known[x.secretOf(c)] = true
	}
	return lists.Filter(x.state.Secrets, func(s *live.Secret) bool { return !known[s] })
}

// ownerOf returns the identity of the ApplicationSet that owns a live Application. Its name is "" if none does.
func ownerOf(a *live.Object) hub.ID {
	return hub.ID{Kind: argocd.KindApplicationSet, Namespace: a.Namespace, Name: a.Owner()}
}

// setsWithUnknownNames returns the ApplicationSets whose Applications cannot all be named offline.
func setsWithUnknownNames(applications []*hub.Application, unknowns []hub.Unknown) map[string]bool {
	names := map[string]bool{}
	for _, a := range applications {
		if !a.NameIsKnown() {
			names[a.ApplicationSetName()] = true
		}
	}
	for _, u := range unknowns {
		if u.DecidesMembership() {
			names[u.ApplicationSet] = true
		}
	}
	return names
}
