package reconcile

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// LiveState returns the hub as it is now. The revision says what the hub does not show: the files of each source, and
// the annotations of the resources. An object that only the revision has counts too, since the hub may be about to get it.
func LiveState(revision *tree.Revision, actual *live.State, now time.Time) *State {
	s := &State{Settings: revision.Settings, Time: now, revision: revision, live: liveObjects(actual)}
	asOnHub := func(c *hub.Cluster) *hub.Cluster { return liveCluster(c, actual.SecretOf(c)) }
	s.Clusters = hub.NewRegistry(lists.Map(revision.Registry.Clusters, asOnHub))

	sets := map[string]*hub.ApplicationSet{}
	addSet := func(set *hub.ApplicationSet) {
		s.ApplicationSets = append(s.ApplicationSets, set)
		if set.Namespace == revision.Fleet.Namespace {
			sets[set.Name] = set
		}
	}
	for _, set := range revision.ApplicationSets {
		addSet(liveApplicationSet(set, s.live[set.ID]))
	}
	for _, o := range actual.ApplicationSets {
		if sets[o.Name] == nil {
			addSet(hub.NewApplicationSet(o.Manifest(argocd.KindApplicationSet), o.Namespace, live.Origin))
		}
	}

	inGit, withFinalizer := map[hub.ID]bool{}, map[string]bool{}
	for _, o := range actual.Applications {
		withFinalizer[o.Owner()] = withFinalizer[o.Owner()] || o.HasFinalizer()
	}
	for _, a := range revision.Applications {
		inGit[a.ID] = true
		if !a.NameIsKnown() && a.ApplicationSet != nil && withFinalizer[a.ApplicationSet.Name] && !a.HasFinalizer {
			a = a.With(object.Patch(a.Object, object.At([]any{argocd.ResourcesFinalizer}, "metadata", "finalizers")))
		}
		s.Applications = append(s.Applications, liveApplication(a, s.live[a.ID]))
	}
	for _, o := range actual.Applications {
		a := hub.NewApplication(o.Manifest(argocd.KindApplication), o.Namespace, live.Origin, nil)
		if set := sets[o.Owner()]; set != nil {
			a.Parent, a.ApplicationSet, a.GeneratedFor = &set.Node, set, s.Clusters.DeploysTo(a)
		}
		if !inGit[a.ID] {
			s.Applications = append(s.Applications, a)
		}
	}
	return s
}

func liveObjects(actual *live.State) map[hub.ID]*live.Object {
	objects := map[hub.ID]*live.Object{}
	byKind := map[string][]*live.Object{argocd.KindApplication: actual.Applications, argocd.KindApplicationSet: actual.ApplicationSets}
	for kind, list := range byKind {
		for _, o := range list {
			objects[hub.ID{Kind: kind, Namespace: o.Namespace, Name: o.Name}] = o
		}
	}
	return objects
}

// liveCluster takes what selectors and destinations see from a cluster's Secret, and its pause. The Secret may be nil.
func liveCluster(inGit *hub.Cluster, secret *live.Secret) *hub.Cluster {
	if secret == nil {
		return inGit
	}
	c, actual := *inGit, secret.Cluster()
	c.Name, c.Labels, c.Annotations = actual.Name, actual.Labels, maps.Clone(c.Annotations)
	if actual.Server.IsKnown() && actual.Address() != c.Address() {
		c.Server = actual.Server
	}
	if c.IsPaused() != actual.IsPaused() {
		c.Annotations[argocd.SkipReconcileAnnotation] = hub.Known(strconv.FormatBool(actual.IsPaused()))
	}
	return &c
}

func liveApplicationSet(inGit *hub.ApplicationSet, actual *live.Object) *hub.ApplicationSet {
	if actual == nil || live.SameSpec(inGit.Object["spec"], actual.Spec) && hasSameAnnotations(inGit.Object, actual) {
		return inGit
	}
	set := hub.NewApplicationSet(actual.Manifest(inGit.Kind), inGit.Namespace, inGit.Origin)
	set.Parent = inGit.Parent
	return set
}

