package reconcile

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Location is where an Application's resources are.
type Location struct {
	Cluster   string // its name in reports
	Address   hub.Address
	Namespace string
	OnHub     bool

	registered *hub.Cluster // nil if the destination does not resolve
}

// Source is the resources of one version of an Application, from one revision's files.
type Source struct {
	ID hub.ID // of the Application
	Location
	// Render renders it, on the first call.
	Render func() *tree.Render

	application *hub.Application
	job         *tree.Job // nil for a list of objects that needs no render
	leftovers   func() []kube.Placed
	isRoster    bool
	isTarget    bool // it is from the head's files
}

type sourceKey struct {
	application *hub.Application
	cluster     hub.Address
}

func locate(revision *tree.Revision, clusters *hub.Registry, a *hub.Application) Location {
	cluster := clusters.DeploysTo(a)
	return Location{
		Cluster: clusters.ClusterKey(a), Address: clusters.AddressOf(a), Namespace: a.Destination.Namespace.Text,
		OnHub: revision.IsHub(cluster), registered: cluster,
	}
}

// held returns what an Application has on its cluster at the start. It is nil for a new or an unknown Application.
func (r *run) held(h *history) *Source {
	a := h.start.application
	if a == nil || a.IsPlaceholder {
		return nil
	}
	h.prepares.Do(func() {
		h.held = r.newSource(r.start.revision, a, locate(r.start.revision, r.start.Clusters, a))
		if actual := r.start.live[a.ID]; actual != nil {
			h.held.leftovers = sync.OnceValue(func() []kube.Placed { return r.leftoversOf(h.held, actual) })
		}
	})
	return h.held
}

// target returns what a version of an Application syncs from the head's files. It is nil if that cannot sync, because
// its cluster is not registered yet, or no longer.
func (r *run) target(a *hub.Application, clusters *hub.Registry) *Source {
	isKnownElsewhen := clusters.DeploysTo(a) == nil && cmp.Or(r.start.Clusters.DeploysTo(a), r.head.Registry.DeploysTo(a)) != nil
	if a.IsPlaceholder || isKnownElsewhen {
		return nil
	}
	at := locate(r.head, clusters, a)
	return r.sources.Get(sourceKey{application: a, cluster: at.Address}, func() *Source {
		s := r.newSource(r.head, a, at)
		s.isTarget = true
		if s.job != nil {
			s.job = r.forEnd(s.job, at.Address)
		}
		return s
	})
}

func (r *run) newSource(revision *tree.Revision, a *hub.Application, at Location) *Source {
	s := &Source{ID: a.ID, Location: at, application: a}
	if plugin := revision.RosterPlugin(r.ctx, a); at.OnHub && plugin != nil {
		// With an invalid partition it syncs nothing, and so prunes nothing, as with the whole roster.
		part, _ := generator.ParsePartition(plugin.Parameter("partition"))
		s.Render, s.isRoster = sync.OnceValue(func() *tree.Render { return emitted(revision, part) }), true
		return s
	}
	job, err := revision.PrepareFor(r.ctx, a, at.registered)
	r.Fail(err)
	s.job = job
	s.Render = sync.OnceValue(func() *tree.Render {
		if s.job == nil {
			return &tree.Render{}
		}
		render, err := s.job.Render(r.ctx)
		r.Fail(err)
		return cmp.Or(render, &tree.Render{})
	})
	return s
}

func renderAll(sources []*Source) []*Source {
	parallel.Each(sources, func(s *Source) { s.Render() })
	return sources
}

// hasSameInput reports whether two sources are sure to render alike, in the same place. Either may be nil.
func (s *Source) hasSameInput(other *Source) bool {
	if s == nil || other == nil || s.job == nil || other.job == nil {
		return false
	}
	return s.job.Key == other.job.Key && s.Address == other.Address && s.Namespace == other.Namespace
}

// hasSameGap reports whether what Roster cannot render of two sources is the same, in the same place. The other may be nil.
func (s *Source) hasSameGap(other *Source) bool {
	return other != nil && s.Address == other.Address && s.Namespace == other.Namespace && s.Render().HasSameGap(other.Render())
}

// mayHideWhatLeaves reports a source with a new gap, which may hold the resources that an earlier one had.
func (s *Source) mayHideWhatLeaves(earlier *Source) bool {
	return earlier != nil && s.Render().LacksResources && !s.Render().HasSameGap(earlier.Render())
}

func (s *Source) syncOptions() []string { return s.application.Spec().SyncPolicy.SyncOptions }

func (s *Source) isExact() bool { return s.Render().Failure == nil && s.Render().Unknown == nil }

// placed returns the resources with their identities. The given CRDs count beside its own.
func (s *Source) placed(definitions []*kube.Resource) []kube.Placed {
	return kube.Place(s.Render().Resources, s.Namespace, definitions...)
}

// Places returns where its resources are.
func (s *Source) Places() []Place {
	return lists.Map(s.placed(nil), func(p kube.Placed) Place { return Place{s.Address, p.Key} })
}

