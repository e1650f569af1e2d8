package reconcile

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/admit"
)

// This file has what the checks of package kube need to know about a cluster. Most of it renders the whole cluster,
// and so is worked out only when a change needs it.

// definitionsAtStart returns the CRDs that a cluster has.
func (r *run) definitionsAtStart(cluster hub.Address) *kube.Definitions {
	return r.definitionsIn(r.start.revision, cluster)
}

// definitionsAtEnd returns the CRDs that a cluster has once the change is synced.
func (r *run) definitionsAtEnd(cluster hub.Address) *kube.Definitions {
	return r.definitions.Get(cluster, func() *kube.Definitions { return r.definitionsIn(r.head, cluster).Over(r.definitionsAtStart(cluster)) })
}

func (r *run) definitionsIn(revision *tree.Revision, cluster hub.Address) *kube.Definitions {
	definitions, err := revision.DefinitionsOn(r.ctx, cluster)
	if err != nil {
		r.Fail(err)
		return &kube.Definitions{}
	}
	return definitions
}

// forEnd makes a job's charts see the CRDs that their cluster has at the end.
func (r *run) forEnd(job *tree.Job, cluster hub.Address) *tree.Job {
	return job.With(func(context.Context) (*kube.Definitions, error) { return r.definitionsAtEnd(cluster), nil })
}

// changesAPIs reports whether the change gives a cluster's charts other capabilities. It renders only the
// Applications whose input changes, unless one of those has other CRDs than before.
func (r *run) changesAPIs(cluster hub.Address) bool {
	return r.apiChanges.Get(cluster, func() bool {
		ownAPIs := func(s *Source) []string {
			if s == nil || s.job == nil {
				return nil
			}
			render, err := s.job.WithoutCRDs().Render(r.ctx)
			if err != nil {
				r.Fail(err)
				return nil
			}
			return kube.NewDefinitions(render.Resources).APIs()
		}
		mayChange := func(to *Source) bool {
			from := r.held(r.objects[to.ID])
			return !to.hasSameInput(from) && (from != nil && from.Address != cluster || !slices.Equal(ownAPIs(from), ownAPIs(to)))
		}
		apisOfRoots := func(revision *tree.Revision) []string { return kube.NewDefinitions(revision.Roots.Resources).APIs() }
		rootsChange := r.head.IsHubAt(cluster) && !slices.Equal(apisOfRoots(r.start.revision), apisOfRoots(r.head))
		if !rootsChange && !slices.ContainsFunc(r.wantedOn(cluster), mayChange) {
			return false
		}
		return !slices.Equal(r.definitionsAtStart(cluster).APIs(), r.definitionsAtEnd(cluster).APIs())
	})
}

// wantedOn returns the sources of the head's Applications on a cluster, without rendering them.
func (r *run) wantedOn(cluster hub.Address) []*Source {
	targets := parallel.Map(r.headByAddress()[cluster], func(a *hub.Application) *Source { return r.target(a, r.head.Registry) })
	return lists.Filter(targets, func(s *Source) bool { return s != nil })
}

func (r *run) indexHeadByAddress() map[hub.Address][]*hub.Application {
	index, _ := lists.GroupBy(r.head.Applications, r.head.Registry.AddressOf)
	return index
}

func objectsOf(sources []*Source) []kube.Placed {
	return lists.FlatMap(renderAll(sources), func(s *Source) []kube.Placed { return s.placed(nil) })
}

// request is the write of a resource by a sync of a source. The old resource is nil for a creation.
func (r *run) request(s *Source, old, updated *kube.Resource) admit.Request {
	revision, definitions := r.start.revision, r.definitionsAtStart
	if s.isTarget {
		revision, definitions = r.head, r.definitionsAtEnd
	}
	request := admit.NewRequest(old, updated, s.syncOptions())
	request.Release = admit.ParseRelease(revision.KubeVersionOf(s.registered))
	if !updated.IsBuiltIn() {
		installed := definitions(s.Address)
		request.CRD = installed.Of(updated.GroupKind)
		request.IsMutated = request.CRD != nil && installed.IsMutated(request.CRD)
	}
	return request
}

func (r *run) check(request admit.Request) []kube.Problem {
	problems, err := r.server.Check(r.ctx, request)
	r.Fail(err)
	return problems
}

// refusals returns why a cluster or an operator refuses a write. The old manifest is zero for a creation, and is not
// the old object where a sync deletes that first.
func (r *run) refusals(old Manifest, to *Source, updated *kube.Resource, isUpdate bool) []kube.Problem {
	if !to.Render().HasRightResources() || updated.Emitted {
		return nil
	}
	if !isUpdate || !old.isKnown() {
		return r.check(r.request(to, nil, updated))
	}
	request := r.request(to, old.Resource, updated)
	problems := r.check(request)
	if len(problems) > 0 && r.isPatch(old) {
		request.MayBePatch = true
		problems = r.check(request)
	}
	return slices.Concat(problems, r.operators.Refusals(old.Resource, updated))
}

func (m Manifest) isKnown() bool { return m.Resource != nil && !m.IsStub() }

// isPatch reports a manifest that has only ever applied a few fields to an object from elsewhere.
func (r *run) isPatch(m Manifest) bool {
	whole := r.request(m.Source, nil, m.Resource)
	whole.MayBePatch = false
	return admit.AllowsPatches(m.SyncOptions, m.Source.syncOptions()) && slices.ContainsFunc(r.check(whole), admit.LacksMainField)
}

// newRefusals leaves out those that keep the old manifest from syncing as it is.
func (r *run) newRefusals(old Manifest, to *Source, updated *kube.Resource, isUpdate bool) []kube.Problem {
	problems := r.refusals(old, to, updated, isUpdate)
	if len(problems) == 0 || !old.isKnown() {
		return problems
	}
	return withoutKnown(problems, r.refusals(old, old.Source, old.Resource, !old.IsHook()))
}

func withoutKnown(problems, known []kube.Problem) []kube.Problem {
	isKnown := lists.SetOf(lists.Map(known, kube.Problem.Identity))
	return lists.Filter(problems, func(p kube.Problem) bool { return !isKnown[p.Identity()] })
}