func hasSameAnnotations(inGit object.Object, actual *live.Object) bool {
	return !slices.ContainsFunc(live.DecisiveAnnotations, func(key string) bool {
		written := object.Get[string](inGit, "metadata", "annotations", key)
		isSetByHand := key == argocd.DeletionApprovedAnnotation && written == ""
		return written != actual.Annotations[key] && !isSetByHand
	})
}

// liveApplication returns its first argument if the hub has the same in all that the reconciler reads. A field with
// an unknown value stays as it is, or a value from the secret store would show in the report.
func liveApplication(inGit *hub.Application, actual *live.Object) *hub.Application {
	if actual == nil || inGit.MayBeSeveral() {
		return inGit
	}
	onHub := actual.Manifest(inGit.Kind)
	spec := maps.Clone(object.Get[object.Object](inGit.Object, "spec"))
	differs := actual.HasFinalizer() != inGit.HasFinalizer || !hasSameAnnotations(inGit.Object, actual)
	for _, key := range []string{"source", "sources", "sourceHydrator", "destination", "syncPolicy", "ignoreDifferences"} {
		isKnown, value := inGit.UnknownPatch == nil && spec != nil, object.Get[any](onHub, "spec", key)
		object.Walk(spec[key], nil, func(_ []string, text string) { isKnown = isKnown && inGit.Placeholders.Value(text).IsKnown() })
		if isKnown && !live.SameSpec(spec[key], value) {
			spec[key], differs = value, true
		}
	}
	if !differs {
		return inGit
	}
	onHub["spec"] = spec
	return inGit.With(onHub)
}

// leftoversOf returns the resources that a live Application tracks, and that its source lacks. If the render is
// unknown, Argo CD's own comparison decides.
func (r *run) leftoversOf(s *Source, actual *live.Object) (all []kube.Placed) {
	tracked := actual.Status.Resources
	rendered := map[kube.ResourceKey]bool{}
	for _, placed := range s.placed(nil) { // only the cluster knows which kinds are cluster-scoped
		rendered[placed.Key], rendered[kube.ResourceKey{GroupKind: placed.GroupKind, Name: placed.Name}] = true, true
	}
	own := r.policyOf(s.application, r.start.Settings)
	isEmpty := !slices.ContainsFunc(tracked, func(each live.Resource) bool { return !each.RequiresPruning })
	isHeldUp := s.application.IsPaused() || s.registered.IsPaused() || own.guardsEmpty && isEmpty ||
		slices.ContainsFunc(tracked, func(each live.Resource) bool { return each.RequiresPruning && each.RequiresDeletionConfirmation })
	prunesToday := !isHeldUp && pruning{policy: own, to: s}.leaves(leftover).deletes()
	for _, each := range tracked {
		if each.Hook || rendered[each.ResourceKey] || !s.isExact() && !each.RequiresPruning {
			continue
		}
		// Only its identity is known. A Service may be a LoadBalancer.
		resource := kube.ResourceOf(object.Object{"kind": each.Kind, "metadata": object.Object{"name": each.Name}}, diag.Position{})
		resource.ResourceKey, resource.LoadBalancer = each.ResourceKey, each.GroupKind == kube.GroupKind{Kind: "Service"}
		switch child := r.start.live[hub.IDOf(each.ResourceKey)]; {
		case child != nil && s.OnHub && each.Group == argocd.Group:
			resource.SyncOptions = argocd.SplitList(child.Annotations[argocd.SyncOptionsAnnotation])
		case each.RequiresPruning && prunesToday: // it has survived, and the status does not show why
			resource.SyncOptions = []string{argocd.PruneFalse}
		}
		all = append(all, kube.Placed{Key: each.ResourceKey, Resource: resource, IsLeftover: true})
	}
	return all
}