// Job returns what it is rendered from. That is empty for a list of objects that needs no render, and for nil.
func (s *Source) Job() *tree.Job {
	if s == nil || s.job == nil {
		return &tree.Job{}
	}
	return s.job
}

// tracked returns the objects on the cluster that belong to the Application once it has synced the source.
func (s *Source) tracked(settings *argocd.Settings, definitions []*kube.Resource) []kube.Placed {
	all := s.placed(definitions)
	if s.isTarget { // what a sync skips stays as it was at the start
		all = slices.DeleteFunc(all, func(p kube.Placed) bool { return p.Role == argocd.Skipped })
	}
	if s.leftovers != nil {
		all = append(all, s.leftovers()...)
	}
	namespace := s.ownNamespace(settings)
	if namespace == nil || slices.ContainsFunc(all, func(p kube.Placed) bool { return p.Key == namespace.ResourceKey }) {
		return all
	}
	return append(all, kube.Placed{Key: namespace.ResourceKey, Resource: namespace, ClusterScoped: true})
}

// ownNamespace returns the Namespace that the Application creates, if managedNamespaceMetadata makes it track that.
func (s *Source) ownNamespace(settings *argocd.Settings) *kube.Resource {
	policy := s.application.Spec().SyncPolicy
	metadata := policy.ManagedNamespace
	if metadata == nil || !slices.Contains(policy.SyncOptions, argocd.CreateNamespace) {
		return nil
	}
	owner, _, _ := strings.Cut(metadata.Annotations[argocd.TrackingIDAnnotation], ":")
	if label := settings.TrackingLabel(); label != "" {
		owner = metadata.Labels[label]
	}
	if !s.isNamed(owner) {
		return nil
	}
	fields := object.Patch(object.From(metadata), object.Object{"name": s.Namespace})
	return kube.ResourceOf(object.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": fields}, diag.Position{})
}

// isNamed reports whether a tracking label or annotation names the Application.
func (s *Source) isNamed(instance string) bool {
	return instance == s.ID.Name || instance == s.ID.Namespace+"_"+s.ID.Name
}

// event starts an event about one of the source's resources.
func (s *Source) event(placed kube.Placed) Event {
	return Event{
		Place: Place{s.Address, placed.Key}, Application: s.ID, Before: Manifest{placed.Resource, s},
		IsInternal: s.ID.Kind == outsideKind && s.ID != rootsID, onHub: s.OnHub,
	}
}

// Again returns the same resource from a render with another seed, or nil if that has none.
func (m Manifest) Again(ctx context.Context) (*kube.Resource, error) {
	if m.Resource == nil || m.Source.job == nil {
		return m.Resource, nil
	}
	if first := m.Source.Render(); !first.MayBeRandom || !slices.Contains(first.Resources, m.Resource) {
		return m.Resource, nil
	}
	second, err := m.Source.job.RenderAgain(ctx)
	if err != nil || !second.HasResources() {
		return m.Resource, err
	}
	for _, r := range slices.Backward(second.Resources) { // of two copies, Argo CD applies the last
		if r.ResourceKey == m.ResourceKey {
			return r, nil
		}
	}
	return nil, nil
}

// residentsOf returns what each Application has on a cluster at the start.
func (r *run) residentsOf(cluster hub.Address) []*Source {
	return r.residents.Get(cluster, func() []*Source {
		all := append(parallel.Map(r.byAddress()[cluster], r.held), lists.Map(r.outside, func(h *holder) *Source { return h.from })...)
		return renderAll(lists.Filter(all, func(s *Source) bool { return s.Address == cluster }))
	})
}

func (r *run) indexByAddress() map[hub.Address][]*history {
	known := lists.Filter(r.order, func(h *history) bool { return h.start.application != nil && !h.start.application.IsPlaceholder })
	index, _ := lists.GroupBy(known, func(h *history) hub.Address { return r.start.Clusters.AddressOf(h.start.application) })
	return index
}

// claims has the Applications whose source has each resource of a cluster.
type claims map[kube.ResourceKey][]hub.ID

func claimsOf(sources []*Source) claims {
	all := claims{}
	for _, s := range renderAll(sources) {
		for _, placed := range s.placed(nil) {
			all[placed.Key] = append(all[placed.Key], s.ID)
		}
	}
	return all
}

func (c claims) hasOther(resource kube.ResourceKey, own hub.ID) bool {
	return slices.ContainsFunc(c[resource], func(id hub.ID) bool { return id != own })
}

// mayBeAdopted reports a resource that another Application can sync. Its own then stops waiting for its confirmation.
func (r *run) mayBeAdopted(own *Source, resource kube.Placed) bool {
	return r.adoptable.Get(own.Address, func() claims {
		applications := slices.Concat(r.start.Applications, r.head.Applications)
		targets := parallel.Map(applications, func(a *hub.Application) *Source { return r.target(a, r.head.Registry) })
		return claimsOf(lists.Filter(targets, func(s *Source) bool { return s != nil && s.Address == own.Address }))
	}).hasOther(resource.Key, own.ID)
}
